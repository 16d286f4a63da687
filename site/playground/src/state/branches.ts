// Checks a chart under the values that reach its other branches.
import { counted } from "@leadline/ui/Prose";
import { batch, computed, signal } from "@preact/signals";
import type { Engine, Finding, Report, Request, Target } from "leadline";
import type { Workspace } from "../formats/saved";
import type { Settings } from "../formats/work";
import { analysis, survey } from "./analysis";
import { withChanges, withFiles } from "./edits";
import { mirror } from "./engine";
import { Errand, isSameInput } from "./errand";
import { act } from "./history";
import { open, screen, tab } from "./navigation";
import { requestsOf, targetOf, valueFilesOf } from "./request";
import { changed, freeName, isWithin, settings, workspace } from "./workspace";

export interface Explored {
  request: Request;
  /** It has only what the check under the present values lacks. */
  report: Report;
  /** Counts the errors of that check, which can keep branches from running. */
  errors: number;
}

export const branches = new Errand<Explored>();
/** The name of the chart that they are of. */
export const exploredChart = signal("");

/** The chart that is shown, or else the one that is deployed there, or else the one with an open file. */
export const chartInView = computed((): Target | undefined => {
  const charts = survey.value?.targets.filter(({ kind }) => kind === "chart") ?? [];
  const target = survey.value && !settings.value.repository ? targetOf(survey.value, settings.value) : undefined;
  const { shown, report } = analysis.value ?? {};
  const deployed = shown?.files ?? report?.deployments.flatMap(({ files }) => files) ?? [];
  const names = [target?.name, ...workspace.value.panes, ...deployed].filter((name) => name !== undefined);
  return names.flatMap((name) => charts.filter((chart) => isWithin(name, chart.name)))[0];
});

function turnedTo(target: string, { repository: _, deployment: __, ...others }: Settings): Settings {
  return { ...others, target };
}

async function requestFor(core: Engine, of: Workspace): Promise<Request> {
  const chart = exploredChart.value;
  const request = requestsOf(await core.survey(), turnedTo(chart, of.settings))?.shown;
  if (request?.targets?.[0] !== chart) throw new Error(`The chart \`${chart}\` is gone.`);
  return request;
}

async function explored(core: Engine, request: Request, whole: Report): Promise<Explored> {
  const usual = await core.check({ ...request, skipProofs: true });
  const known = new Set(usual.findings.map(({ fingerprint }) => fingerprint));
  const findings = whole.findings.filter(({ fingerprint }) => !known.has(fingerprint));
  const unchecked = whole.unchecked.filter(({ what }) => !usual.unchecked.some((other) => other.what === what));
  const errors = usual.findings.filter(({ severity }) => severity === "error").length;
  return { request, report: { ...whole, findings, unchecked }, errors };
}

export function checkBranches() {
  return branches.run(async (core, of, tell) => {
    const request = await requestFor(core, of);
    return { of, value: await explored(core, request, await core.check({ ...request, allBranches: true }, tell)) };
  });
}

export function showBranches({ name }: Target) {
  batch(() => {
    if (name !== exploredChart.value) branches.forget();
    exploredChart.value = name;
    tab.value = "branches";
    screen.value = "output";
    void checkBranches();
  });
}

export function fixBranches() {
  return branches.run(async (core, of, tell) => {
    const request = await requestFor(core, of);
    const { changes, fixed, report } = await core.fix({ ...request, allBranches: true }, tell);
    const { files } = withChanges(changes, of);
    await mirror(core, files);
    const value = await explored(core, request, report);
    if (!isSameInput(of, workspace.value)) throw new Error("The files have changed meanwhile, so nothing was fixed.");
    act({ what: "the fixes", to: changed({ files }), say: `Fixed ${counted(fixed.length, "finding")}.` });
    return { of: workspace.value, value };
  });
}

/** The file that the last trigger went into. The next takes its place, so that each is seen alone. */
let loaded: { name: string; text: string } | undefined;

/** Makes a finding's trigger the last values file of its chart, and turns to that. */
export function loadTrigger({ trigger: text = "" }: Finding, { request }: Explored) {
  const chart = survey.value?.targets.find(({ name }) => name === exploredChart.value);
  if (!chart) return;
  const from = workspace.value;
  // A trigger counts on all the files under which it was found.
  const isSpare = loaded && from.files.get(loaded.name) === loaded.text && !request.valueFiles?.includes(loaded.name);
  const name = (isSpare && loaded?.name) || freeName("trigger-values.yaml");
  loaded = { name, text };
  const valueFiles = [...valueFilesOf(chart, from.settings).filter((file) => file.name !== name), { name, on: true }];
  act({
    what: "loading the trigger",
    to: { ...withFiles([[name, text]]), settings: { ...turnedTo(chart.name, from.settings), valueFiles } },
    say: `Loaded the trigger as \`${name}\`, after the other values.`,
    after() {
      open(name);
      screen.value = "findings";
    },
  });
}
