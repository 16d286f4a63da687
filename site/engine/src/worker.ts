// Hosts the wasm, in a Web Worker or one of Node's worker threads.
import "./wasm_exec.js";
import { diskAt } from "./disk.js";
import type { Answer, Order } from "./protocol.js";

/** What wasm/engine/main.go hands over. A function gives `undefined` if the Go program died in it. */
interface Core {
  write(name: string, content: Uint8Array | null): void;
  read(name: string): Uint8Array | string | undefined;
  call(method: string, input: string): string | undefined;
}

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

let core: Core;

async function start(module: WebAssembly.Module): Promise<Core> {
  const go = new Go();
  const instance = await WebAssembly.instantiate(module, go.importObject);
  return new Promise((resolve, reject) => {
    Object.assign(globalThis, { leadlineReady: resolve });
    go.run(instance).then(() => reject(new Error("the program ended")), reject);
  });
}

async function obey(order: Order): Promise<Answer> {
  if (order.type === "start") {
    if (order.folder) Object.assign(globalThis, { leadlineDisk: diskAt(order.folder) });
    core = await start(order.module);
    return {};
  }
  for (const [name, content] of order.writes) {
    core.write(name, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  const reply = order.type === "read" ? core.read(order.name) : core.call(order.method, order.input);
  if (reply === undefined) throw new Error("it ran out of memory, or met a bug");
  if (typeof reply !== "string") return { result: reply };
  return order.type === "read" ? { error: { code: "request", message: reply } } : JSON.parse(reply);
}

function answer(order: Order): Promise<Answer> {
  return obey(order).catch((reason) => ({ error: { code: "crashed", message: String(reason?.message ?? reason) } }));
}

const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (parent) {
  parent.on("message", async (order) => parent.postMessage(await answer(order)));
} else {
  addEventListener("message", async (event) => postMessage(await answer(event.data)));
}
