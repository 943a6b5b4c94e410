// A student's work on a sheet: answers that are worked out by hand, without the engine, and the way to give them.
import { field, press } from "./support.mjs";

/** Chang-Roberts: each label travels to the next larger one, and the largest goes all the way round. */
export function changRobertsCount(ring) {
  const hops = (label, at) => ring.findIndex((_, step) => ring[(at + step + 1) % ring.length] >= label) + 1;
  return ring.reduce((sum, label, at) => sum + hops(label, at), 0);
}

/** Franklin: a round keeps the candidates that are larger than the candidates on both sides. */
export function franklinSurvivors(ring) {
  if (ring.length === 1) return [];
  const left = ring.filter((label, at) => label > ring.at(at - 1) && label > ring[(at + 1) % ring.length]);
  return [left.toSorted((a, b) => a - b), ...franklinSurvivors(left)];
}

export const falling = (labels) => labels.toSorted((a, b) => b - a);

/** Two nodes with the largest label each take the other's message for their own. */
export const withTwoBest = (labels) => labels.with(labels.indexOf(Math.min(...labels)), Math.max(...labels));

export const changRoberts = (test = "label > self.label") => `class Election(Node):
    def on_start(self):
        self.send(NEXT, self.label)

    def on_message(self, port, label):
        if label == self.label:
            self.win()
        elif ${test}:
            self.send(NEXT, label)
`;

/** A sheet with one question of most kinds. */
export const SHEET = {
  v: 1,
  title: "Rings",
  seed: 7,
  questions: [
    { topology: "ring:7", exercise: "count" },
    { topology: "ring:6", exercise: "worst", points: 2 },
    { algorithm: "franklin", topology: "ring:9", exercise: "survivors", points: 2 },
    { topology: "ring:5", exercise: "break", allow: "repeats", violate: "safety", points: 2 },
    { topology: "ring:5", exercise: "program", bound: "n(n + 1)/2", points: 3 },
  ],
};

export const question = (within, number) =>
  within.getByRole("group", { name: `Question ${number}`, exact: true });
export const line = (within) => field(within, "Hand-in as a line of text").inputValue();

export async function begin(within, id) {
  await field(within, "Your student id").fill(id);
  await press(within, "Start");
  await question(within, 1).waitFor();
}

export async function writeProgram(within, source) {
  await field(within, "Your program").fill(source);
}

/** Answers SHEET rightly, from what the page shows, with the controls that a student would use. */
export async function answerAll(within, program = changRoberts()) {
  const [count, worst, survivors, broken] = [1, 2, 3, 4].map((number) => question(within, number));
  const shown = async (box) => (await box.locator(".labels").innerText()).match(/\d+/g).map(Number);
  await field(count, "Your answer").fill(String(changRobertsCount(await shown(count))));
  await field(worst, "Your order").fill(falling(await shown(worst)).join(" "));
  for (const [at, left] of franklinSurvivors(await shown(survivors)).entries())
    for (const label of left) await press(survivors.locator(".survivors").nth(at), String(label));
  await field(broken, "Labels").fill(withTwoBest(await shown(broken)).join());
  await field(broken, "Labels").blur();
  await writeProgram(question(within, 5), program);
}
