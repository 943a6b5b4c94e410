// The drawers that open under the heading, in the order of their buttons.
import type { ComponentType } from "preact";
import { Gallery } from "./gallery.js";
import { Share } from "./share.js";

export interface Drawer {
  title: string;
  /** The item of the `controls` key that offers it. */
  control: string;
  Component: ComponentType<{ close(): void }>;
}

export const DRAWERS: Drawer[] = [
  { title: "Gallery", control: "settings", Component: Gallery },
  { title: "Share", control: "share", Component: Share },
];
