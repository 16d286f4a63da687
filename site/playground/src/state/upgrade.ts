// Offers to carry the values over when another version of their chart is brought.
import { counted } from "@leadline/ui/Prose";
import { computed, signal } from "@preact/signals";
import type { Survey, Target, Upgrade } from "leadline";
import type { Workspace } from "../formats/saved";
import type { Files } from "../formats/work";
import { analysis, survey } from "./analysis";
import { withChanges } from "./edits";
import { mirror, surveyOf } from "./engine";
import { Errand } from "./errand";
import { type Action, act } from "./history";
import { tab } from "./navigation";
import { overview } from "./overview";
import { requestsOf, targetOf } from "./request";
import { workspaceId } from "./workspace";

export interface Versions {
  older: Target;
  newer: Target;
}

interface Offer extends Versions {
  id: string;
  /** The files that hold the older version, which may have left the workspace. */
  earlier: Files;
  /** The files of the Applications or HelmReleases whose values they are, if they are in no values files. */
  holders: string[];
}

const root = "../old";
const latest = signal<Offer | undefined>(undefined);

export const upgrade = new Errand<Upgrade>();
/** It lasts while the newer version is there, so it goes with an Undo and comes back with a Redo. */
export const offer = computed(() => {
  const one = latest.value;
  const isNewer = ({ name, version }: Target) => name === one?.newer.name && version === one.newer.version;
  return one?.id === workspaceId.value && survey.value?.targets.some(isNewer) ? one : undefined;
});

/** Finds a chart that has come in another version than any that was there. `shown` is the likeliest to be its older. */
export function versionsIn(before: Target[], after: Target[], shown?: Target): Versions | undefined {
  for (const newer of after) {
    const others = before.filter(({ chart }) => chart && chart === newer.chart);
    const older = others.find(({ name }) => name === shown?.name) ?? others[0];
    if (older && others.every(({ version }) => version !== newer.version)) return { older, newer };
  }
  return undefined;
}

/** The files of the resources that deploy a chart, by the last check. */
function holdersOf(chart: Target, { targets }: Survey): string[] {
  const { deployments = [] } = overview.value?.report ?? analysis.value?.report ?? {};
  const sources = deployments.flatMap(({ files }) => (files.includes(chart.name) ? files.slice(0, 1) : []));
  return targets.flatMap(({ name, kind }) => (kind !== "chart" && sources.includes(name) ? [name] : []));
}

function chartRequest(survey: Survey, { settings }: Workspace, { name }: Target) {
  return requestsOf(survey, { ...settings, repository: false, target: name })?.shown ?? {};
}

/** Adds the offer to an action that brings files, if they are another version of a chart that has values. */
export async function offering(from: Workspace, action: Action | undefined): Promise<Action | undefined> {
  if (!action || from.example) return action;
  const [before, after] = [await surveyOf(from.files), await surveyOf(action.to.files)];
  const versions = versionsIn(before.targets, after.targets, targetOf(before, from.settings));
  if (!versions) return action;
  const holders = holdersOf(versions.older, after);
  const { valueFiles, set, setString, setJson, setLiteral } = chartRequest(after, action.to, versions.newer);
  if (![holders, valueFiles, set, setString, setJson, setLiteral].some((some) => some?.length)) return action;
  return {
    ...action,
    after() {
      action.after?.();
      upgrade.forget();
      latest.value = { ...versions, id: action.to.id, earlier: from.files, holders };
      tab.value = "upgrade";
      // The errand first hears of a new workspace.
      queueMicrotask(compareVersions);
    },
  };
}

export async function compareVersions() {
  if (!latest.value) return;
  const { older, newer, earlier, holders } = latest.value;
  await upgrade.run(async (core, of) => {
    await mirror(core, earlier, `${root}/`);
    const own = chartRequest(await core.survey(), of, newer);
    const { helmVersion, kubeVersion, apiVersions } = own;
    const after = holders.length > 0 ? { helmVersion, kubeVersion, apiVersions, valueFiles: holders } : own;
    return { of, value: await core.upgrade({ root, targets: [older.name] }, { ...after, targets: [newer.name] }) };
  });
}

export function carryValues() {
  const result = upgrade.current.value?.value;
  if (!result) return;
  const carried = result.findings.filter(({ fix }) => fix).length;
  act({ what: "carrying the values", to: withChanges(result.changes), say: `Carried ${counted(carried, "setting")}.` });
  // The lines of what is left have moved.
  void compareVersions();
}

export function decline() {
  upgrade.forget();
  latest.value = undefined;
}
