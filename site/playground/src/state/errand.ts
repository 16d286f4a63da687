// Long work that the person asks for. It has an engine of its own, so that no check waits for it, and its result holds
// only for the files and settings that it was worked out on.
import { batch, computed, effect, signal } from "@preact/signals";
import { type Engine, EngineError } from "leadline";
import type { Workspace } from "../formats/saved";
import { download, halt, lazyEngine, mirror } from "./engine";
import { workspace, workspaceId } from "./workspace";

export type Course =
  { is: "running"; done?: number; total?: number } | { is: "done" | "stopped" } | { is: "failed"; message: string };

export interface Outcome<T> {
  of: Workspace;
  value: T;
}

/** Undo leads back to the states of earlier results. */
const mostKept = 5;

/** Which Target or deployment is shown changes no result. */
export function isSameInput(a: Workspace, b: Workspace): boolean {
  return (
    a.files === b.files && a.settings.flags === b.settings.flags && a.settings.valueFiles === b.settings.valueFiles
  );
}

export class Errand<T> {
  readonly #engine = lazyEngine();
  readonly #outcomes = signal<Outcome<T>[]>([]);
  #job: object | undefined;
  /** It is unset until the first run in a workspace. */
  readonly course = signal<Course | undefined>(undefined);
  /** The result for the present state, if there is one. */
  readonly current = computed(() => this.#outcomes.value.findLast(({ of }) => isSameInput(of, workspace.value)));
  /** That, or else the last. */
  readonly shown = computed(() => this.current.value ?? this.#outcomes.value.at(-1));

  constructor() {
    effect(() => {
      void workspaceId.value;
      return () => this.forget();
    });
  }

  /** The engine has the present files when `work` begins, which may give its result another state to hold for. */
  async run(work: (core: Engine, of: Workspace, tell: (done: number, total: number) => void) => Promise<Outcome<T>>) {
    this.stop();
    const [job, of] = [{}, workspace.value];
    this.#job = job;
    this.course.value = { is: "running" };
    const tell = (done: number, total: number) => {
      if (this.#job === job) this.course.value = { is: "running", done, total };
    };
    let [outcomes, course]: [Outcome<T>[], Course] = [[], { is: "done" }];
    try {
      const core = await this.#engine();
      await mirror(core, of.files);
      if (this.#job === job) outcomes = [await work(core, of, tell)];
    } catch (reason) {
      const isStopped = reason instanceof EngineError && reason.code === "stopped";
      course = isStopped ? { is: "stopped" } : { is: "failed", message: (reason as Error).message };
    }
    if (this.#job !== job) return;
    // Its memory is let go, as the next run may be far off.
    batch(() => {
      this.stop();
      this.#outcomes.value = [...this.#outcomes.value, ...outcomes].slice(-mostKept);
      this.course.value = course;
    });
  }

  stop() {
    if (!this.#job) return;
    this.#job = undefined;
    halt(this.#engine);
    download.value = undefined;
    this.course.value = { is: "stopped" };
  }

  forget() {
    this.stop();
    this.course.value = undefined;
    this.#outcomes.value = [];
  }
}
