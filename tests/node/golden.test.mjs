// The Rust tests hold the native build to the same files, so the two builds give identical traces.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { digest, fromLink, mark, questions, run, toLink } from "../../dist/hustings.mjs";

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

// A better search would take marks away from answers that are already handed in.
test("a target that is searched for stays as it is", async () => {
  const asked = [
    { exercise: "worst", algorithm: "hirschberg-sinclair", topology: "ring:16" },
    { exercise: "worst", algorithm: "peterson-improved", topology: "ring:21" },
  ];
  const sheet = { title: "Searched", seed: 1, questions: [...asked, { ...asked[0], exercise: "best" }] };
  const answers = (await questions(sheet, "s1")).map(({ labels }) => labels);
  const marks = await mark(sheet, { student: "s1", answers });
  assert.deepEqual(
    marks.questions.map(({ feedback }) => /by a search takes (\d+)/.exec(feedback)[1]),
    ["242", "126", "136"],
  );
});
