// A course system's side of SCORM 1.2, with the habits of a real Moodle that scorm-again lacks.

/** Runs in the host page. `stored` is the server's record, which `globalThis.moodle` shows to the test. */
export function playMoodle(stored, mode) {
  const STATUS = "cmi.core.lesson_status";
  const moodle = (globalThis.moodle = { stored, failures: 0, finished: false });
  const values = { [STATUS]: "not attempted", ...stored, "cmi.core.lesson_mode": mode };
  const sent = { ...values };
  const commit = () => {
    // Only changed values go, compared loosely, and each counts as sent before the request.
    const isSame = (name) => sent[name] === values[name] || parseFloat(sent[name]) === Number(values[name]);
    const changed = Object.entries(values).filter(([name]) => !isSame(name));
    Object.assign(sent, values);
    if (!navigator.onLine) return "true";
    if (changed.some(([name]) => name === moodle.failOn) && moodle.failures-- > 0) return "false";
    Object.assign(stored, Object.fromEntries(changed));
    return "true";
  };
  globalThis.API = {
    LMSInitialize: () => "true",
    LMSGetValue: (name) => (name === "cmi.core.student_id" ? "s1001" : (values[name] ?? "")),
    LMSSetValue(name, value) {
      values[name] = value;
      return "true";
    },
    LMSCommit: commit,
    LMSFinish() {
      if (values[STATUS] === "not attempted")
        Object.assign(values, { [STATUS]: "completed", "cmi.core.score.raw": "0" });
      moodle.finished = true;
      return commit();
    },
  };
}
