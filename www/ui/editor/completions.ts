// Suggestions: in a program after `self.` and `def`, and in tests for `hustings.testing`.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import {
  type Entry,
  HANDLERS,
  isTests,
  MEMBERS,
  TESTING,
  TESTING_KEYS,
  TESTING_MEMBERS,
} from "./reference.js";

const OWN_MEMBER = /\bself\.(\w+)\s*(?::[^=\n]+)?=(?!=)|^\s+def (?!on_|__)(\w+)/gm;

const suggestion = ([label, detail, info]: Entry): Completion => ({ label, detail, info });

function inProgram(context: CompletionContext, source: string): Completion[] {
  const { state, pos } = context;
  if (context.matchBefore(/\bself\.\w*/)) {
    const own = new Set([...source.matchAll(OWN_MEMBER)].map(([, field, method]) => field ?? method ?? ""));
    for (const [name] of MEMBERS) own.delete(name);
    return [...MEMBERS.map(suggestion), ...[...own].map((label) => ({ label }))];
  }
  if (!context.matchBefore(/^\s+def \w*/) || state.doc.lineAt(pos).to !== pos) return [];
  const missing = HANDLERS.filter(([name]) => !source.includes(`def ${name}(`));
  return missing.map((entry) => ({ ...suggestion(entry), apply: `${entry[0]}${entry[1]}:` }));
}

function inTests(context: CompletionContext): Completion[] {
  if (context.matchBefore(/\b(def|hustings\.) ?\w*|\b\d+\.?/)) return [];
  if (context.matchBefore(/\.\w*/)) return TESTING_MEMBERS.map(suggestion);
  if (context.matchBefore(/\b(run|start|check)\(([^()]*,)? ?\w*/))
    return TESTING_KEYS.map((entry) => ({ ...suggestion(entry), apply: `${entry[0]}=` }));
  return context.explicit || context.matchBefore(/@\w*|\w+/) ? TESTING.map(suggestion) : [];
}

export function completions(context: CompletionContext): CompletionResult | null {
  const { state, pos } = context;
  if (["Comment", "String", "FormatString"].includes(syntaxTree(state).resolveInner(pos, -1).name))
    return null;
  const source = state.doc.toString();
  const options = isTests(source) ? inTests(context) : inProgram(context, source);
  if (options.length === 0) return null;
  return { from: context.matchBefore(/\w*/)?.from ?? pos, options, validFor: /^\w*$/ };
}
