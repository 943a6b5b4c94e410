import type { ComponentChildren, JSX } from "preact";
import type { Table as Data } from "../../build/bindings.js";

interface TableProps {
  data: Data;
  /** For screen readers. */
  name: string;
  /** Whether it scrolls by itself, and so takes the focus. */
  scrolls?: boolean;
  /** What to make of each row's first cell. */
  first?: (row: number, text: string) => ComponentChildren;
  /** One more column: its heading, and its cell in each row. */
  extra?: { head: string; cell(row: number): ComponentChildren };
}

export function Table({ data: { head, rows }, name, scrolls = true, first, extra }: TableProps): JSX.Element {
  return (
    <div class="table" tabIndex={scrolls ? 0 : undefined} role="group" aria-label={name}>
      <table>
        <thead>
          <tr>
            {head.map((text) => (
              <th scope="col">{text}</th>
            ))}
            {extra && <th scope="col">{extra.head}</th>}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr>
              {row.map((text, column) => (
                <td>{first && column === 0 ? first(at, text) : text}</td>
              ))}
              {extra && <td key="extra">{extra.cell(at)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
