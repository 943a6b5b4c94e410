import type { ComponentType } from "preact";
import type { Lab, ViewModel } from "../state/lab.js";

export interface View {
  /** Its value of the `view` key. */
  id: string;
  title: string;
  Component: ComponentType;
  /** Holds its work and results while other views are shown. Two views may share one. */
  Model?: new (lab: Lab) => ViewModel;
  /** Whether the toolbar is shown above it. */
  hasSettings: boolean;
  /** Whether the conventions stand above it where there is no toolbar, as in a course page. */
  hasConventions: boolean;
}
