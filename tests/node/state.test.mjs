// The page never loses the user's work and never leaks a setting, whatever they do in whatever order.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { root } from "../../scripts/tools.mjs";
import { engine, Tab, www } from "./page.mjs";

const SEEDS = Number(process.env.STATE_SEEDS ?? 25);
const ALGORITHMS = engine.algorithms().map(({ id }) => id);
const CARDS = [...engine.offers(false), ...engine.offers(true)];
const { examples, template } = engine.programs();
const VIEWS = ["learn", "watch", "write", "measure", "break", "papers", "homework"];
const CHANG_ROBERTS = examples.find(({ algorithm }) => algorithm === "chang-roberts").source;

/** A seeded choice from a list, by the Park-Miller generator. */
function chooser(seed) {
  let state = seed * 7919 + 1;
  return (list) => {
    state = (state * 48271) % 2147483647;
    return list[state % list.length];
  };
}

const run = (keys) => engine.read(www.only(keys, engine.shapesRun));
const act = (lab, make, ...rest) => lab.act((state) => make(engine, state, ...rest));
const programOf = (lab) => www.programOf(lab.state);

/** Write does this a moment after the typing. */
function load(lab) {
  const next = lab.place.draft && www.unlessRefused(() => www.loaded(engine, lab.state));
  if (next) lab.amend(() => next);
}

function write(lab, text) {
  lab.type(text);
  load(lab);
}

/** The picks that a user can make now. Each has a name, and does the same in any playground. */
function pickOf(choose) {
  const id = choose(ALGORITHMS);
  const preset = choose(engine.form(engine.opening(id)).presets).name;
  const card = choose(CARDS);
  const example = choose(examples);
  return choose([
    [id, (lab) => lab.pick(id)],
    [id, (lab) => lab.pick(id)],
    [`${id}: ${preset}`, (lab) => lab.pick(id) && act(lab, www.withPreset, preset)],
    [`the card ${card.link}`, (lab) => lab.visit(card.link, { view: lab.keys.view })],
    [
      `${example.name} in Python`,
      (lab) => act(lab, www.withExampleSource, example.algorithm, example.source),
    ],
  ]);
}

test("what is picked after other picks runs as it does on a fresh page", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const choose = chooser(seed);
    const steps = Array.from({ length: 10 }, () => ({
      view: choose(VIEWS.slice(1, 5)),
      pick: pickOf(choose),
    }));
    const expected = steps.map(({ view, pick }) => {
      const tab = new Tab();
      tab.lab.show(view);
      pick[1](tab.lab);
      tab.close();
      return tab.lab.keys;
    });
    const tab = new Tab();
    for (const [at, { view, pick }] of steps.entries()) {
      const story = `seed ${seed}: ${steps
        .slice(0, at + 1)
        .map((step) => `${step.view} ${step.pick[0]}`)
        .join(", ")}`;
      tab.lab.show(view);
      pick[1](tab.lab);
      assert.deepEqual(tab.lab.keys, expected[at], story);
      assert.equal(tab.lab.message.value?.text, undefined, story);
      if (choose([true, false, false])) await tab.reload();
    }
    tab.close();
  }
});

/** A user who does anything, and remembers what they have typed. */
class User {
  tab = new Tab();
  /** Texts that must be on show or under Your work. */
  made = new Set();
  story = [];
  #count = 100;

  constructor(choose) {
    this.choose = choose;
  }

  get lab() {
    return this.tab.lab;
  }

  #made(text, done) {
    if (done) this.made.add(text);
  }

  /** Each is one action. `moves` changes no work. */
  actions() {
    const { lab, choose } = this;
    const fresh = ++this.#count;
    const building = lab.use(www.Building);
    const drawing = lab.use(www.Drawing);
    drawing.size.value = [600, 400];
    const [key, value] = choose([
      ["delay", "uniform:1-3"],
      ["fifo", "false"],
      ["k", "2"],
      ["loss", "0.1"],
      ["until", "40"],
      ["seed", "5"],
      ["topology", "4"],
      ["topology", "16"],
      ["labels", "descending"],
      ["starters", "random:2"],
      ["elect", "min"],
      ["compare", "franklin"],
      ["compare", "bully"],
      ["sweep", "k"],
      ["sizes", "10,20"],
      ["failures", "1"],
      ["theme", "dark"],
      ["delay", ""],
      ["faults", ""],
      ["faults", "link:0-1"],
      ["topology", "ring:x"],
    ]);
    const typed = (text) => () => {
      write(lab, text);
      this.made.add(`# note ${fresh}`);
    };
    const text = programOf(lab) || CHANG_ROBERTS;
    const version = choose([undefined, ...lab.work.versions.value.filter(({ kind }) => kind !== "sheet")]);
    const card = choose(CARDS);
    const example = choose(examples);
    const preset = choose(lab.form.presets)?.name;
    const found = { ...run(lab.ownKeys), seed: "77", limit: "9" };
    const anywhere = [
      { name: "view", moves: true, do: () => lab.show(choose(VIEWS)) },
      { name: "write", moves: true, do: () => lab.show("write") },
      { name: "homework", moves: true, do: () => lab.show("homework") },
      { name: "way back", moves: true, do: () => lab.goBack() },
      { name: `card ${card.link}`, do: () => lab.visit(card.link) },
      version && { name: `reopen ${version.kind}`, do: () => this.#reopen(version) },
    ];
    const inRun = [
      { name: `${key}=${value}`, do: () => lab.edit(key, value) },
      { name: `${key}=${value}`, do: () => lab.edit(key, value) },
      { name: "pick", do: () => lab.pick(choose(ALGORITHMS)) },
      preset && { name: `preset ${preset}`, do: () => act(lab, www.withPreset, preset) },
      { name: "new seed", do: () => act(lab, www.reseeded, fresh) },
      { name: "labels", do: () => this.#made(`1,${fresh},2,3`, lab.edit("labels", `1 ${fresh} 2 3`)) },
      {
        name: "graph",
        do: () => this.#made(`0-1:${fresh}`, lab.edit("topology", `graph:0-1:${fresh},1-2:1`)),
      },
      { name: "draw", do: () => drawing.draw({ moveNode: [0, [fresh % 500, 48]] }, [], "") },
      { name: "prompt", do: () => this.#made(`Why ${fresh}?`, lab.edit("prompt", `Why ${fresh}?`)) },
      lab.view !== "watch" && { name: "found", moves: true, do: () => lab.openFound(found) },
    ];
    const inWrite = [
      { name: "type", do: typed(`${text}\n# note ${fresh}\n`) },
      { name: "type a mistake", do: typed(`${text}\ndef ( # note ${fresh}\n`) },
      {
        name: "paste over",
        do: typed(
          `# note ${fresh}\nclass Other(Node):\n    def on_start(self):\n        pass # note ${fresh}\n`,
        ),
      },
      { name: "delete all", do: () => write(lab, "") },
      { name: "template", do: () => act(lab, www.withSource, template) },
      { name: example.name, do: () => act(lab, www.withExampleSource, example.algorithm, example.source) },
    ];
    const item = building.draft && choose(building.draft.items);
    const inHomework = [
      { name: "new sheet", do: () => building.create() },
      building.draft && { name: "add", do: () => www.unlessRefused(() => building.add("winner")) },
      building.draft && { name: "add", do: () => www.unlessRefused(() => building.add("count")) },
      building.draft && { name: "delete the sheet", do: () => building.delete() },
      item && { name: "remove", do: () => building.remove(0) },
      item && {
        name: "word",
        do: () => {
          building.set(item.id, "prompt", `${item.keys.prompt ?? ""} Say ${fresh}.`);
          this.made.add(`Say ${fresh}.`);
        },
      },
    ];
    const offered = [{ name: "example", do: () => lab.openFound(card.link) }];
    const here = {
      write: [...inRun, ...inWrite, ...inWrite],
      homework: Array(6).fill(inHomework).flat(),
      learn: offered,
      papers: offered,
    };
    // A found run is rare, and most can go wrong in leaving it.
    const leaving = lab.showsFound ? Array(10).fill(anywhere[0]) : [];
    const finding = Array(4).fill(lab.view === "write" && inRun.at(-1));
    return [...anywhere, ...leaving, ...finding, ...(here[lab.view] ?? inRun)].filter(Boolean);
  }

  #reopen(version) {
    assert.ok(
      this.lab.act((state) => www.reopened(engine, state, version, true)),
      this.lab.message.value?.text,
    );
    const shown = www.documentsOf(engine, this.lab.state).find(({ kind }) => kind === version.kind);
    if (version.kind === "network") assert.equal(this.lab.keys.positions, version.keys.positions);
    else if (version.kind === "labels") assert.equal(this.lab.keys.labels, version.text);
    else assert.equal(shown?.text.trim(), version.text.trim());
  }

  /** All that the screen shows, and all that decides what the next action does. */
  snapshot() {
    const building = this.lab.use(www.Building);
    const drafts = building.drafts.value.toSorted((a, b) => a.id - b.id);
    return JSON.parse(JSON.stringify({ state: this.lab.state, drafts, place: building.place.value }));
  }

  work() {
    const documents = www.documentsOf(engine, this.lab.state).map(({ kind, text }) => [kind, text]);
    return { documents, drafts: this.snapshot().drafts };
  }
}

test("any actions keep all work, a true link and an exact history", async (t) => {
  // Each action is made after a pause, and so is a step of its own.
  let now = 0;
  t.mock.method(performance, "now", () => (now += 5000));
  const done = new Set();
  for (let seed = 1; seed <= SEEDS; seed++) {
    const choose = chooser(seed);
    const user = new User(choose);
    try {
      for (let step = 0; step < 40; step++) done.add(await takeStep(user, choose));
    } catch (error) {
      t.diagnostic(`Seed ${seed}: ${user.story.join("; ")}`);
      throw error;
    } finally {
      user.tab.close();
    }
  }
  for (const name of ["found", "type", "word", "Back", "reload", "reopen program", "reopen network"])
    assert.ok(done.has(name), `No user did this: ${name}`);
});

async function takeStep(user, choose) {
  const { tab } = user;
  const before = user.snapshot();
  const work = user.work();
  const wasExample = before.state.origin?.kind === "example";
  const browser = choose([...Array(12), "Back", "Back", "Forward", "reload"]);
  const action = browser ? { name: browser, moves: true } : choose(user.actions());
  user.story.push(`${user.lab.view}: ${action.name}`);
  if (browser === "reload") await tab.reload();
  else if (browser) await tab.go(browser === "Back" ? -1 : 1);
  else action.do();
  const { lab } = user;
  const after = user.snapshot();

  // Leaving an untouched example brings the user's own scenario back.
  const isExample = wasExample || after.state.origin?.kind === "example";
  if (action.moves && !isExample) assert.deepEqual(user.work(), work, "Moving about has changed the work.");
  if (browser === "reload") assert.deepEqual(after, before, "A reload has changed something.");
  assert.notEqual(lab.ownKeys.limit, "9", "A found run has been merged.");
  assert.deepEqual(engine.read(await tab.link()), engine.read(lab.here), "The link opens something else.");

  const stored = JSON.stringify([new www.Work(true).versions.value, after.drafts]);
  for (const text of user.made) assert.ok(stored.includes(text), `${text} is lost.`);

  if (browser !== "reload" && !isDeepStrictEqual(...[before, after].map(visible))) {
    lab.history.undo();
    assert.deepEqual(user.snapshot(), before, "Undo is not exact.");
    lab.history.redo();
    assert.deepEqual(user.snapshot(), after, "Redo is not exact.");
  }
  return action.name;
}

const visible = ({ state, drafts, place }) => [state.keys, state.typed, drafts, place];

/** Runs `body` on a new page. */
const onPage = (name, link, body) =>
  test(name, async () => {
    const tab = new Tab(link);
    try {
      await body(tab.lab, tab);
    } finally {
      tab.close();
    }
  });

onPage(
  "a program that is corrected in a failing run is the user's, without that run",
  "",
  async (lab, tab) => {
    lab.show("write");
    write(lab, `${CHANG_ROBERTS}# wrong`);
    const { program, ...mine } = lab.keys;
    await tab.link();
    lab.openFound({ program, topology: "complete:3", faults: "crash:1", seed: "4", limit: "9", until: "3" });
    assert.ok(lab.form.inForce.some(({ key }) => key === "limit"));
    write(lab, `${CHANG_ROBERTS}# right`);
    assert.deepEqual(
      [lab.keys.topology, lab.keys.limit, lab.keys.until],
      ["complete:3", undefined, undefined],
    );
    await tab.reload();
    await tab.go(-1);
    assert.deepEqual(tab.lab.keys, { ...mine, program: `${CHANG_ROBERTS}# right` });

    // The judge may run a variant of the program.
    tab.lab.openFound({ program: `${CHANG_ROBERTS}# variant`, labels: "2,1" });
    assert.match(programOf(tab.lab), /right$/);
    write(tab.lab, `${CHANG_ROBERTS}# better`);
    assert.deepEqual(tab.lab.keys, { ...mine, program: `${CHANG_ROBERTS}# better` });
  },
);

onPage("a preset's last tick is no part of Measure, and returns in Watch", "", (lab) => {
  lab.visit(CARDS.find(({ link }) => link.includes("raft")).link);
  const preset = lab.keys;
  lab.show("measure");
  assert.equal(lab.keys.until, undefined);
  lab.show("break");
  assert.equal(lab.form.nodes, 3);
  lab.show("watch");
  assert.deepEqual(lab.keys, preset);
  lab.edit("until", "300");
  lab.show("measure");
  assert.equal(lab.keys.until, "300");
});

onPage(
  "a race or a sweep that no longer fits goes, and only the user's own settings are named",
  "",
  (lab) => {
    lab.edit("compare", "franklin,floodmax");
    lab.edit("sweep", "k");
    lab.edit("compare", "");
    lab.pick("bully");
    assert.equal(lab.message.value.text, "Sweep (k) no longer fits, and was removed. Undo brings it back.");
    lab.edit("labels", "4 5 6");
    assert.deepEqual([lab.message.value, lab.keys.faults], [undefined, undefined]);
    lab.edit("compare", "humblet,floodmax");
    lab.edit("topology", "graph:0-1,1-2");
    assert.doesNotMatch(lab.keys.compare ?? "", /humblet/);
  },
);

onPage(
  "weights return when they are turned on again",
  "#algorithm=ghs&topology=graph:0-1:50,1-2:70",
  (lab) => {
    const drawing = lab.use(www.Drawing);
    drawing.size.value = [600, 400];
    for (const on of [false, true]) drawing.weigh(drawing.board(), on);
    assert.equal(lab.keys.topology, "graph:0-1:50,1-2:70");
  },
);

onPage("a solution is never shown in another question, in either order", "", (lab) => {
  const building = lab.use(www.Building);
  write(lab, `${CHANG_ROBERTS}# secret`);
  lab.edit("prompt", "From Share");
  building.create();
  building.add("program");
  assert.throws(
    () => building.add("count"),
    /Question 2 would show students the program that solves question 1/,
  );
  assert.doesNotMatch(www.textOf(building.draft), /secret|From Share/);

  building.create();
  building.add("count");
  assert.equal(building.draft.items.length, 0);
  building.answerWarning(true);
  assert.throws(() => building.add("program"), /Question 1 would show/);
});

const SHEETS = readdirSync(join(root, "examples/sheets"))
  .filter((name) => name.endsWith(".json"))
  .map((name) => readFileSync(join(root, "examples/sheets", name), "utf8"));

onPage(
  "a scenario that is set up and not changed leaves every ready sheet as it is",
  "#view=homework",
  (lab) => {
    const building = lab.use(www.Building);
    const asked = () => JSON.parse(engine.writeHandIn(www.textOf(building.draft), "s1", []).file).asked;
    for (const sheet of SHEETS) {
      building.open(sheet);
      for (const [at, item] of building.draft.items.entries()) {
        const [before, names] = [building.draft, asked()];
        building.setUp(item);
        assert.equal(lab.view, "watch", lab.message.value?.text);
        building.finishSetUp(item.keys.exercise);
        assert.deepEqual([building.draft, building.warning, lab.view], [before, undefined, "homework"]);

        building.setUp(item);
        lab.edit("seed", "4242");
        building.finishSetUp(item.keys.exercise);
        assert.deepEqual([building.draft, building.warning?.item], [before, item.id]);
        building.answerWarning(true);
        assert.deepEqual(
          asked().map((name, place) => name === names[place]),
          names.map((_, place) => place !== at),
        );
        const { seed, topology: _, ...rest } = building.draft.items[at].keys;
        assert.deepEqual([seed, rest], ["4242", www.without(item.keys, ["seed", "topology"])]);
      }
    }
  },
);

onPage("an older hand-in fills the blanks, and replaces no answer", "", (lab) => {
  const sheet = JSON.stringify({ questions: ["count", "winner", "worst"].map((exercise) => ({ exercise })) });
  const begun = () => {
    const answering = new www.Answering(lab, sheet, true);
    answering.begin("s1");
    return answering;
  };
  const first = begun();
  first.replace(["1", "2", "3"]);
  first.noteHandedIn(first.answers.value);
  const older = first.handIn().file;
  first.replace(["10", "", "3"]);
  assert.ok(begun().handedIn.value && begun().changed, "The hand-in is stale after a reload too.");

  const later = new www.Answering(lab, sheet, true);
  later.restore(older);
  assert.deepEqual(later.answers.value, ["10", "2", "3"]);
  assert.deepEqual(later.conflicts.value, [{ at: 0, here: "10", inHandIn: "1" }]);
});

onPage("a student's program is not kept, and all else can be cleared", "#view=homework", (lab) => {
  lab.use(www.Building).create();
  lab.openFound({ program: `${CHANG_ROBERTS}# a student's`, labels: "3,1,2" });
  lab.pick("franklin");
  write(lab, `${CHANG_ROBERTS}# mine`);
  assert.doesNotMatch(JSON.stringify(localStorage), /student's/);
  assert.match(JSON.stringify(localStorage), /# mine/);
  localStorage.setItem("the host's own", "stays");
  www.clearStored(true);
  assert.deepEqual([{ ...localStorage }, { ...sessionStorage }], [{ "the host's own": "stays" }, {}]);
});
