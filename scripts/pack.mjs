// Makes the engine as small as it goes, to fit the page's budget. What it computes stays the same.
import { gzipAsync } from "@gfx/zopfli";
import binaryen from "binaryen";
import { namedInOrder } from "./order.mjs";

/** What rustc uses, and every supported browser has. */
const FEATURES = [
  "BulkMemory",
  "BulkMemoryOpt",
  "CallIndirectOverlong",
  "Multivalue",
  "MutableGlobals",
  "NontrappingFPToInt",
  "ReferenceTypes",
  "SignExt",
].reduce((all, name) => all | binaryen.Features[name], 0);

/** The standard library's ways to panic. They end in a trap, and nobody sees their messages. */
const PANICS = /^(core|alloc)\b.*::(panic(_\w+)?|\w+_fail|\w+_failed|handle_error|handle_alloc_error)$/;
/** The others make the gzipped file larger. */
const PASSES = [
  "inlining-optimizing",
  "remove-unused-module-elements",
  "dae-optimizing",
  "simplify-locals",
  "coalesce-locals",
  "remove-unused-brs",
  "merge-blocks",
  "optimize-instructions",
  "precompute",
  "rse",
  "remove-unused-names",
  "code-folding",
  "vacuum",
  "reorder-locals",
  "duplicate-function-elimination",
];

function rewritten(wasm, change) {
  const module = binaryen.readBinary(wasm);
  module.setFeatures(FEATURES);
  change(module);
  const bytes = module.emitBinary();
  module.dispose();
  return bytes;
}

function trapAtOnce(module) {
  for (let at = 0; at < module.getNumFunctions(); at++) {
    const each = module.getFunctionByIndex(at);
    if (PANICS.test(binaryen.Function.getName(each))) binaryen.Function.setBody(each, module.unreachable());
  }
  // Only those traps are inlined.
  binaryen.setAlwaysInlineMaxSize(1);
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.setFlexibleInlineMaxSize(0);
  module.runPasses(PASSES);
}

/** Gives the module gzipped. */
export async function pack(wasm) {
  const named = namedInOrder(rewritten(wasm, trapAtOnce));
  const ordered = rewritten(named, (module) => module.runPasses(["reorder-functions-by-name"]));
  return Buffer.from(await gzipAsync(ordered, { numiterations: 5, blocksplittingmax: 0 }));
}
