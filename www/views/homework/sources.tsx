// The Python of a `program` question in the builder, beside what the lecturer's solution makes of the tests.
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import type { Vetting as Finding } from "../../../build/bindings.js";
import { TestList } from "../../panels/test-results.js";
import { useLab } from "../../ui/context.js";
import { Editor, type Memory } from "../../ui/editor/index.js";
import { Button } from "../../ui/fields.js";
import { HelpLink } from "../help/link.js";
import { Building, type Item } from "./building.js";
import { solutionOf } from "./harm.js";
import { HIDDEN_TEMPLATE, testsTemplate } from "./templates.js";

const SOURCES = [
  { key: "program", title: "Starting program", help: "Students start from this text." },
  { key: "tests", title: "Tests", help: "Students see these, and can run them." },
  {
    key: "hidden",
    title: "Hidden tests",
    help: "These are in your sheet file, and in nothing that students get.",
  },
  { key: "solution", title: "Your solution", help: "It stays in this browser, and is in no file or link." },
] as const;

type Source = (typeof SOURCES)[number];

interface SourcesProps {
  item: Item;
  finding: Finding | undefined;
  /** The text that students start from, if the question can be read. */
  start: string | undefined;
}

export function Sources(props: SourcesProps): JSX.Element {
  const { item, finding } = props;
  const lab = useLab();
  const [open, setOpen] = useState<Source | undefined>(item.keys.tests ? SOURCES[1] : undefined);
  const hasTests = Boolean(item.keys.tests?.trim() || item.keys.hidden?.trim());
  // The last results stay while the next are worked out, so that nothing jumps at each key.
  const results = useRef(finding?.tests);
  if (finding) results.current = finding.tests;
  return (
    <div class="sources">
      <div class="tabs" role="group" aria-label="Python">
        {SOURCES.map((source) => (
          <Button
            aria-pressed={source === open}
            onClick={() => setOpen(source === open ? undefined : source)}
          >
            {source.title}
          </Button>
        ))}
      </div>
      <div class="source-and-results">
        {open && <SourceEditor key={open.key} source={open} {...props} />}
        {hasTests && (open || results.current) && (
          <div class="section results" aria-busy={!finding}>
            <h3>Your solution, against the tests</h3>
            {results.current ? (
              <TestList tests={results.current} play={(link) => lab.openFound(link)} />
            ) : (
              <p class="hint">
                {solutionOf(item)?.trim()
                  ? "It has not been run yet."
                  : "Put a program under Your solution. It is run after each change."}
              </p>
            )}
          </div>
        )}
      </div>
    </div>
  );
}

function SourceEditor({ source, item, finding, start }: SourcesProps & { source: Source }): JSX.Element {
  const { key, title, help } = source;
  const lab = useLab();
  const building = lab.use(Building);
  const { template } = useMemo(() => lab.engine.programs(), []);
  const memory = useRef<Memory>({}).current;
  const [isEmptied, setEmptied] = useState(false);
  const typed = key === "solution" ? solutionOf(item) : item.keys[key];
  // The engine fits its template to the question's model.
  const given = key === "program" && typed === template ? undefined : typed;
  const change = (text: string): void => {
    setEmptied(text === "");
    lab.attempt(() => {
      if (key === "solution") building.setSolution(item.id, text);
      else building.set(item.id, key, key === "program" && text === template ? "" : text);
    });
  };
  if ((key === "tests" || key === "hidden") && !given && !isEmptied) {
    return (
      <div class="section no-tests">
        <p>
          {help} Once a question has tests, its points are shared among them, and the judge counts only where
          a test calls <code>check()</code>. <HelpLink page="tests">How to write tests</HelpLink>
        </p>
        <div class="row">
          <Button onClick={() => change(key === "tests" ? testsTemplate(item.keys) : HIDDEN_TEMPLATE)}>
            Add {title.toLowerCase()}
          </Button>
          {key === "hidden" && item.keys.withheld && (
            <Button onClick={() => building.set(item.id, "withheld", "")}>Do without them</Button>
          )}
        </div>
      </div>
    );
  }
  const mistake = finding?.mistake?.key === key ? finding.mistake : undefined;
  return (
    <Editor
      label={title}
      value={given ?? (key === "program" && !isEmptied ? (start ?? template) : "")}
      onChange={change}
      memory={memory}
      mistake={mistake && { line: mistake.line, text: finding?.refusal ?? "" }}
      last={<span class="hint end">{help}</span>}
    />
  );
}
