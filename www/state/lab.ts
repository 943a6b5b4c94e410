// One playground: the actions that change the state that its views share. Each action is one step
// of its history, and saves whatever work it makes or replaces.
import { batch, signal, untracked } from "@preact/signals";
import type { Edited, Form, Given, Keys, Question } from "../../build/bindings.js";
import { type Engine, isCrash, Trap } from "../engine/instance.js";
import { measuring } from "../engine/measuring.js";
import type { Refusal } from "../types.js";
import { withChanges, withKeys, withOpening, withOtherNodes, withReady, withValue } from "./edits.js";
import { History, type Restore, restoring } from "./history.js";
import type { Host, Message, Model, ViewModel } from "./host.js";
import { among, changed, type Changes, PLACE_KEYS, without } from "./keys.js";
import { moved, returned, withExample, withFound } from "./moves.js";
import { withSource, withTyped } from "./programs.js";
import { saveChanges } from "./saving.js";
import { Shown } from "./shown.js";
import { fresh, type Remarked, type State } from "./state.js";
import { type Kind, Work } from "./work.js";

export type { Host, Message, Model, ViewModel };

interface Acting {
  /** Put before the reason, if the action is refused. */
  prefix?: string;
  /** If a value is ambiguous, each reading is offered as an edit of the scenario that is open. */
  offersReadings?: boolean;
  /** The action is one stroke or key press in this document, and does not replace it. */
  revises?: Kind;
  /** The action is typing, in the box that has this name. */
  typing?: string;
}

/** The views that open runs of the user's own scenario. Any other opens examples. */
const FINDERS = ["write", "measure", "break"];
interface Described {
  state: State;
  remarks: string[];
  form: Form;
  question: Question | undefined;
}

/** All in a state that a user could see change, in one order. */
function comparable({ keys, typed, origin }: State): unknown[] {
  return [Object.entries(keys).toSorted(), typed, origin && comparable(origin.state)];
}

export class Lab extends Shown {
  readonly message = signal<Message | undefined>(undefined);
  /** Says that the last action has put a document away under Your work. */
  readonly putAway = signal("");
  /** False when off screen or in a hidden tab, and until that is known. */
  readonly visible = signal(false);
  readonly prefersDark = signal(false);
  /** Counts the runs opened from a list. Each one scrolls the page to the top. */
  readonly visits = signal(0);
  readonly history: History;
  /** It is `undefined` in a playground that only shows a run, or whose owner keeps its answer. */
  readonly work: Work | undefined;
  /** The model of the view on show. */
  shown: ViewModel | undefined;
  /** Throws if a scenario may not be opened here. */
  guard: ((keys: Keys) => unknown) | undefined;

  #models = new Map<unknown, Model>();
  #stopped = false;
  /** The action that waits for a large graph to be measured. Any later action takes its place. */
  #waiting: (() => unknown) | undefined;

  constructor(
    engine: Engine,
    host: Host,
    /** The playground that this one is a figure in. */
    readonly parent?: Lab,
    /** Whether it has the history and the saved work of that playground. */
    private isPartOfParent = false,
  ) {
    super(engine, host);
    this.history = parent && isPartOfParent ? parent.history : new History();
    if (!parent) this.work = new Work(host.isPage);
    else if (isPartOfParent) this.work = parent.work;
  }

  /** A playground inside this one, with a scenario of its own. It shares the workers and the theme. */
  nested(emit: Host["emit"] = () => {}, isPartOfThis = false): Lab {
    return new Lab(this.engine, { ...this.host, isPage: false, emit }, this, isPartOfThis);
  }

  /** The outermost playground. */
  get root(): Lab {
    return this.parent?.root ?? this;
  }

  get dark(): boolean {
    return this.parent?.dark ?? this.isDark(this.keys.theme);
  }

  isDark(theme = "auto"): boolean {
    return theme === "auto" ? this.prefersDark.value : theme === "dark";
  }

  /** Whether the heading has Undo and Redo for what is done here. */
  get showsHistory(): boolean {
    if (!this.parent) return this.shows("settings");
    return this.isPartOfParent && this.parent.showsHistory;
  }

  /** This playground's one model of a class. It is made when first used, and lasts until `dispose`. */
  use<Kind extends Model>(Class: new (lab: Lab) => Kind): Kind {
    if (!this.#models.has(Class)) this.#models.set(Class, new Class(this));
    return this.#models.get(Class) as Kind;
  }

  say(text: string, kind: Message["kind"] = "note", more: Partial<Message> = {}): void {
    this.message.value = { ...more, text, kind };
    if (kind === "error") this.host.emit("error", { message: text });
  }

  /** Whether a field holds a value that has not been taken. */
  get refusesField(): boolean {
    const message = this.message.value;
    return (
      message?.kind === "error" && this.isOpen && this.form.fields.some(({ key }) => key === message.key)
    );
  }

  /** Does something that may be refused. If it is, says why, and gives `undefined`. */
  attempt<T>(action: () => T, prefix = "", offersReadings = false): T | undefined {
    try {
      return this.#stopped ? undefined : action();
    } catch (error) {
      this.fail(error, prefix, offersReadings);
      return undefined;
    }
  }

  fail(error: unknown, prefix = "", offersReadings = false): void {
    if (this.#stopped || (error instanceof DOMException && error.name === "AbortError")) return;
    // A job has an instance of its own, and its trap arrives as an ordinary error.
    if (isCrash(error)) {
      this.#stopped = true;
      return this.host.trapped(new Trap(error));
    }
    const text = error instanceof Error ? error.message : String(error);
    const { key = "", readings = [] } = error as Partial<Refusal>;
    const choices = readings.map(({ description, value }) => ({
      title: description,
      choose: () => this.edit(key, value),
    }));
    this.say(prefix + text, "error", { key, choices: offersReadings ? choices : [] });
  }

  /** Does one of the user's actions: `make` gives the next state, or throws. Says whether that worked. */
  act(make: (state: State) => Remarked, acting: Acting = {}): boolean {
    const before = untracked(() => this.state);
    const { prefix, offersReadings, revises, typing } = acting;
    const next = this.attempt(() => this.#described(make(before)), prefix, offersReadings);
    if (!next) return false;

    const { state, remarks } = next;
    const isChange = JSON.stringify(comparable(state)) !== JSON.stringify(comparable(before));
    const restore = this.#restoring();
    const putAway = isChange ? this.#save(before, state, revises) : [];
    if (isChange && typing) this.history.record(restore, typing);
    this.history.together(() => {
      if (isChange && !typing) this.history.record(restore);
      this.#show(next);
    });
    if (putAway.length > 0)
      this.root.putAway.value = `Your ${putAway.join(" and ")} ${putAway.length > 1 ? "are" : "is"} kept under Your work.`;
    // A view may have said something about the new scenario already.
    const said = this.message.peek();
    if (remarks.length > 0 && said?.kind !== "error")
      this.say([...remarks, said?.text ?? ""].join(" ").trim());
    return true;
  }

  /** Does `action` at once, unless reading `scenario` would hold the page up. Then it waits until that is quick. */
  whenReadable(scenario: Given, action: () => boolean | void): boolean {
    const measured = this.attempt(() => measuring(this.engine, scenario));
    this.#waiting = measured && action;
    if (!measured) return action() !== false;
    this.say("Measuring the network…");
    measured.then(
      () => this.#waiting === action && action(),
      (error: unknown) => this.fail(error),
    );
    return true;
  }

  /** Completes the last action, as when typed text is loaded a moment later. It is no step of its own. */
  amend(make: (state: State) => Remarked): boolean {
    return this.history.unrecorded(() => this.act(make, { revises: "program" }));
  }

  #described({ remarks = [], ...state }: Remarked): Described {
    this.guard?.(state.keys);
    const { engine } = this;
    return { state, remarks, question: engine.question(state.keys), form: engine.form(state.keys) };
  }

  #show({ state: { keys, ...rest }, form, question }: Described): void {
    this.#waiting = undefined;
    batch(() => {
      if (!("exercise" in keys)) this.revealed.value = false;
      this.scenario.value = { keys: without(keys, PLACE_KEYS), form, question };
      this.placeKeys.value = among(keys, PLACE_KEYS);
      this.rest.value = rest;
      this.message.value = undefined;
    });
    this.attempt(() => this.host.emit("change", { scenario: this.engine.toJson(this.here) }));
  }

  #restoring(): Restore {
    return restoring(
      () => untracked(() => this.state),
      (state) => this.attempt(() => this.#show(this.#described(state))),
    );
  }

  #save(before: State, after: State, revises: Kind | undefined): Kind[] {
    return this.work ? saveChanges(this.engine, this.work, { before, after, revises }) : [];
  }

  /** Opens a state that has nothing to do with the last one: from the address, the host page or a file. */
  openState(make: () => State, prefix = ""): boolean {
    const next = this.attempt(() => this.#described(make()), prefix);
    if (!next) return false;
    const show = (): void =>
      batch(() => {
        this.revealed.value = false;
        this.#show(next);
      });
    if (!untracked(() => this.isOpen)) this.history.unrecorded(show);
    else
      this.history.together(() => {
        this.history.record(this.#restoring());
        show();
      });
    return true;
  }

  /** The same, for the checked keys that `read` gives. */
  open(read: () => Keys, prefix = ""): boolean {
    return this.openState(() => fresh(this.engine, read()), prefix);
  }

  openExample(): void {
    this.open(() => this.engine.read(this.engine.offers(false)[0]?.link ?? ""));
  }

  /** Replaces the keys on show, as a gesture on the run does. The user's scenario gets nothing from a found run. */
  replace(read: () => Keys): boolean {
    return this.act((state) => withKeys(this.engine, state, read()));
  }

  /** Sets or removes some keys, and changes nothing else. With `view`, it first moves there. */
  change({ view, ...changes }: Changes, acting: Acting = {}): boolean {
    const { engine } = this;
    return this.act(
      (state) => withChanges(engine, view ? moved(engine, state, view) : state, changes),
      acting,
    );
  }

  /** Changes one key, as from a form: other keys follow it where they must. A blank value removes it. */
  edit(key: string, value: string): boolean {
    // In an answer, the labels move and all else keeps its place.
    if (this.guard && key === "labels")
      return this.change({ labels: value.trim() || undefined, schedule: undefined, step: undefined });
    const edit = (): boolean =>
      this.act((state) => withValue(this.engine, state, key, value), { offersReadings: true });
    if (key !== "topology") return edit();
    return this.whenReadable({ ...among(this.ownKeys, ["algorithm", "program"]), topology: value }, edit);
  }

  pick(algorithm: string): boolean {
    const { engine } = this;
    return this.whenReadable({ algorithm, topology: this.ownKeys.topology }, () =>
      this.act((state) => withOpening(engine, state, engine.opening(algorithm))),
    );
  }

  /** Opens a ready scenario, with the same panels, controls and theme as this one. */
  visit(link: string, more: Changes = {}, note = ""): void {
    if (this.act((state) => withReady(this.engine, state, link, note, more))) this.visits.value++;
  }

  /** Opens a file that holds a scenario, a program, its tests, labels or a network. */
  openFile(bytes: Uint8Array, prefix = "", name = ""): boolean {
    const { engine } = this;
    const content = this.attempt(() => engine.recognise(bytes, name), prefix);
    const opened = (keys: Keys): Edited => engine.openFile(keys, bytes, name);
    if (content === undefined) return false;
    if (content === "scenario") return this.open(() => opened({}).keys, prefix);
    if (content === "labels" || content === "network")
      return this.act((state) => withOtherNodes(engine, state, opened), { prefix, offersReadings: true });
    // Write marks a mistake in the program. Without Write, the file is refused.
    const canWrite = this.shows("views") || this.view === "write";
    return this.act(
      (state) => {
        const { text } = engine.readFile(bytes, name);
        const there = canWrite ? moved(engine, state, "write") : state;
        if (canWrite && content === "program") return withSource(engine, there, text);
        return withValue(engine, there, content, text);
      },
      { prefix },
    );
  }

  /** The user has typed in the editor. Unlike `act`, this is cheap enough for every key press. */
  type(text: string): void {
    const before = untracked(() => this.state);
    const { keys, ...rest } = withTyped(before, text);
    this.#save(before, { keys, ...rest }, "program");
    this.history.record(this.#restoring(), "program");
    batch(() => {
      this.placeKeys.value = among(keys, PLACE_KEYS);
      this.rest.value = rest;
    });
  }

  /** Records the reader's place. It is no step of the history, and is cheap enough for every frame. */
  mark(changes: Changes): void {
    const place = this.placeKeys.peek();
    if (Object.entries(changes).some(([key, value]) => place[key] !== value))
      this.placeKeys.value = changed(place, changes);
  }

  /** The same as `mark`, as a step of the history. */
  markAsStep(changes: Changes): void {
    this.history.record(this.#restoring());
    this.mark(changes);
  }

  /** Opens a run that this view has found or offers, with a way back. */
  openFound(scenario: Keys | string, note = "", more: Changes = {}): void {
    const { engine } = this;
    const opened = this.act((state) => {
      const keys = engine.read(scenario);
      if (FINDERS.includes(this.view)) return withFound(engine, state, keys, note);
      return withExample(engine, state, { keys, supplied: keys, aside: {}, note }, more);
    });
    if (opened && this.view !== "write") this.visits.value++;
  }

  /** Returns to the view that opened this run. */
  goBack(): void {
    this.act((state) => returned(this.engine, state));
  }

  show(view: string): void {
    this.act((state) => moved(this.engine, state, view));
  }

  dispose(): void {
    this.#stopped = true;
    for (const model of this.#models.values()) model.dispose?.();
    if (!this.parent) this.host.pool.close();
  }
}
