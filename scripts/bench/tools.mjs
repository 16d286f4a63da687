// What the parts of the benchmark share: ways to run the two builds, and to print figures.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

export const root = join(import.meta.dirname, "..", "..");
export const command = join(root, "bin", "leadline");
export const published = (name) => import(pathToFileURL(join(root, "dist", "npm", name)).href);

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
export const geometricMean = (numbers) => numbers.reduce((product, next) => product * next, 1) ** (1 / numbers.length);

/** Gives the wall time of some work, in milliseconds. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs a whole process, which must end with the given status. Its output is thrown away. */
export function run(program, args, { cwd, status = 0 } = {}) {
  const done = spawnSync(program, args, { cwd, stdio: ["ignore", "ignore", "pipe"], maxBuffer: Infinity });
  if (done.status !== status) throw new Error(`${program} ${args.join(" ")}: ${done.error ?? done.stderr}`);
}

export async function inFolder(files, work) {
  const folder = mkdtempSync(join(tmpdir(), "leadline-bench-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const compiled = {};

/** Starts the wasm on this thread, where its memory can be seen. Its highest written word is the peak. */
export async function startWasm(build = "engine") {
  await published("wasm_exec.js");
  compiled[build] ??= await WebAssembly.compile(readFileSync(join(root, "dist", "npm", `${build}.wasm`)));
  const go = new globalThis.Go();
  const instance = await WebAssembly.instantiate(compiled[build], go.importObject);
  const core = await new Promise((resolve) => {
    globalThis.leadlineReady = resolve;
    go.run(instance);
  });
  return {
    write(files) {
      for (const [name, content] of Object.entries(files)) core.write(name, new Uint8Array(Buffer.from(content)));
    },
    async check(request) {
      const reply = await new Promise((resolve) => core.call("check", JSON.stringify({ request }), resolve));
      const { result, error } = JSON.parse(reply);
      if (error) throw new Error(error.message);
      return result;
    },
    mebibytes: () => {
      const words = new Uint32Array(instance.exports.mem.buffer);
      let last = words.length;
      while (words[--last] === 0);
      return (4 * last) / 2 ** 20;
    },
    // The runtime's timers would keep the instance alive.
    close: () => go._scheduledTimeouts.forEach(clearTimeout),
  };
}

export function printTable(title, rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column] ?? "").length)));
  const cell = (text, column) => (column ? String(text).padStart(widths[column]) : text.padEnd(widths[0]));
  console.log(`\n${title}\n${rows.map((row) => `  ${row.map(cell).join("   ")}`).join("\n")}`);
}

const targets = [];

/** Notes a figure that has an upper bound. */
export function hold(what, figure, most, unit = "") {
  const shown = (number) => `${Number(number.toPrecision(3))}${unit}`;
  targets.push([what, shown(figure), `${most}${unit}`, figure <= most ? "met" : "MISSED"]);
}

/** Prints the figures that were noted, and reports whether all are within their bounds. */
export function printTargets() {
  printTable("Targets", [["", "measured", "at most", ""], ...targets]);
  return targets.every((row) => row.at(-1) === "met");
}
