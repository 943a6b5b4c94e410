/** 1234567 as "1,234,567". The first call of `toLocaleString` would add 30 ms to the page's start. */
export const grouped = (count: number): string => String(count).replaceAll(/\B(?=(\d{3})+$)/g, ",");

/** A `class` attribute, from the names that are not `false`. */
export const classes = (...names: (string | false | undefined)[]): string => names.filter(Boolean).join(" ");

/** "1 point", or "2 points". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
