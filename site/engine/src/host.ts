// What differs between Node and a browser. Node's modules are not imported, so that bundlers have nothing to resolve.
import { EngineError, messageOf } from "./error.js";
import type { Answer, Order } from "./protocol.js";

/** The wasm builds. The second is the whole engine, and is loaded only when a call needs what the first leaves out. */
export type Build = "engine" | "kustomize";

export interface Progress {
  build: Build;
  /** Bytes so far, after any decompression. */
  loaded: number;
  /** Absent where the server compresses the file, or does not say. */
  total?: number;
}

export interface Options {
  /**
   * In Node, a folder whose files are read when they are needed, beneath those that are written. Writing `null` then
   * shows a file as it is on disk, and has the folder read again.
   */
  folder?: string;
  /** With `folder`, the command's cache, in which to look for the charts that the folder lacks. */
  cache?: string;
  /** With `folder`, is told the paths that a call was the first to look at, also those where there is nothing. */
  onRead?: (paths: string[]) => void;
  /** Gives the place or the bytes of a wasm build, where it is not beside this module. It may be gzipped. */
  wasm?: (build: Build) => URL | string | BufferSource | Promise<URL | string | BufferSource>;
  /** Starts `worker.js`, where a browser cannot load it from beside this module. */
  worker?: () => Worker | Promise<Worker>;
  /** Where the second build cannot be loaded, as when offline, has a check list what needs it as unchecked, and not reject. */
  optionalKustomize?: boolean;
  /** Is told how a download goes. */
  onProgress?: (progress: Progress) => void;
}

export interface Thread {
  send(order: Order): void;
  /** Says whether the thread keeps a Node process alive. */
  hold(busy: boolean): void;
  end(): unknown;
}

const builtin = globalThis.process?.getBuiltinModule;

function placeOf(build: Build): URL {
  // Bundlers find the files by these very expressions.
  return build === "engine" ? new URL("./engine.wasm", import.meta.url) : new URL("./kustomize.wasm", import.meta.url);
}

export async function compile(build: Build, options: Options): Promise<WebAssembly.Module> {
  try {
    const place = (await options.wasm?.(build)) ?? placeOf(build);
    if (typeof place !== "string" && !(place instanceof URL)) return await compileBytes(place);
    if (builtin && !/^https?:/.test(String(place))) {
      return await compileBytes(await builtin("node:fs/promises").readFile(place));
    }
    const response = await fetch(place);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    // A broken download fails the compilation too, which is where it is reported.
    if (options.onProgress) watch(response.clone(), build, options.onProgress).catch(() => {});
    return response.headers.get("Content-Type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await compileBytes(await response.arrayBuffer());
  } catch (reason) {
    const what = build === "engine" ? "The engine" : "The rest of the engine";
    throw new EngineError("load", `${what} could not be loaded: ${messageOf(reason)}`);
  }
}

async function compileBytes(bytes: BufferSource): Promise<WebAssembly.Module> {
  const [first] = ArrayBuffer.isView(bytes) ? new Uint8Array(bytes.buffer, bytes.byteOffset) : new Uint8Array(bytes);
  const isGzip = first === 0x1f;
  const unpacked = isGzip && new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(unpacked ? await unpacked.arrayBuffer() : bytes);
}

async function watch(response: Response, build: Build, report: (progress: Progress) => void) {
  const { headers, body } = response;
  const total = (!headers.has("Content-Encoding") && Number(headers.get("Content-Length"))) || undefined;
  const reader = body?.getReader();
  let [loaded, reportedAt] = [0, performance.now()];
  for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    loaded += chunk.value.length;
    // Drawing each chunk would slow a quick download down.
    if (performance.now() - reportedAt < 200) continue;
    reportedAt = performance.now();
    report({ build, loaded, total });
  }
  report({ build, loaded, total });
}

export async function spawn(options: Options, receive: (answer: Answer) => void): Promise<Thread> {
  const crash = (message: string) => receive({ error: { code: "crashed", message } });
  if (builtin && !options.worker) {
    const threads = builtin("node:worker_threads");
    const script = "./worker.js";
    // The parent's flags are not passed on: a worker refuses some, such as --input-type.
    const worker = new threads.Worker(new URL(script, import.meta.url), { execArgv: [] });
    worker.on("message", receive).on("error", (reason) => crash(messageOf(reason)));
    return {
      send: (order) => worker.postMessage(order),
      hold: (busy) => (busy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    };
  }
  const worker = (await options.worker?.()) ?? new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event) => receive(event.data);
  worker.onerror = (event) => crash(event.message ?? "the worker's script did not load");
  return { send: (order) => worker.postMessage(order), hold: () => {}, end: () => worker.terminate() };
}
