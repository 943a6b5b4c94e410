// Icons, drawn as lines on a grid of 16. They are paths, so that they need no font.
import type { ComponentProps, JSX } from "preact";
import { Button } from "./fields.js";
import { classes } from "./format.js";

const PATHS = {
  undo: "M5.5 2.5l-3 3 3 3M2.5 5.5h7a4 4 0 0 1 0 8H6",
  redo: "M10.5 2.5l3 3-3 3M13.5 5.5h-7a4 4 0 0 0 0 8H10",
  indent: "M2 3h12M8 8h6M2 13h12M2.5 6l2 2-2 2",
  outdent: "M2 3h12M8 8h6M2 13h12M4.5 6l-2 2 2 2",
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  first: "M12 3L7 8l5 5M4 3v10",
  back: "M10.5 3l-5 5 5 5",
  forward: "M5.5 3l5 5-5 5",
  last: "M4 3l5 5-5 5M12 3v10",
  enlarge: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  shrink: "M2 6h4V2M10 2v4h4M14 10h-4v4M6 14v-4H2",
  moon: "M13.5 9.5a5.8 5.8 0 1 1-7-7 4.9 4.9 0 0 0 7 7z",
  sun: "M8 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 1v1M8 14v1M1 8h1M14 8h1M3 3l.8.8M12.2 12.2l.8.8M3 13l.8-.8M12.2 3.8l.8-.8",
  left: "M2.5 2.5V6H6M2.9 6a5.5 5.5 0 1 1 .3 4.7",
  right: "M13.5 2.5V6H10M13.1 6a5.5 5.5 0 1 0-.3 4.7",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="drawn-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

type IconButtonProps = { icon: IconName; name: string } & Omit<ComponentProps<typeof Button>, "name">;

/** `name` is what a screen reader says, and what a pointer shows unless `title` is given. */
export function IconButton({ icon, name, class: look, ...rest }: IconButtonProps): JSX.Element {
  return (
    <Button class={classes("icon quiet", look as string)} aria-label={name} title={name} {...rest}>
      <Icon name={icon} />
    </Button>
  );
}
