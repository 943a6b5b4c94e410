import type { Engine } from "../../engine/instance.js";
import { download } from "../../ui/files.js";

/** The types of the module `hustings`, for an editor on the user's own computer. */
export function saveStubs(engine: Engine): void {
  download("hustings.pyi", new Blob([engine.programs().stubs], { type: "text/x-python" }));
}
