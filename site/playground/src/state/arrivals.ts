// Files that are pasted or dropped come with no folders and no word on what to check. The engine surveys them first, so
// that one action adds them, puts them in their places and turns the settings to them.
import { isLacking } from "@leadline/ui/Findings";
import { counted } from "@leadline/ui/Prose";
import { type Content, isSameContent } from "@leadline/ui/text";
import { signal } from "@preact/signals";
import type { Report, Survey, Target } from "leadline";
import type { Workspace } from "../formats/saved";
import type { Files, Settings } from "../formats/work";
import { analysis } from "./analysis";
import { surveyOf } from "./engine";
import { type Action, actLater } from "./history";
import { tell } from "./notice";
import { targetOf, valueFilesOf } from "./request";
import { restored } from "./session";
import { offering } from "./upgrade";
import { changed, freeName, isWithin, newWorkspace, withMoves } from "./workspace";

export interface Addition {
  /** A name may be taken, or stand twice. Both files are then kept, unless they are the same or the old one is empty. */
  files: [name: string, content: Content][];
  /** Its flags are laid over the present ones. */
  settings?: Partial<Settings>;
  /** Has values files apply in the order of `files`, and not in that of their names. */
  inOrder?: boolean;
  /** Has files take the place of those with the same names. Only the person may ask for that. */
  replaces?: boolean;
  /** The news. The names that the files ended up with are in the order of `files`. */
  say?(names: string[]): string;
}

/** The files that have just come, until the editors have been turned to them. */
export const arrived = signal<{ names: string[]; among: Files } | undefined>(undefined);

/** The texts that the engine made up, such as a Chart.yaml around a template, which give way to the person's own. */
export const standIns = new Set<Content | undefined>([""]);

export function summary(names: string[]): string {
  return names.length > 2 ? counted(names.length, "file") : names.map((name) => `\`${name}\``).join(" and ");
}

export function lacksSomething(report: Report | undefined): boolean {
  return [...(report?.findings ?? []), ...(report?.unchecked ?? [])].some(isLacking);
}

/** Adds files and settings to the workspace, as one action. */
export function add(addition: Addition): Promise<void> {
  return actLater("Nothing was added.", async (from) => offering(from, await adding(from, addition)));
}

/** Works out the action of `add`, for a caller that is in `actLater` already. */
export async function adding(from: Workspace, addition: Addition): Promise<Action | undefined> {
  await restored;
  // An example that nobody has touched makes way for the person's own files. Flags that they have set stay.
  const onto =
    from.example && addition.files.length > 0 ? newWorkspace({ settings: { flags: from.settings.flags } }) : from;
  const { to, names, twins, order } = await settle(onto, addition);
  const isKnown = names.every((name) => isSameContent(from.files.get(name), to.files.get(name)));
  if (isKnown && !addition.settings && onto === from) {
    tell({ text: `The workspace has ${summary(names)} already.` });
    return undefined;
  }
  const news = [
    addition.say?.(names) ??
      `${addition.replaces ? "Replaced" : "Added"} ${summary(addition.files.map(([name]) => name))}.`,
    twins.length === 1 && `A name was taken, so both are kept: the new one is ${summary(twins)}.`,
    twins.length > 1 && `Both versions are kept where a name was taken: the new ones are ${summary(twins)}.`,
    order.length > 1 && order.length < 6 && `Values apply in this order: \`${order.join("`, `")}\`.`,
  ];
  const hasRival = twins.length > 0 && onto.files.size > 0;
  return {
    what: names.length > 0 ? `adding ${summary(names)}` : "the pasted settings",
    to,
    say: news.filter(Boolean).join(" "),
    instead: hasRival ? { label: "Replace instead", run: () => add({ ...addition, replaces: true }) } : undefined,
    after() {
      if (names.length > 0) arrived.value = { names, among: to.files };
    },
  };
}

interface Settled {
  to: Workspace;
  names: string[];
  /** The names that were made up since the wanted ones were taken. */
  twins: string[];
  /** The values files that apply, if any of them is new. */
  order: string[];
}

async function settle(onto: Workspace, { files, settings, inOrder, replaces }: Addition): Promise<Settled> {
  const before = await surveyOf(onto.files);
  const placed = new Map(onto.files);
  const claimed = new Set<string>();
  const renamed = new Set<string>();
  function place(wanted: string, content: Content): string {
    const givesWay = (name: string) => !claimed.has(name) && (replaces || standIns.has(placed.get(name)));
    const name = freeName(
      wanted,
      (name) => placed.has(name) && !isSameContent(placed.get(name), content) && !givesWay(name),
    );
    if (name !== wanted && !placed.has(name)) renamed.add(name);
    claimed.add(name);
    placed.set(name, content);
    return name;
  }
  const loose = files.map(([name, content]) => place(name, content));

  let to = changed(files.length > 0 ? { files: new Map(placed) } : {}, onto);
  const { moves, additions } = await surveyOf(to.files);
  const moved = new Map(Object.entries(moves).map(([from, wanted]) => [from, place(wanted, placed.get(from) ?? "")]));
  if (moved.size > 0 && files.length > 0) {
    to = withMoves(to, [...moved]);
    to = { ...to, files: new Map([...Object.entries(additions), ...to.files]) };
    for (const text of Object.values(additions)) standIns.add(text);
  }
  const names = loose.map((name) => moved.get(name) ?? name);
  const twins = names.filter((name, at) => renamed.has(name) || renamed.has(loose[at] ?? ""));

  const after = await surveyOf(to.files);
  const old = targetOf(before, onto.settings);
  const chosen = { ...to.settings, target: chooseTarget(after, names, old) ?? to.settings.target, ...settings };
  chosen.flags = { ...to.settings.flags, ...settings?.flags };
  const target = chosen.repository ? undefined : targetOf(after, chosen);
  const fresh = target?.valueFiles.filter((name) => names.includes(name) && !onto.files.has(name)) ?? [];
  if (target && fresh.length > 0 && !settings?.valueFiles) {
    // What comes later wins.
    const earlier = (old ? valueFilesOf(old, onto.settings) : []).map(({ name }) => name);
    const sequence = [...earlier, ...(inOrder ? names.filter((name) => fresh.includes(name)) : fresh)];
    chosen.valueFiles = valueFilesOf(target, chosen).toSorted(
      (a, b) => sequence.indexOf(a.name) - sequence.indexOf(b.name),
    );
  }
  const order = fresh.length > 0 ? (chosen.valueFiles ?? []).flatMap(({ name, on }) => (on ? [name] : [])) : [];
  return { to: { ...to, settings: chosen }, names, twins, order };
}

/** What has just come is what the person wants to see, unless it is a part that the old target was waiting for. */
function chooseTarget(survey: Survey, names: string[], old?: Target): string | undefined {
  const brought = survey.targets.find((target) => names.some((name) => isWithin(name, target.name)));
  const isPart =
    lacksSomething(analysis.value?.report) || (brought?.kind === "manifests" && old?.kind === "kustomization");
  return !old || !brought || (isPart && !brought.kind.startsWith("application")) ? undefined : brought.name;
}
