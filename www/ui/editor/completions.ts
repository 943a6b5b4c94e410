// Suggestions after `self.` and `def`.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { HANDLERS, MEMBERS } from "./reference.js";

const OWN_MEMBER = /\bself\.(\w+)\s*(?::[^=\n]+)?=(?!=)|^\s+def (?!on_|__)(\w+)/gm;

export function completions(context: CompletionContext): CompletionResult | null {
  const [{ state, pos }, before] = [context, context.matchBefore(/(\bself\.|^\s+def )\w*/)?.text];
  if (!before || ["Comment", "String"].includes(syntaxTree(state).resolveInner(pos, -1).name)) return null;
  const source = state.doc.toString();
  let options: Completion[];
  if (before.startsWith("self.")) {
    const own = new Set([...source.matchAll(OWN_MEMBER)].map(([, field, method]) => field ?? method ?? ""));
    for (const [name] of MEMBERS) own.delete(name);
    const given = MEMBERS.map(([label, detail, info]) => ({ label, detail, info }));
    options = [...given, ...[...own].map((label) => ({ label }))];
  } else if (state.doc.lineAt(pos).to === pos) {
    const missing = HANDLERS.filter(([name]) => !source.includes(`def ${name}(`));
    options = missing.map(([label, detail, info]) => ({ label, detail, info, apply: `${label}${detail}:` }));
  } else return null;
  return { from: context.matchBefore(/\w*/)?.from ?? pos, options, validFor: /^\w*$/ };
}
