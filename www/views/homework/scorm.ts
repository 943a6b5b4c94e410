// The content's side of SCORM 1.2: who the student is, a place for their answers, and their score.

/** Every argument and result is text, and a call that worked gives "true". */
interface Api {
  LMSInitialize(nothing: ""): string;
  LMSFinish(nothing: ""): string;
  LMSCommit(nothing: ""): string;
  LMSGetValue(element: string): string;
  LMSSetValue(element: string, value: string): string;
}

/** The most characters that a course system must keep. Some cut off the rest without a word. */
export const MAX_KEPT = 4096;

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
    this.kept = get("cmi.suspend_data");
    this.records = !["browse", "review"].includes(get("cmi.core.lesson_mode"));
    // Moodle records "completed" for a visit that ends as "not attempted".
    const isNew = ["not attempted", ""].includes(get("cmi.core.lesson_status"));
    this.#send({ ...(isNew && { "cmi.core.lesson_status": "incomplete" }), "cmi.core.exit": "suspend" });
  }

  /** Says whether the course system has taken all the values. */
  #send(values: Record<string, string>): boolean {
    if (!this.records || this.#finished) return false;
    try {
      const set = Object.entries(values).every(([name, value]) => worked(this.#api.LMSSetValue(name, value)));
      return set && worked(this.#api.LMSCommit(""));
    } catch {
      return false;
    }
  }

  keep(text: string): boolean {
    const sent = text.length <= MAX_KEPT && this.#send({ "cmi.suspend_data": text });
    if (sent) this.kept = text;
    return sent;
  }

  /** Moodle takes the raw score as the grade, so it is out of 100. */
  report(score: number, outOf: number): boolean {
    return this.#send({
      "cmi.core.score.min": "0",
      "cmi.core.score.max": "100",
      "cmi.core.score.raw": String(outOf > 0 ? Math.round((10_000 * score) / outOf) / 100 : 0),
      "cmi.core.lesson_status": "completed",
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
