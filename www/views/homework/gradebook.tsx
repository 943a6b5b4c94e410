// The files that marking ends in: the lecturer's own class list with its grades, and the marks in detail.
import type { JSX } from "preact";
import type { ClassMarks, Filling } from "../../../build/bindings.js";
import { useLab } from "../../ui/context.js";
import { Button, Field, Menu } from "../../ui/fields.js";
import { download, fileName } from "../../ui/files.js";
import { Marking, pointsIn } from "./marking.js";

const SEPARATORS = [
  [",", "Commas"],
  [";", "Semicolons"],
] as const;

export function Downloads({ marks, title }: { marks: ClassMarks; title: string }): JSX.Element {
  const lab = useLab();
  const marking = lab.use(Marking);
  const { separator, outOf } = marking.choices.value;
  const { filling, gradebook, understood } = marks;
  const save = (name: string, part: "csv" | "gradebook"): void =>
    lab.attempt(() => {
      const text = marking.report()[part] ?? "";
      download(fileName(name, "csv"), new Blob([text], { type: "text/csv" }));
    });
  const listName = marking.gathered.value.list.replace(/^.*\/|\.\w+$/g, "");
  return (
    <div class="downloads">
      <div class="gradebook">
        <h3>For the gradebook</h3>
        {filling ? (
          <>
            <div class="row fields">
              <Column filling={filling} />
              <Button
                class="primary"
                off={!gradebook || !isMaximum(outOf)}
                onClick={() => save(`${listName} filled in`, "gradebook")}
              >
                Save the gradebook
              </Button>
            </div>
            <p class={gradebook ? undefined : "caveat"}>{filling.note}</p>
            <p class="hint">{understood}</p>
          </>
        ) : (
          <p class="hint">
            Add a class list, such as Moodle's grading worksheet or your gradebook's export. You get it back
            with the grades filled in, ready to upload.
          </p>
        )}
      </div>
      <div>
        <h3>Every mark and reason</h3>
        <div class="row fields">
          <Menu
            title="CSV columns are split by"
            options={SEPARATORS}
            value={separator}
            choose={(chosen) => marking.choose({ separator: chosen })}
          />
          <Button class={filling ? undefined : "primary"} onClick={() => save(`${title} marks`, "csv")}>
            Save the CSV
          </Button>
        </div>
      </div>
    </div>
  );
}

const isMaximum = (typed: string): boolean => typed.trim() === "" || (pointsIn(typed) ?? 0) > 0;

function Column({ filling }: { filling: Filling }): JSX.Element {
  const marking = useLab().use(Marking);
  const { outOf } = marking.choices.value;
  const { columns, column, isOutOfGiven } = filling;
  return (
    <>
      {columns.length > 1 && (
        <Menu
          title="Column for the grades"
          options={column ? columns : [["", "Choose…"], ...columns]}
          value={column}
          choose={(chosen) => marking.choose({ column: chosen })}
        />
      )}
      {column && !isOutOfGiven && (
        <Field title="Grades are out of">
          {(id) => (
            <input
              id={id}
              type="text"
              class="points"
              inputMode="decimal"
              placeholder={String(filling.outOf)}
              value={outOf}
              aria-invalid={!isMaximum(outOf) || undefined}
              onInput={(event) => marking.choose({ outOf: event.currentTarget.value }, true)}
            />
          )}
        </Field>
      )}
    </>
  );
}
