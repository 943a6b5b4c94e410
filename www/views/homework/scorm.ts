// The content's side of SCORM 1.2: who the student is, a place for their answers, and their score.

/** Every argument and result is text, and a call that worked gives "true". */
interface Api {
  LMSInitialize(nothing: ""): string;
  LMSFinish(nothing: ""): string;
  LMSCommit(nothing: ""): string;
  LMSGetValue(element: string): string;
  LMSSetValue(element: string, value: string): string;
}

/** A course system must keep 4,096 characters, and may cut off the rest. One is left for a repeat. */
export const MAX_KEPT = 4095;
const STATUS = "cmi.core.lesson_status";
const SCORE = "cmi.core.score.raw";
const KEPT = "cmi.suspend_data";

function apiAbove(start: Window | null): Api | undefined {
  for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
    try {
      const { API } = frame as { API?: Api };
      if (typeof API?.LMSInitialize === "function") return API;
    } catch {
      // This frame has another origin, but one above it may not.
    }
  }
  return undefined;
}

const worked = (result: unknown): boolean => String(result) === "true";
let joined: { course?: Course } | undefined;

export class Course {
  readonly student: string;
  /** False when the course system opens the sheet to be browsed or reviewed. Nothing is sent then. */
  readonly records: boolean;
  /** What `keep` was last given, in this visit or an earlier one. */
  kept: string;
  #api: Api;
  #finished = false;
  /**
   * Values that may not have arrived. Moodle sends only what has changed, and counts a value as sent
   * before its request, so a plain repeat would send nothing and succeed.
   */
  #inDoubt = new Map<string, string>();

  /** The course system that has opened this page, if one has. A page has one session. */
  static join(): Course | undefined {
    if (!joined) {
      const api = apiAbove(window) ?? apiAbove(window.opener) ?? apiAbove(openerOfTop());
      joined = { course: api && worked(api.LMSInitialize("")) ? new Course(api) : undefined };
    }
    return joined.course;
  }

  private constructor(api: Api) {
    this.#api = api;
    const get = (element: string): string => String(api.LMSGetValue(element) ?? "");
    this.student = get("cmi.core.student_id");
    this.kept = get(KEPT);
    const mode = get("cmi.core.lesson_mode");
    const status = get(STATUS);
    this.records = !["browse", "review"].includes(mode);
    // Moodle records "completed" with 0 for a visit that ends as "not attempted", even a preview.
    if (mode === "browse" && status === "not attempted") this.#send({ [STATUS]: "browsed" });
    if (!this.records) return;
    // Open edX never gives a status.
    const isNew = ["not attempted", "browsed"].includes(status) || (status === "" && this.kept === "");
    this.#send({ ...(isNew && { [STATUS]: "incomplete" }), "cmi.core.exit": "suspend" });
  }

  /** Says whether the course system has taken all the values. */
  #send(values: Record<string, string>): boolean {
    const entries = Object.entries(values);
    for (const [name, value] of entries) this.#inDoubt.set(name, value);
    try {
      const areSet = entries.every(([name, value]) => worked(this.#api.LMSSetValue(name, value)));
      // Offline, Moodle leaves the values to a beacon and says that all went well.
      if (!areSet || !worked(this.#api.LMSCommit("")) || !navigator.onLine) return false;
    } catch {
      return false;
    }
    for (const [name] of entries) this.#inDoubt.delete(name);
    return true;
  }

  get #isOpen(): boolean {
    return this.records && !this.#finished;
  }

  /** A comma at the end of `text` must mean nothing: it makes a repeat differ. */
  keep(text: string): boolean {
    if (!this.#isOpen || text.length > MAX_KEPT) return false;
    if (text === this.kept && !this.#inDoubt.has(KEPT)) return true;
    const value = this.#inDoubt.get(KEPT) === text ? `${text},` : text;
    const isSent = this.#send({ [KEPT]: value });
    if (isSent) this.kept = value;
    return isSent;
  }

  /** Moodle takes the raw score as the grade, so it is out of 100. */
  report(score: number, outOf: number): boolean {
    if (!this.#isOpen) return false;
    const raw = outOf > 0 ? Math.round((10_000 * score) / outOf) / 100 : 0;
    if (this.#inDoubt.has(SCORE)) {
      // Another score and status go first. The score is next to the real one, in case it stays.
      const other = raw >= 1 ? Math.floor(raw - 1) : 1;
      const isTaken = navigator.onLine && this.#send({ [SCORE]: String(other), [STATUS]: "incomplete" });
      if (!isTaken) return false;
    }
    return this.#send({
      "cmi.core.score.min": "0",
      "cmi.core.score.max": "100",
      [SCORE]: String(raw),
      [STATUS]: "completed",
    });
  }

  finish(): void {
    if (!this.#finished) this.#api.LMSFinish("");
    this.#finished = true;
  }
}

/** Any origin may read a window's `opener`. */
function openerOfTop(): Window | null {
  return top?.opener ?? null;
}
