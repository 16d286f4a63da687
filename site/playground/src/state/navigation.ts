// Which files are open, and which lines are lit.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { Explanation, Finding, Location, Output, Range, Value } from "leadline";
import { type Analysis, analysis, isBusy, survey } from "./analysis";
import { arrived } from "./arrivals";
import { since } from "./base";
import { configure } from "./edits";
import { ask } from "./engine";
import { tell } from "./notice";
import { offer } from "./upgrade";
import { files, isWithin, settings, showPanes, workspace, workspaceId } from "./workspace";

export type Tab = "output" | "values" | "parameters" | "diff" | "branches" | "upgrade";
/** On a narrow screen, one of these fills it. */
export type Screen = "deployments" | "files" | "edit" | "output" | "findings";

export interface Spotlight {
  /** Lines of files, and lines of the output. */
  written: Range[];
  rendered: Location[];
  /** Set after a click on the output. */
  explanation?: Explanation;
  /** Set after a click on a written line. */
  used?: Range;
  /** Set where the rendered lines are in another output than the Target's. */
  elsewhere?: Output[];
  /** The written line to put the cursor on. */
  focus?: Range;
}

const dark: Spotlight = { written: [], rendered: [] };

export const spotlight = signal(dark);
export const tab = signal<Tab>("output");
export const screen = signal<Screen>("edit");

export function exists(name: string): boolean {
  return files.value.has(name.split("!/")[0] ?? "");
}

function isValues(name: string): boolean {
  return survey.value?.kinds[name] === "values" || name.endsWith("/values.yaml");
}

/** Templates open in the upper editor and values in the lower, so that both ends of a trace can be seen at once. */
export function open(name: string) {
  const [upper, lower] = workspace.value.panes;
  if (name !== upper && name !== lower) showPanes(isValues(name) ? [upper, name] : [name, lower]);
}

export function close(name: string) {
  const [upper, lower] = workspace.value.panes.map((open) => (open === name ? undefined : open));
  showPanes([upper, lower]);
}

export function canReveal(at: Location): boolean {
  return !!at.rendered || exists(at.file);
}

/** A rendered place counts in the Target's output, unless it is a part of a finding. */
export function reveal(at: Location, finding?: Finding) {
  if (!canReveal(at)) return;
  batch(() => {
    if (at.rendered) tab.value = "output";
    else open(at.file);
    screen.value = at.rendered ? "output" : "edit";
    if (at.rendered && finding) void revealRendered(at, finding);
    else spotlight.value = at.rendered ? { ...dark, rendered: [at] } : { ...spotlight.value, written: [at], focus: at };
  });
}

/** Two Applications of one chart have outputs of the same names, so only the text tells whose is shown. */
function revealRendered(at: Location, { fingerprint, deployments = [] }: Finding) {
  return illuminate(async ({ files, settings, base, requests, rendering }) => {
    const { checked } = requests;
    // One of its deployments is enough, and much quicker than a whole repository.
    const deployment = checked.deployment ?? (settings.repository ? deployments[0] : undefined);
    const all = await ask(files, (core) => core.outputs(since(core, base, { ...checked, deployment }), fingerprint));
    const own = all.filter(({ source }) => source === at.file).slice(0, 1);
    const isShown = rendering.outputs.some(({ source, text }) => source === at.file && text === own[0]?.text);
    return { ...dark, rendered: [at], elsewhere: isShown ? undefined : own };
  });
}

export function leaveSpotlight() {
  spotlight.value = dark;
}

let question = 0;

/** Lights what the engine answers, unless there has been another click or an edit since. */
async function illuminate(find: (of: Analysis) => Promise<Spotlight>): Promise<Spotlight | undefined> {
  const [mine, of] = [++question, analysis.value];
  // A line that cannot be traced lights nothing. Why the engine failed is for the check to say.
  const answer = of && (await find(of).catch(() => dark));
  if (!answer || mine !== question) return undefined;
  spotlight.value = answer;
  return answer;
}

/** From a rendered line back to the template and values lines behind it. */
export async function trace(source: string, line: number) {
  const lit = await illuminate(async ({ files, requests }) => {
    const explanation = await ask(files, (core) => core.trace(requests.shown, source, line));
    const written = [...explanation.templates.toReversed(), ...explanation.values].filter((at) => !at.rendered);
    return { written, rendered: [explanation.output], explanation };
  });
  const isThere = (at: Location) => !at.rendered && exists(at.file);
  const template = lit?.explanation?.templates.findLast(isThere)?.file;
  const [upper, lower] = workspace.value.panes;
  const setters = lit?.explanation?.values.filter(isThere).map(({ file }) => file) ?? [];
  const value = setters.find((file) => file === lower) ?? setters[0];
  const top = template ?? (upper === value ? undefined : upper);
  if (template || value) showPanes([top, [value, lower].find((name) => name && name !== top)]);
}

function usedIn(rendered: Location[], used: Range): Spotlight {
  return rendered.length > 0 ? { rendered, written: [used], used } : dark;
}

/** From a line of values, or of a template, to the rendered lines that it goes into or switches on. */
export async function showUses(file: string, line: number) {
  await illuminate(async ({ files, requests }) => {
    const rendered = await ask(files, (core) => core.uses(requests.shown, file, line));
    return usedIn(rendered, { file, line, column: 1, endLine: line, endColumn: 1 });
  });
}

/** The same from one of the merged values, which may stand in no file. */
export async function followValue(origin: Range, value: Value) {
  if (exists(origin.file)) open(origin.file);
  const lit = await illuminate(async ({ files, requests }) =>
    usedIn(await ask(files, (core) => core.usesOf(requests.shown, value)), origin),
  );
  if (lit?.used) tab.value = "output";
  else if (lit) tell({ text: `As it is set now, \`${value.path}\` prints no line and switches none on.` });
}

/** The deployment whose files are to open once it is checked. */
let awaited: string | undefined;

/** Turns to one deployment of a repository, or with none to all of it. */
export function pickDeployment(id?: string) {
  awaited = id;
  // A look at one after another is one step to undo.
  configure("the deployment", { deployment: id }, true);
}

/** Opens what has just arrived or been picked. Beside it goes what the first finding is about, or else the heart of the target. */
function present(names: string[]) {
  const { kinds = {}, targets = [] } = survey.value ?? {};
  const { report, requests, shown, isPicked } = analysis.value ?? {};
  const [finding] = report?.findings ?? [];
  const places = (finding ? [finding.cause, ...finding.trail] : []).filter(canReveal);
  const blamed = places.filter((at) => !at.rendered);
  const target = requests?.shown.targets?.[0] ?? targets[0]?.name ?? ".";
  const parts = shown?.files ?? [target];
  const isInside = (name: string) => parts.some((part) => isWithin(name, part)) && !name.includes("/charts/");
  const inTarget = Object.keys(kinds).filter(isInside);
  const texts = (all: string[]) => all.filter((name) => name.includes("!/") || !/\.(tgz|gz)$/.test(name));
  const candidates = texts([
    ...(names.length === 1 ? names : []),
    ...[...blamed.slice(0, 1), ...blamed.toReversed()].map(({ file }) => file),
    ...(requests?.shown.valueFiles?.toReversed() ?? []),
    ...(shown ? [...parts.filter(isValues).toReversed(), ...parts] : []),
    ...(isPicked ? [] : workspace.value.panes.filter((name) => name !== undefined)),
    ...inTarget.filter(
      (name) => kinds[name] === "kustomization" || (kinds[name] === "template" && name.endsWith(".yaml")),
    ),
    ...inTarget,
    ...(requests ? [] : names),
  ]).filter(exists);
  showPanes([candidates.find((name) => !isValues(name)), candidates.find(isValues)]);
  const isShown = ({ rendered, file, line, excerpt = "" }: Location) => {
    const output = rendered ? analysis.value?.rendering.outputs.find(({ source }) => source === file) : undefined;
    return output?.text.split("\n")[line - 1] === excerpt.split("\n")[0];
  };
  spotlight.value = { written: blamed, rendered: places.filter(isShown) };
  if (names.length > 0 && tab.value === "upgrade" && offer.value) screen.value = "output";
  else if (names.length > 1 && (finding || shown)) screen.value = finding ? "findings" : "deployments";
  if (candidates.length === 0) void openDefaults(parts[0] ?? target);
}

/** A packed chart that came alone is best known by its values.yaml. */
async function openDefaults(archive: string) {
  const members = await ask(files.value, (core) => core.members(archive)).catch(() => []);
  const defaults = members.find((name) => /^!\/[^/]+\/values\.yaml$/.test(name.slice(archive.length)));
  if (defaults && exists(defaults) && !workspace.value.panes.some(Boolean)) showPanes([defaults]);
}

export function followChanges() {
  effect(() => {
    void [files.value, settings.value];
    question++;
    spotlight.value = dark;
  });
  effect(() => {
    const of = analysis.value;
    if (!awaited || of?.settings.deployment !== awaited) return;
    awaited = undefined;
    untracked(() => present([]));
  });
  // A link says nothing of which files to show.
  effect(() => {
    void workspaceId.value;
    const { panes, files } = workspace.peek();
    if (!panes.some(Boolean) && arrived.peek()?.among !== files)
      arrived.value = { names: [...files.keys()], among: files };
  });
  effect(() => {
    const { names, among } = arrived.value ?? {};
    if (!names || isBusy.value) return;
    // It is over if the person has moved on, and not yet due if the check of these files is still to start.
    if (among === files.peek() && analysis.value && analysis.value.files !== among) return;
    arrived.value = undefined;
    if (among === files.peek()) untracked(() => present(names));
  });
}
