import { computed, signal } from "@preact/signals";
import { createEngine, type Engine, type Survey } from "leadline";
import type { Files } from "../formats/work";

/** The download that the check waits for, and how much of it is done, from 0 to 1. */
export const download = signal<{ what: string; done: number } | undefined>(undefined);
/** What to say in place of the work that waits for a download. */
export const loading = computed(() =>
  download.value && download.value.done < 1 ? `Loading ${download.value.what}…` : undefined,
);

/** An engine that starts when it is first asked for. After a failed start, the next call tries again. */
export function lazyEngine(): () => Promise<Engine> {
  let starting: Promise<Engine> | undefined;
  return () => {
    starting ??= createEngine({
      optionalKustomize: true,
      onProgress({ build, loaded, total }) {
        const what = build === "engine" ? "the engine" : "the rest of the engine";
        download.value = { what, done: loaded / (total ?? WASM_SIZES[build]) };
      },
    }).catch((reason) => {
      starting = undefined;
      throw reason;
    });
    return starting;
  };
}

export const engine = lazyEngine();
/** Checks whole repositories, so that a keystroke or a click never waits for that. */
export const wholeEngine = lazyEngine();
/** Proves a repository's fixes, each on all that uses its file, which takes longer still. */
export const proofEngine = lazyEngine();

/** Ends an engine's calls, and lets go of its memory. One that could not start has none. */
export function halt(which: () => Promise<Engine>) {
  which().then(
    (core) => core.stop(),
    () => {},
  );
}

const writtenTo = new WeakMap<Engine, Map<string, Files>>();

/** Makes a folder of the engine hold these files, by sending what changed. */
export function mirror(to: Engine, files: Files, prefix = ""): Promise<void> {
  const written = writtenTo.get(to) ?? new Map<string, Files>();
  writtenTo.set(to, written);
  const old = written.get(prefix) ?? new Map();
  if (old === files) return Promise.resolve();
  written.set(prefix, files);
  const changes = [
    ...[...old.keys()].filter((name) => !files.has(name)).map((name) => [name, null] as const),
    ...[...files].filter(([name, content]) => old.get(name) !== content),
  ];
  return to.write(Object.fromEntries(changes.map(([name, content]) => [prefix + name, content])));
}

/** Makes one call about these files. The engine keeps to the order of calls, so no other files can come in between. */
export async function ask<T>(files: Files, call: (core: Engine) => Promise<T>, which = engine): Promise<T> {
  const core = await which();
  const [, answer] = await Promise.all([mirror(core, files), call(core)]);
  return answer;
}

const surveys = new WeakMap<Files, Survey>();

export async function surveyOf(files: Files): Promise<Survey> {
  const survey = surveys.get(files) ?? (await ask(files, (core) => core.survey()));
  surveys.set(files, survey);
  return survey;
}
