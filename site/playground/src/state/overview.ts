// The check of a whole repository. It can take many seconds, so it has an engine of its own, and only the latest
// state of the files waits for its turn.
import { computed, signal } from "@preact/signals";
import type { Report, Request } from "leadline";
import { type Subject, since } from "./base";
import { ask, halt, wholeEngine } from "./engine";
import { workspace } from "./workspace";

export interface Overview {
  of: Subject;
  /** It has no fixes. */
  report: Report;
}

interface Job {
  of: Subject;
  report: Promise<Report | undefined>;
}

const latest = signal<Overview | undefined>(undefined);

/** The last result for this workspace, which may be many keystrokes behind. */
export const overview = computed(() => {
  const { id, settings } = workspace.value;
  return settings.repository && latest.value?.of.id === id ? latest.value : undefined;
});
/** Why no newer one is to come. */
export const overviewFailure = signal<string | undefined>(undefined);

/** Which deployment is picked changes nothing about the whole. */
export function isSameWhole(a: Subject, b: Subject): boolean {
  return a.files === b.files && a.settings.flags === b.settings.flags && a.base?.of === b.base?.of;
}

let job: Job | undefined;
let idle: Promise<unknown> = Promise.resolve();

/** Ends the check that is running, and lets go of the engine's memory. */
export function stopOverview() {
  if (!job) return;
  job = undefined;
  overviewFailure.value = "The check of the whole repository was stopped.";
  halt(wholeEngine);
}

/** Checks each state once. It gives nothing if a later state has taken its turn. */
export function checkWhole(of: Subject, request: Request, pause = 0): Promise<Report | undefined> {
  if (job?.of.id !== of.id) stopOverview();
  if (job && isSameWhole(job.of, of)) return job.report;
  overviewFailure.value = undefined;
  const turn = Promise.all([idle, new Promise((resolve) => setTimeout(resolve, pause))]);
  const mine: Job = { of, report: turn.then(run) };
  async function run() {
    if (job !== mine) return undefined;
    const quick = { ...request, skipProofs: true };
    const report = await ask(of.files, (core) => core.check(since(core, of.base, quick)), wholeEngine);
    latest.value = { of, report };
    return report;
  }
  job = mine;
  idle = mine.report.catch((reason) => {
    if (job !== mine) return;
    job = undefined;
    overviewFailure.value = `The whole repository could not be checked: ${(reason as Error).message}`;
  });
  return mine.report;
}
