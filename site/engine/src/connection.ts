import { EngineError } from "./error.js";
import { type Build, compile, type Options, spawn, type Thread } from "./host.js";
import type { Answer, Order, Task, Writes } from "./protocol.js";

/** Is told how many of a check's targets are done, or under `allBranches` how many branches are reached. */
export type OnProgress = (done: number, total: number) => void;

/**
 * Keeps a worker supplied with the files, and gives it one task at a time. The files are kept here too, so a worker
 * that was stopped, that crashed or that has only the first build is simply replaced.
 */
export class Connection {
  readonly #options: Options;
  readonly #files: Writes = new Map();
  readonly #modules = new Map<Build, Promise<WebAssembly.Module>>();
  #build: Build;
  #unsent: Writes = new Map();
  #thread: Thread | undefined;
  #receive: (answer: Answer) => void = () => {};
  #onProgress: OnProgress | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Ends the tasks that were asked for since the last stop. */
  #epoch = new AbortController();
  #closed = false;

  constructor(options: Options) {
    this.#options = options;
    // In a folder, a kustomization turns up only in the middle of a call.
    this.#build = options.folder ? "kustomize" : "engine";
  }

  start(): Promise<void> {
    return this.#enqueue((signal) => this.#ensureThread(signal));
  }

  /** Takes its turn among the tasks, so that a task sees the files as they were when it was asked for. */
  write(writes: Writes): Promise<void> {
    return this.#enqueue(async () => {
      for (const [name, content] of writes) {
        this.#unsent.set(name, content);
        if (content === null) this.#files.delete(name);
        else this.#files.set(name, content);
      }
    });
  }

  run(task: Task, onProgress?: OnProgress): Promise<unknown> {
    return this.#enqueue(async (signal) => {
      this.#onProgress = onProgress;
      let answer = await this.#perform(task, signal);
      if (answer.error?.code === "kustomize") answer = await this.#performInFull(task, signal);
      if (!answer.error) return answer.result;
      const { code, message } = answer.error;
      if (code !== "crashed" && code !== "kustomize") throw new EngineError(code, message);
      throw new EngineError("internal", `The engine could not finish: ${message}`);
    });
  }

  stop(reason = new EngineError("stopped", "The engine was stopped.")): unknown {
    this.#epoch.abort(reason);
    this.#epoch = new AbortController();
    return this.#endThread();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.stop(closed());
    await this.#queue;
    this.#files.clear();
    this.#unsent.clear();
  }

  #enqueue<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#closed) return Promise.reject(closed());
    const { signal } = this.#epoch;
    const done = this.#queue.then(() => work(signal));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Turns to the second build. A failed download leaves the engine as it was. */
  async #performInFull(task: Task, signal: AbortSignal): Promise<Answer> {
    try {
      await unless(signal, this.#module("kustomize"));
    } catch (reason) {
      if (signal.aborted || !this.#options.optionalKustomize || task.type !== "call") throw reason;
      const input = JSON.stringify({ ...JSON.parse(task.input), withoutKustomize: true });
      const answer = await this.#perform({ ...task, input }, signal);
      // Of some calls, such as a diff, the first build can do no part.
      if (answer.error?.code === "kustomize") throw reason;
      return answer;
    }
    this.#build = "kustomize";
    this.#endThread();
    return this.#perform(task, signal);
  }

  async #perform(task: Task, signal: AbortSignal): Promise<Answer> {
    await this.#ensureThread(signal);
    const writes = this.#unsent;
    this.#unsent = new Map();
    return this.#exchange({ ...task, writes }, signal);
  }

  async #ensureThread(signal: AbortSignal) {
    signal.throwIfAborted();
    if (this.#thread) return;
    // The worker's script loads while the wasm does.
    const module = this.#module(this.#build);
    const thread: Thread = await spawn(this.#options, (answer) => {
      if (this.#thread !== thread) return;
      if (answer.progress) return this.#onProgress?.(...answer.progress);
      if (answer.error?.code === "crashed") this.#endThread();
      this.#receive(answer);
      if (answer.read?.length) this.#options.onRead?.(answer.read);
    });
    this.#thread = thread;
    this.#unsent = new Map(this.#files);
    try {
      const { folder, cache } = this.#options;
      const start: Order = { type: "start", module: await unless(signal, module), folder, cache };
      const { error } = await this.#exchange(start, signal);
      if (error) throw new EngineError("load", `The engine could not be started: ${error.message}`);
    } catch (reason) {
      this.#endThread();
      throw reason;
    }
  }

  async #exchange(order: Order, signal: AbortSignal): Promise<Answer> {
    signal.throwIfAborted();
    const thread = this.#thread;
    if (!thread) return { error: { code: "crashed", message: "the worker ended" } };
    const answered = new Promise<Answer>((resolve) => {
      this.#receive = resolve;
    });
    thread.hold(true);
    thread.send(order);
    return unless(signal, answered).finally(() => thread.hold(false));
  }

  #module(build: Build): Promise<WebAssembly.Module> {
    let module = this.#modules.get(build);
    if (!module) {
      module = compile(build, this.#options);
      this.#modules.set(build, module);
      module.catch(() => this.#modules.delete(build));
    }
    return module;
  }

  #endThread(): unknown {
    const thread = this.#thread;
    this.#thread = undefined;
    return thread?.end();
  }
}

function closed(): EngineError {
  return new EngineError("closed", "The engine is closed.");
}

/** Settles as the promise does, unless the signal comes first. */
function unless<T>(signal: AbortSignal, promise: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
