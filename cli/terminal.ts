// Text for a terminal: tables, and a line of progress.

/** Milliseconds before progress is first shown, and between lines of it in a log. */
const QUIET = 700;
const LOG_GAP = 5000;
const TERMINAL_GAP = 100;

/** A stranger's program can print, so control characters must not reach the terminal. */
export const printable = (text: string): string => text.replaceAll(/(?![\n\t])\p{Cc}/gu, "\uFFFD");

/** Rows as lines, with their cells aligned. The first column is always aligned to the left. */
export function columns(rows: string[][], align: "left" | "right"): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  const pad = (cell: string, at: number): string =>
    at === 0 || align === "left" ? cell.padEnd(widths[at] ?? 0) : cell.padStart(widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}

export const percent = (fraction: number): string => `${Math.floor(100 * fraction)}%`;

/** Shows on standard error how far long work has come. A terminal has one line, which is rewritten. */
export class ProgressLine {
  #next = performance.now() + QUIET;
  #onShow = false;

  show = (text: string): void => {
    const { stderr } = process;
    if (performance.now() < this.#next) return;
    this.#next = performance.now() + (stderr.isTTY ? TERMINAL_GAP : LOG_GAP);
    this.clear();
    stderr.write(stderr.isTTY ? text.slice(0, (stderr.columns || 80) - 1) : `${text}\n`);
    this.#onShow = stderr.isTTY;
  };

  clear(): void {
    if (!this.#onShow) return;
    process.stderr.cursorTo(0);
    process.stderr.clearLine(1);
    this.#onShow = false;
  }
}
