export interface Throttled {
  (): void;
  cancel(): void;
}

/** Runs `task` at once when it is first asked for, and then at most every `gap` milliseconds. */
export function throttled(gap: number, task: () => void): Throttled {
  let timer: number | undefined;
  let wanted = false;
  const ask = (): void => {
    wanted = timer !== undefined;
    if (wanted) return;
    timer = setTimeout(() => {
      timer = undefined;
      if (wanted) ask();
    }, gap);
    task();
  };
  const cancel = (): void => {
    clearTimeout(timer);
    timer = undefined;
  };
  return Object.assign(ask, { cancel });
}
