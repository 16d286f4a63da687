// Decides what files from the disk are: an addition, a piece of work of their own, or the next version of the open one.
import type { Target } from "leadline";
import type { Workspace } from "../formats/saved";
import type { Files } from "../formats/work";
import { analysis } from "./analysis";
import { type Addition, add, adding, lacksSomething, summary } from "./arrivals";
import { surveyOf } from "./engine";
import { gather, type Picked } from "./gather";
import { type Action, actLater } from "./history";
import { isRepository, targetOf, withOrderKept } from "./request";
import { type Entries, rooted } from "./root";
import { restored } from "./session";
import { offering, versionsIn } from "./upgrade";
import { isWithin, newWorkspace, without } from "./workspace";

const isPacked = (name: string) => /\.(tgz|tar\.gz)$/.test(name);
const namesOf = (entries: Entries) => entries.map(([name]) => name);

/** With `asRepository`, the files are a git repository that the open Applications were waiting for. */
export function openFiles(picking: Picked[] | Promise<Picked[]>, asRepository = false): Promise<void> {
  const gathering = Promise.resolve(picking).then(gather);
  // Its failure is told when its turn comes.
  gathering.catch(() => {});
  return actLater("Nothing was opened.", async (from) => {
    const { entries, skipped, areLoose } = await gathering;
    await restored;
    if (entries.length === 0) throw new Error("There were no files in that.");
    // A file dialog gives its files by the alphabet. Any other order is the person's own.
    const inOrder = areLoose && namesOf(entries).some((name, at, all) => name.localeCompare(all[at - 1] ?? "") < 0);
    const action = await offering(from, await opening(from, { files: entries, inOrder }, asRepository, areLoose));
    const note = `Left out ${summary(skipped)}: a link to something that did not come along, or a name that no file here can have.`;
    return action && skipped.length > 0 ? { ...action, say: `${action.say} ${note}` } : action;
  });
}

/** Gives files as a piece of work of their own. A folder or a zip with several targets is a repository. */
async function byThemselves(given: Addition, areLoose: boolean): Promise<Addition> {
  const files = await rooted(given.files);
  const all = new Map(files);
  const isWhole = !areLoose && isRepository(await surveyOf(all), all);
  return { ...given, files, ...(isWhole && { settings: { repository: true } }) };
}

async function opening(
  from: Workspace,
  given: Addition,
  asRepository: boolean,
  areLoose: boolean,
): Promise<Action | undefined> {
  const survey = await surveyOf(from.files);
  const shown = targetOf(survey, from.settings);
  const alone = await byThemselves(given, areLoose);
  const opened = (names: string[]) => `Opened ${summary(names)}.`;
  if (from.example || from.files.size === 0) {
    const action = await adding(from, { ...alone, say: opened });
    return action && { ...action, to: { ...action.to, untouched: !from.pinned } };
  }

  const beside = { ...given, files: await rooted(given.files, from.files) };
  const names = namesOf(given.files);
  const hasFolders = names.some((name) => name.includes("/"));
  if (asRepository || !(hasFolders || names.some(isPacked))) return adding(from, beside);

  // Another version of a chart is no use without the values of the last. An archive can lie beside that.
  const [only, second] = hasFolders ? (await surveyOf(new Map(alone.files))).targets : [];
  const isChartAlone = only && !second && namesOf(alone.files).every((name) => isWithin(name, only.name));
  const older = isChartAlone ? versionsIn(survey.targets, [only], shown)?.older : undefined;
  const next =
    (from.pinned || older) &&
    shown &&
    (await nextVersion({ ...from, settings: withOrderKept(survey, from.settings) }, shown, given, older));
  if (next) return next;

  // A folder is never mixed with another version of itself.
  const clashes = beside.files.some(([name]) => name.includes("/") && from.files.has(name));
  // Nearly every repository lacks some chart, which is no reason to mix it with the next one.
  const isNext = from.settings.repository && alone.settings?.repository;
  const isComplete = names.length > 1 && shown && (isNext || !lacksSomething(analysis.value?.report));
  if (!clashes && !isComplete) return adding(from, beside);
  const action = await adding(newWorkspace(), {
    ...alone,
    say: (names) => `Opened ${summary(names)} as a new workspace.`,
  });
  const instead = {
    label: clashes ? "Replace in the last one instead" : "Add to the last one instead",
    run: () => add({ ...beside, replaces: clashes }),
  };
  return action && { ...action, to: { ...action.to, untouched: true }, instead };
}

/** Puts files in the place of their older version, in a workspace that takes the pin along. The old one stays saved. */
async function nextVersion(
  from: Workspace,
  shown: Target,
  given: Addition,
  older?: Target,
): Promise<Action | undefined> {
  const parts = await succession(from.files, shown, given.files);
  const { pinned, settings } = from;
  if (!parts || (older && !pinned && [...parts.kept.keys()].some((name) => isWithin(name, older.name))))
    return undefined;
  const comparison = pinned ? "Diff compares it with the pin, and " : "";
  return adding(newWorkspace({ pinned, settings, files: parts.kept }), {
    ...given,
    files: parts.brought,
    say: (names) => `Opened ${summary(names)} as the next version. ${comparison}Open has the last one.`,
  });
}

async function succession(
  old: Files,
  shown: Target,
  given: Entries,
): Promise<{ kept: Files; brought: Entries } | undefined> {
  const names = namesOf(given);
  const top = names[0]?.split("/")[0] ?? "";
  const isOne = names.every((name) => isWithin(name, top));
  const inPlaceOf = (folder: string) => ({
    kept: without(old, folder),
    brought: given.map(([name, content]): Entries[number] => [folder + name.slice(top.length), content]),
  });
  const namesakes = new Set(
    [...old.keys()].flatMap((name) => {
      const at = `/${name}`.indexOf(`/${top}/`);
      return at < 0 ? [] : [name.slice(0, at + top.length)];
    }),
  );
  const [namesake] = namesakes;
  if (isOne && namesake && namesakes.size === 1) return inPlaceOf(namesake);

  // An archive that a chart or an Application depends on has a place of its own.
  const { moves } = await surveyOf(new Map([...old, ...given]));
  if (names.some((name) => isPacked(name) && moves[name])) return undefined;
  const brought = await rooted(given);
  const { targets } = await surveyOf(new Map(brought));
  const [only, second] = targets;
  if (!only) return undefined;
  const isChartAlone = only.kind === "chart" && !second && brought.every(([name]) => isWithin(name, only.name));
  if (!isChartAlone) return { kept: new Map(), brought };
  const charts = (await surveyOf(old)).targets.filter(({ kind }) => kind === "chart");
  const older = shown.kind === "chart" ? shown : charts.length === 1 ? charts[0] : undefined;
  if (!older) return undefined;
  // An Application names the folder of its chart, so that must stay.
  return older === shown || !isOne || isPacked(top)
    ? { kept: without(old, older.name), brought }
    : inPlaceOf(older.name);
}
