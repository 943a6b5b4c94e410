// The drawers that open under the heading, in the order of their buttons.
import type { ComponentType } from "preact";
import type { Lab } from "../state/lab.js";
import { Gallery } from "./gallery.js";
import { Share } from "./share.js";
import { YourWork } from "./your-work.js";

export interface Drawer {
  title: string;
  /** For a narrow heading. */
  shortTitle?: string;
  /** The item of the `controls` key that offers it. */
  control: string;
  Component: ComponentType<{ close(): void }>;
}

export const DRAWERS: Drawer[] = [
  { title: "Your work", shortTitle: "Work", control: "settings", Component: YourWork },
  { title: "Gallery", control: "settings", Component: Gallery },
  { title: "Share", control: "share", Component: Share },
];

/** Whether the heading has tabs or drawers to show. */
export const hasHeader = (lab: Lab): boolean =>
  lab.shows("views") || DRAWERS.some(({ control }) => lab.shows(control));
