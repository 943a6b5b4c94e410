import type { ComponentType } from "preact";
import type { Lab, ViewModel } from "../state/lab.js";

export interface View {
  /** Its value of the `view` key. */
  id: string;
  title: string;
  Component: ComponentType;
  /** Holds its work and results while other views are shown. Two views may share one. */
  Model?: new (lab: Lab) => ViewModel;
  /** Whether the scenario's form, and its line of conventions, are shown above it. */
  hasSettings: boolean;
  hasConventions: boolean;
}
