import type { ComponentChildren } from "preact";
import type { Keys, KindOption, Question } from "../../../build/bindings.js";
import { isCrash } from "../../engine/instance.js";
import type { Lab } from "../../state/lab.js";

/** What the input for every kind of question is given. */
export interface AnswerProps {
  scenario: Keys;
  question: Question;
  /** As typed. It is empty until the question is answered. */
  answer: string;
  change(answer: string): void;
  /** Says whether a field holds a change that was refused, and so is not in the answer. */
  refuse?(isRefused: boolean): void;
  /** Enter, or Ctrl+Enter in a program. */
  submit?(): void;
  /** A button beside the answer. */
  children?: ComponentChildren;
}

/** What the control for one of a question's options is given. */
export interface OptionProps {
  option: KindOption;
  /** As typed. It is empty if the key is not given. */
  value: string;
  set(value: string): void;
  /** The names of the nodes. */
  nodes: string[];
}

/** An answer in its clean form, or why it cannot be read. Nothing is run, so this tells nothing of the mark. */
export function reading(lab: Lab, scenario: Keys, answer: string): { clean?: string; fault?: string } {
  if (answer.trim() === "") return {};
  try {
    return { clean: lab.engine.readAnswer(scenario, answer) };
  } catch (error) {
    if (isCrash(error)) lab.fail(error);
    return { fault: (error as Error).message };
  }
}
