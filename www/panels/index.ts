// What each drawer holds, and when it is offered.
import type { ComponentType } from "preact";
import type { Lab } from "../state/lab.js";
import { Compare } from "./compare.js";
import type { DrawerTitle } from "./drawer.js";
import { Gallery } from "./gallery.js";
import { ConventionsInFull } from "./introduction.js";
import { MoreSettings } from "./settings.js";
import { Share } from "./share.js";
import { YourWork } from "./your-work.js";

interface DrawerContent {
  /** The item of the `controls` key that offers it. */
  control: string;
  Component: ComponentType<{ close(): void }>;
}

export const DRAWERS: Record<DrawerTitle, DrawerContent> = {
  Gallery: { control: "settings", Component: Gallery },
  "Your work": { control: "settings", Component: YourWork },
  Share: { control: "share", Component: Share },
  "More settings": { control: "settings", Component: MoreSettings },
  Compare: { control: "settings", Component: Compare },
  Conventions: { control: "settings", Component: ConventionsInFull },
};

/** Whether the heading has tabs or drawers to show. */
export const hasHeader = (lab: Lab): boolean => ["views", "settings", "share"].some((it) => lab.shows(it));
