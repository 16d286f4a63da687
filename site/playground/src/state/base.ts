// The pinned state stands for what the cluster holds: Diff compares with it, and a check takes the files for its update.
import { isSameContent } from "@leadline/ui/text";
import { computed } from "@preact/signals";
import type { CheckRequest, Difference, Engine, Request, Survey } from "leadline";
import type { Files, Work } from "../formats/work";
import type { Analysis } from "./analysis";
import { ask, engine, mirror } from "./engine";
import { type Requests, requestsOf } from "./request";
import { files, pinned, settings } from "./workspace";

/** In the same engine, so that random values are the same on both sides, but where no generator or chart finds them. */
export const pinnedRoot = "../pinned";

/** A pinned state, and how it was deployed. */
export interface Base {
  of: Work;
  request: Request;
}

/** A state to check. */
export interface Subject extends Work {
  id: string;
  base?: Base;
}

function isSameFiles(a: Files, b: Files): boolean {
  return a === b || (a.size === b.size && [...a].every(([name, content]) => isSameContent(content, b.get(name))));
}

/** The pinned state, while it differs from the present one. Only then is there an update, which doubles the work. */
export const outdatedPin = computed(() => {
  const before = pinned.value;
  if (!before) return undefined;
  const [old, now] = [before.settings, settings.value].map(({ flags, valueFiles }) =>
    JSON.stringify([flags, valueFiles]),
  );
  return old === now && isSameFiles(before.files, files.value) ? undefined : before;
});

const surveys = new WeakMap<Files, Survey>();

/** Gives nothing if the pinned state has nothing to render. */
export async function baseOf(
  of: Work,
  { repository }: Work["settings"],
  { shown }: Requests,
): Promise<Base | undefined> {
  const core = await engine();
  await mirror(core, of.files, `${pinnedRoot}/`);
  const survey = surveys.get(of.files) ?? (await core.survey({ root: pinnedRoot }));
  surveys.set(of.files, survey);
  // Choosing another Target changes nothing that is deployed.
  const target = survey.targets.find(({ name }) => name === shown.targets?.[0])?.name ?? of.settings.target;
  const request = requestsOf(survey, { ...of.settings, repository, target })?.checked;
  return request && { of, request: { ...request, root: pinnedRoot } };
}

function requestOf(core: Engine, base: Base, { deployment }: Request): Request {
  void mirror(core, base.of.files, `${pinnedRoot}/`);
  return { ...base.request, deployment };
}

/** Gives a request its base, if there is one. The engine is sent the base's files, so make the call at once. */
export function since(core: Engine, base: Base | undefined, request: Request): CheckRequest {
  return base ? { ...request, base: { request: requestOf(core, base, request), keepOld: true } } : request;
}

export async function difference(before: Work, now: Analysis): Promise<Difference> {
  const base = await baseOf(before, now.settings, now.requests);
  if (!base) throw new Error("The pinned state has nothing to render. Pin again.");
  const after = now.requests.checked;
  return ask(now.files, (core) => core.diff(requestOf(core, base, after), { ...after, base: {} }));
}
