// Shows a long list a page at a time, and says which part that is.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { grouped } from "./format.js";
import { IconButton, type IconName } from "./icon.js";

export interface Page {
  first: number;
  end: number;
  /** The controls. There are none if the list fits one page. */
  pager: JSX.Element | false;
}

/** `things` is a plural, such as "Nodes". With `fromEnd`, the last page is full and follows the list as it grows. */
export function usePage(things: string, total: number, size: number, fromEnd = false): Page {
  const [chosen, choose] = useState<number>();
  const last = Math.max(0, Math.ceil(total / size) - 1);
  const page = Math.min(chosen ?? (fromEnd ? last : 0), last);
  const first = fromEnd && page === last ? Math.max(0, total - size) : page * size;
  const end = Math.min(first + size, total);
  const go = (to: number): void => choose(fromEnd && to === last ? undefined : to);
  const shown = `${things} ${grouped(first + 1)}–${grouped(end)} of ${grouped(total)}`;
  const noun = things.toLowerCase();
  const step = (icon: IconName, name: string, to: number): JSX.Element => (
    <IconButton icon={icon} name={name} off={to < 0 || to > last} onClick={() => go(to)} />
  );
  const pager = last > 0 && (
    <div class="row pager">
      <span>{shown}</span>
      {step("back", `Previous ${noun}`, page - 1)}
      <input
        type="range"
        max={last}
        value={page}
        aria-label={`Page of ${noun}`}
        aria-valuetext={shown}
        onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
      />
      {step("forward", `Next ${noun}`, page + 1)}
    </div>
  );
  return { first, end, pager };
}
