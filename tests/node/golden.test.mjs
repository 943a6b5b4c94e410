// The Rust tests hold the native build to the same files, so the two builds give identical traces.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { digest, fromLink, run, toLink } from "../../dist/hustings.mjs";

test("wasm replays every pinned link, event for event", async () => {
  const lines = ["v1.txt", "v1-added.txt"]
    .flatMap((name) => readFileSync(new URL(`../golden/${name}`, import.meta.url), "utf8").split("\n"))
    .filter(Boolean);
  assert.ok(lines.length > 50);
  for (const line of lines) {
    const scenario = await fromLink(line.split(" ").at(-1));
    const { messages, time } = await run(scenario);
    assert.equal(`${await digest(scenario)} ${messages} ${time} ${await toLink(scenario)}`, line);
  }
});
