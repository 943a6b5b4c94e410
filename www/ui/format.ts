/** 1234567 as "1,234,567". The first call of `toLocaleString` would add 30 ms to the page's start. */
export const grouped = (count: number): string => String(count).replaceAll(/\B(?=(\d{3})+$)/g, ",");

/** A `class` attribute, from the names that are not `false`. */
export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");

/** "1 point", or "2 points". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A time today, or else a date, as the reader's system writes it. */
export function when(time: number): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** The name of a program's class of nodes. */
export const className = (source: string): string | undefined =>
  [...source.matchAll(/^class\s+(\w+)\s*\(.*Node/gm)].at(-1)?.[1];
