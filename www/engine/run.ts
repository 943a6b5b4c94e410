// Begins a run. A short one ends in the same call, and never becomes a job.
import type { Given, Job, Report, ReportFields } from "../../build/bindings.js";
import type { Engine } from "./instance.js";

/** An object that is written out is made much sooner than one that is parsed. */
function reportOf(fields: ReportFields): Report {
  return {
    ok: fields[0],
    safety: fields[1],
    liveness: fields[2],
    problems: fields[3],
    assumptions: fields[4],
    guarantee: fields[5],
    verdict: fields[6],
    headline: fields[7],
    messages: fields[8],
    bits: fields[9],
    lost: fields[10],
    duplicated: fields[11],
    time: fields[12],
    leaders: fields[13],
    leaderNames: fields[14],
    byKind: fields[15],
    byPhase: fields[16],
    output: fields[17],
  };
}

/** Gives the report if about `messages` were enough, and otherwise the job that will finish the run. */
export function beginRun(engine: Engine, scenario: Given, messages: number): Report | Job {
  const begun =
    typeof scenario === "string" ? engine.runLink(scenario, messages) : engine.runKeys(scenario, messages);
  return Array.isArray(begun) ? reportOf(begun) : begun;
}
