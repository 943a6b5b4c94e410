// The Rust tests hold the native build to the same file, so the two builds give identical traces.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { digest, fromLink, run, toLink } from "../../dist/hustings.mjs";

test("wasm replays every pinned link, event for event", async () => {
  const lines = readFileSync(new URL("../golden/v1.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  assert.ok(lines.length > 50);
  for (const line of lines) {
    const scenario = await fromLink(line.split(" ").at(-1));
    const { messages, time } = await run(scenario);
    assert.equal(`${await digest(scenario)} ${messages} ${time} ${await toLink(scenario)}`, line);
  }
});
