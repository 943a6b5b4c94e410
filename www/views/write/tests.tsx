// The scenario's tests, in Write.
import type { JSX } from "preact";
import { Testing, TestResults } from "../../panels/test-results.js";
import { only, SEARCH_KEYS } from "../../state/keys.js";
import { withFound } from "../../state/moves.js";
import { useLab } from "../../ui/context.js";
import { Watching } from "../watch/model.js";
import { Writing } from "./model.js";

/** The keys that tests read, besides those of the run. */
const READ_KEYS = ["tests", "hidden", "exercise", "timing", "bound"];

export function Tests(): JSX.Element | null {
  const lab = useLab();
  const { engine, ownKeys } = lab;
  const writing = lab.use(Writing);
  const testing = lab.use(Testing);
  if (!ownKeys.tests && !ownKeys.hidden) return null;
  const isRead = (key: string): boolean =>
    engine.shapesRun(key) || READ_KEYS.includes(key) || SEARCH_KEYS.includes(key);
  const play = (link: string): void => {
    lab.act((state) => withFound(engine, state, engine.read(link), ""));
    lab.use(Watching).play(true);
  };
  return (
    <TestResults keys={only(ownKeys, isRead)} testing={testing} play={play} answer={writing.program.value} />
  );
}
