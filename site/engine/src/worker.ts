// Hosts the wasm, in a Web Worker or one of Node's worker threads.
import "./wasm_exec.js";
import { diskAt } from "./disk.js";
import { messageOf } from "./error.js";
import { newRSAKey } from "./keys.js";
import type { Answer, Order } from "./protocol.js";

/** What wasm/engine/main.go hands over. */
interface Core {
  write(name: string, content: Uint8Array | null): void;
  /** Gives `undefined` if the Go program died in it. */
  read(name: string): Uint8Array | string | undefined;
  call(method: string, input: string, done: (reply: string) => void): void;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

const died = "it ran out of memory, or met a bug";

let core: Core;
/** Fails the order that is under way. The Go program can die outside a call to it, once it has waited for a key. */
let crash: (reason: unknown) => void;

const seen = new Set<string>();
const untold: string[] = [];

function note(path: string) {
  if (!seen.has(path)) untold.push(path);
  seen.add(path);
}

/** When progress was last told. It is unset where the call did not ask for any. */
let toldAt: number | undefined;

function leadlineProgress(done: number, total: number) {
  if (toldAt === undefined || (performance.now() - toldAt < 100 && done < total)) return;
  toldAt = performance.now();
  post({ progress: [done, total] });
}

async function start(module: WebAssembly.Module): Promise<Core> {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  const fail = (reason: unknown) => crash(reason);
  const leadlineRSAKey = (bits: number, receive: (key: Uint8Array | null) => void) =>
    void newRSAKey(bits).then(receive).catch(fail);
  return new Promise((leadlineReady) => {
    Object.assign(globalThis, { leadlineReady, leadlineRSAKey, leadlineProgress });
    go.run(instance).then(() => fail(new Error(died)), fail);
  });
}

async function obey(order: Order): Promise<Answer> {
  if (order.type === "start") {
    if (order.folder)
      Object.assign(globalThis, { leadlineDisk: diskAt(order.folder, note), leadlineCache: order.cache });
    core = await start(order.module);
    return {};
  }
  for (const [name, content] of order.writes) {
    core.write(name, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  if (order.type === "call") {
    toldAt = order.tellsProgress ? -Infinity : undefined;
    return JSON.parse(await new Promise((resolve) => core.call(order.method, order.input, resolve)));
  }
  const reply = core.read(order.name);
  if (reply === undefined) throw new Error(died);
  return typeof reply === "string" ? { error: { code: "request", message: reply } } : { result: reply };
}

function answer(order: Order): Promise<Answer> {
  return new Promise((resolve) => {
    crash = (reason) => resolve({ error: { code: "crashed", message: messageOf(reason) } });
    obey(order).then((reply) => resolve({ ...reply, read: untold.splice(0) }), crash);
  });
}

const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
const post = (reply: Answer) => (parent ? parent.postMessage(reply) : postMessage(reply));
if (parent) parent.on("message", async (order) => post(await answer(order)));
else addEventListener("message", async (event) => post(await answer(event.data)));
