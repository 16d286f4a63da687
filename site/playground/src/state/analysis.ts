// Keeps a check of the workspace up to date. Typing never waits for it: changes made during one check make one more.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { EngineError, type Finding, type Report, type Survey, type Values } from "leadline";
import { baseOf, outdatedPin, type Subject, since } from "./base";
import { ask, download, engine, surveyOf } from "./engine";
import { waiting } from "./history";
import { isSameWhole, overview, stopOverview } from "./overview";
import { proveApart, stopProofs } from "./proofs";
import { affects, inContext, type View, viewOfRepository } from "./repository";
import { type Requests, requestsOf } from "./request";
import { files, settings, workspace, workspaceId } from "./workspace";

export interface Analysis extends Subject, View {}

export type Status =
  { is: "starting" | "checking" | "slow" | "proving" | "done" | "stopped" } | { is: "failed"; message: string };

const latest = signal<Analysis | undefined>(undefined);
const latestSurvey = signal<{ id: string; survey: Survey } | undefined>(undefined);

/** The last result for this workspace, which may be a keystroke behind. There is none where nothing can be checked. */
export const analysis = computed(() => (latest.value?.id === workspaceId.value ? latest.value : undefined));
export const survey = computed(() =>
  latestSurvey.value?.id === workspaceId.value ? latestSurvey.value.survey : undefined,
);
const proved = signal<{ of: Analysis; report: Report } | undefined>(undefined);
/** The report of `analysis`, with its fixes and suggestions once they are proved. */
export const report = computed(() => {
  const [of, whole] = [analysis.value, overview.value];
  const own = proved.value && proved.value.of === of ? proved.value.report : of?.report;
  const isOverruled = own && of?.isPicked && whole && isSameWhole(whole.of, of);
  return isOverruled && of.shown ? inContext(own, whole.report, of.shown.id) : own;
});
/** Those of `report`, and those of the other deployments in files that have not changed since their check. */
export const everyFinding = computed((): Finding[] => {
  const [of, whole, own = []] = [analysis.value, overview.value, report.value?.findings];
  if (!of?.isPicked || !whole) return own;
  const known = new Set(own.map(({ fingerprint }) => fingerprint));
  const isOther = (finding: Finding) => !known.has(finding.fingerprint) && !affects(finding, of.shown?.id ?? "");
  const isCurrent = ({ cause }: Finding) => whole.of.files.get(cause.file) === of.files.get(cause.file);
  return [...own, ...whole.report.findings.filter((finding) => isOther(finding) && isCurrent(finding))];
});
export const status = signal<Status>({ is: "starting" });
/** Whether the verdict is still to come. */
export const isBusy = computed(() => waiting.value > 0 || ["starting", "checking", "slow"].includes(status.value.is));

/** How long a check runs before the page says so, and offers to stop it. */
const patience = 500;
/** How long the files stay as they are before fixes are proved. The next check would have to wait for the proofs. */
const pause = 250;

let wanted = false;
let running = false;
let onChange = () => {};

function sayIfSlow() {
  return setTimeout(() => {
    status.value = { is: "slow" };
  }, patience);
}

function nextChange(): Promise<undefined> {
  return new Promise((resolve) => {
    onChange = () => resolve(undefined);
    if (wanted) onChange();
  });
}

async function viewOfTarget({ files, base }: Subject, requests: Requests): Promise<View> {
  return {
    requests,
    report: await ask(files, (core) => core.check(since(core, base, { ...requests.checked, skipProofs: true }))),
    rendering: await ask(files, (core) => core.render(requests.shown)),
  };
}

async function analyse() {
  if (!["starting", "slow"].includes(status.value.is)) status.value = { is: "checking" };
  await engine();
  if (status.value.is !== "slow") status.value = { is: "checking" };
  const timer = sayIfSlow();
  try {
    wanted = false;
    const { id, files, settings } = workspace.value;
    const pin = outdatedPin.value;
    if (!settings.repository) {
      stopOverview();
      stopProofs();
    }
    const found = await surveyOf(files);
    const requests = requestsOf(found, settings);
    latestSurvey.value = { id, survey: found };
    if (!requests) {
      latest.value = undefined;
      return;
    }
    const of = { id, files, settings, base: pin && (await baseOf(pin, settings, requests)) };
    const view = await (settings.repository
      ? viewOfRepository(of, requests.checked, nextChange)
      : viewOfTarget(of, requests));
    if (view) latest.value = { ...of, ...view };
    // Stop came while the check waited for an earlier one. The last result must not pass for its own.
    else if (!wanted) throw new EngineError("stopped", "The check was stopped.");
  } finally {
    clearTimeout(timer);
  }
}

async function prove() {
  const of = latest.value;
  if (wanted || !of?.report.findings.some(({ unproved }) => unproved)) return;
  status.value = { is: "proving" };
  await Promise.race([nextChange(), new Promise((resolve) => setTimeout(resolve, pause))]);
  if (wanted) return;
  if (of.settings.repository) {
    const report = await proveApart(of, of.requests.checked, nextChange());
    if (report) proved.value = { of, report };
    return;
  }
  let timer: ReturnType<typeof setTimeout> | undefined;
  onChange = () => {
    timer ??= sayIfSlow();
  };
  try {
    proved.value = { of, report: await ask(of.files, (core) => core.check(since(core, of.base, of.requests.checked))) };
  } finally {
    onChange = () => {};
    clearTimeout(timer);
  }
}

export async function recheck() {
  wanted = true;
  onChange();
  if (status.value.is === "proving") status.value = { is: "checking" };
  if (running) return;
  running = true;
  let outcome: Status = { is: "done" };
  while (wanted) {
    try {
      await analyse();
      await prove();
      outcome = { is: "done" };
    } catch (reason) {
      const code = reason instanceof EngineError ? reason.code : "internal";
      outcome = code === "stopped" ? { is: "stopped" } : { is: "failed", message: (reason as Error).message };
      if (code === "load") wanted = false;
    }
  }
  running = false;
  batch(() => {
    status.value = outcome;
    download.value = undefined;
    // The last result would pass for one of the files as they are now.
    if (outcome.is !== "done") latest.value = undefined;
  });
}

/** Ends the check that is running. If the files have changed since it began, they are checked next. */
export async function stop() {
  stopOverview();
  (await engine()).stop();
}

export function keepChecking() {
  effect(() => {
    void [files.value, settings.value, outdatedPin.value];
    untracked(recheck);
  });
  effect(() => {
    void workspaceId.value;
    if (status.peek().is === "slow") void stop();
  });
}

const valuesCache = new WeakMap<Analysis, Map<string | undefined, Promise<Values>>>();

/** Values are worked out only for those who look. Leaving a file out gives what it overrides, even while it is broken. */
export function valuesOf(of: Analysis, without?: string): Promise<Values> {
  const known = valuesCache.get(of) ?? new Map<string | undefined, Promise<Values>>();
  const { shown } = of.requests;
  const request = { ...shown, valueFiles: shown.valueFiles?.filter((name) => name !== without) };
  const values = known.get(without) ?? ask(of.files, (core) => core.values(request));
  valuesCache.set(of, known.set(without, values));
  return values;
}
