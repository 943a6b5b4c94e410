// The views, in the order of their tabs. To add one, list it here and among the values of the `view` key.
import { BREAK } from "./break.js";
import { HELP } from "./help/index.js";
import { HOMEWORK } from "./homework/index.js";
import { SHEET } from "./homework/sheet.js";
import { LEARN } from "./learn/index.js";
import { MEASURE } from "./measure/index.js";
import { PAPERS } from "./papers/index.js";
import type { View } from "./view.js";
import { WATCH } from "./watch/index.js";
import { WRITE } from "./write/index.js";

export const VIEWS: View[] = [LEARN, WATCH, WRITE, MEASURE, BREAK, PAPERS, HOMEWORK];

export const viewOf = (id: string): View => [...VIEWS, SHEET, HELP].find((view) => view.id === id) ?? WATCH;
