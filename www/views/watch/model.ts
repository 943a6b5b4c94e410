// What Watch keeps from one run to the next: the player, the camera, and what is selected.
import { signal } from "@preact/signals";
import type { Intervention, Keys, Target } from "../../../build/bindings.js";
import { type Changes, only } from "../../state/keys.js";
import type { Lab, ViewModel } from "../../state/lab.js";
import { Player } from "./player.js";

/** How the 3D view is turned, in degrees, or whether it is laid out flat, in layers. */
export interface Camera {
  yaw: number;
  pitch: number;
  layers: boolean;
}

export interface Selection {
  lane: number;
  target: Target;
  /** The element that gets the focus back when the inspector closes, if the keyboard opened it. */
  opener?: HTMLElement;
}

/** The kind of change that each intervention makes, as a question's `allow` names it. */
const CHANGES: Record<string, string> = {
  start: "starters",
  elect: "starters",
  depose: "deposed",
  crash: "crashes",
  restart: "crashes",
  timeOut: "delays",
  deliver: "delays",
  hold: "delays",
  drop: "losses",
  cut: "losses",
  cutOneWay: "losses",
  partition: "losses",
  changeSides: "losses",
  heal: "losses",
};

function keysOf({ yaw, pitch, layers }: Camera): Changes {
  const degrees = [yaw, pitch].map((angle) => ((Math.round(angle) % 360) + 360) % 360).join();
  return { camera: degrees === "0,0" ? undefined : degrees, layers: layers ? "true" : undefined };
}

function cameraOf({ camera = "", layers }: Keys): Camera {
  const [yaw = 0, pitch = 0] = camera.split(",").map(Number);
  return { yaw, pitch, layers: layers === "true" };
}

export class Watching implements ViewModel {
  readonly player = signal<Player | undefined>(undefined);
  readonly selection = signal<Selection | undefined>(undefined);
  readonly camera = signal(cameraOf({}));
  readonly speed = signal(1);
  readonly stepUnit = signal("tick");
  /** Each of these paints a canvas, in every frame. */
  readonly painters = new Set<(player: Player, clock: number) => void>();
  /** How many times projector mode or a slide deck enlarges the canvases. */
  zoom = 1;
  #identity = "";
  #network = "";

  constructor(private lab: Lab) {}

  follow(): void {
    const { lab } = this;
    if (!lab.form.rotates) lab.mark({ camera: undefined, layers: undefined });
    this.camera.value = cameraOf(lab.place);
    if (!lab.form.hasPhases && this.stepUnit.peek() === "phase") this.stepUnit.value = "tick";

    // A selection outlasts a change to the run, such as a cut link, but not a change of network.
    const network = [lab.form.algorithm.id, lab.form.nodes, lab.form.animated, lab.keys.compare].join();
    if (network !== this.#network) this.selection.value = undefined;
    this.#network = network;

    const identity = lab.identity(["compare", "positions", "viewpoint", "curve"]) + lab.concealed;
    if (identity !== this.#identity) {
      this.dispose();
      this.player.value = new Player(lab, this.speed, (player, clock) => this.#paint(player, clock));
      this.#identity = identity;
    }
    this.player.value?.follow();
  }

  #paint(player: Player, clock: number): void {
    this.#look(player);
    for (const paint of this.painters) paint(player, clock);
  }

  #look({ watch }: Player, dark = this.lab.dark): void {
    const { yaw, pitch, layers } = this.camera.value;
    watch.look(dark, Math.min(devicePixelRatio, 2) * Math.max(this.zoom, 1), yaw / 360, pitch / 360, layers);
  }

  /** Uses the player, if there is one, and reports any error. */
  use<T>(action: (player: Player) => T): T | undefined {
    const player = this.player.peek();
    return player && this.lab.attempt(() => action(player));
  }

  play(playing: boolean): void {
    this.use((player) => player.play(playing && !this.lab.concealed));
  }

  step(forward: boolean): void {
    const unit = this.stepUnit.value;
    this.use((player) =>
      unit === "event"
        ? player.jump((watch) => watch.stepEvent(forward))
        : player.stepTick(forward, unit === "phase"),
    );
  }

  turn(change: Partial<Camera>): void {
    this.camera.value = { ...this.camera.value, ...change };
    this.lab.mark(keysOf(this.camera.value));
    this.player.value?.redraw();
  }

  select(selection: Selection | undefined): void {
    this.selection.value = selection;
    if (selection && "message" in selection.target) this.play(false);
    this.player.value?.redraw();
  }

  readonly closeOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || !this.selection.value) return;
    event.preventDefault();
    this.select(undefined);
  };

  /** Whether the viewer may cut links. */
  get cuts(): boolean {
    return this.offers("heal");
  }

  offers(intervention: Intervention): boolean {
    const [name = ""] = typeof intervention === "string" ? [intervention] : Object.keys(intervention);
    return this.lab.shows("adversary") && this.lab.allows(CHANGES[name] ?? name);
  }

  /** Opens the scenario in which the viewer has done this, and plays on if it was playing. */
  intervene(intervention: Intervention): void {
    const { lab } = this;
    const player = this.player.value;
    if (!player) return;
    const resume = player.playing.value;
    // How the run is shown may have changed since the player was made.
    const ofRun = (key: string): boolean => key === "step" || lab.engine.shapesRun(key);
    const after = (): Keys =>
      lab.engine.read({
        ...only(lab.here, (key) => !ofRun(key)),
        ...only(player.watch.after(intervention), ofRun),
      });
    if (lab.replace(after) && resume) this.play(true);
  }

  picture(dark: boolean, panels: string[]): string | undefined {
    return this.use((player) => {
      this.#look(player, dark);
      return player.watch.svg(760, 640, panels);
    });
  }

  tikz(prompt: string): string | undefined {
    const player = this.player.peek();
    if (player) this.#look(player);
    return player?.watch.tikz(prompt);
  }

  leave(): void {
    this.selection.value = undefined;
    this.dispose();
  }

  dispose(): void {
    this.player.peek()?.dispose();
    this.player.value = undefined;
    this.#identity = "";
  }
}
