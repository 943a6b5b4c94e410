// A scenario may need the diameter of a large graph, which takes up to a second to find.
import type { Given } from "../../build/bindings.js";
import type { Engine } from "./instance.js";
import { yieldToBrowser } from "./job.js";

/**
 * Undefined if the scenario can be read at once. Otherwise the graph is measured in slices, and the
 * promise says when reading has become quick.
 */
export function measuring(engine: Engine, scenario: Given): Promise<void> | undefined {
  return engine.mustMeasure(scenario) ? finish(engine) : undefined;
}

async function finish(engine: Engine): Promise<void> {
  do await yieldToBrowser();
  while (!engine.continueMeasuring());
}
