// Measures how time and memory grow with the input, and what runaway input costs before it is stopped.
import { count } from "./fleets.mjs";
import { applicationSet, list, runaways, tooCostly } from "./runaway.mjs";
import { command, hold, inFolder, median, printTable, run, startWasm, timed } from "./tools.mjs";

const chart = { "c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n", "c/values.yaml": "port: 80\n" };
const service = (name, port = ".Values.port") => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  ports:
    - port: {{ ${port} }}
`;

const shapes = {
  templates: (size) => ({
    files: { ...chart, ...Object.fromEntries(count(size, (i) => [`c/templates/${i}.yaml`, service(`s${i}`)])) },
    target: "c",
  }),
  values: (size) => ({
    files: {
      ...chart,
      "c/values.yaml": count(size, (i) => `s${i}:\n  port: 80\n`).join(""),
      "c/templates/a.yaml": `{{ range $name, $_ := .Values }}---\n${service("{{ $name }}", ".port")}{{ end }}`,
      "mine.yaml": count(size, (i) => `s${i}:\n  port: 8080\n`).join(""),
    },
    target: "c",
    valueFiles: ["mine.yaml"],
  }),
  Applications: (size) => ({
    files: {
      ...chart,
      "c/templates/a.yaml": service("{{ .Release.Name }}"),
      "set.yaml": applicationSet([list("a", size)], "{{ .a }}", ', helm: {values: "port: 8080 # {{ .a }}"}'),
    },
    target: "set.yaml",
  }),
};

/** Gives the native time, the wasm's time and the wasm's memory for one check. */
function cost({ files, target, valueFiles = [], build = "engine" }, status) {
  const args = ["check", target, ...valueFiles.flatMap((name) => ["-f", name])];
  return inFolder(files, async (cwd) => {
    const native = await timed(() => run(command, args, { cwd, status }));
    const wasm = await startWasm(build);
    wasm.write(files);
    const costs = [native, await timed(() => wasm.check({ targets: [target], valueFiles })), wasm.mebibytes()];
    wasm.close();
    return costs;
  });
}

/** The sizes take turns, so that a busy moment weighs on both alike. */
async function costsBySize(shape) {
  const [small, large] = [[], []];
  for (let round = 0; round < 7; round++) {
    small.push(await cost(shape(500), 0));
    large.push(await cost(shape(5000), 0));
  }
  return [small, large].map((rounds) => rounds[0].map((_, i) => median(rounds.map((costs) => costs[i]))));
}

export async function benchScaling() {
  const [rows, factors] = [[], []];
  for (const [name, shape] of Object.entries(shapes)) {
    const [small, large] = await costsBySize(shape);
    const growth = large.map((figure, i) => figure / small[i]);
    rows.push([
      name,
      ...growth.map((factor, i) => `${small[i].toFixed(0)} → ${large[i].toFixed(0)} (${factor.toFixed(1)}×)`),
    ]);
    factors.push(growth);
  }
  printTable("A check of 500 and of 5,000", [["", "native ms", "wasm ms", "wasm MiB"], ...rows]);
  hold("Time for ten times the input", Math.max(...factors.flatMap((growth) => growth.slice(0, 2))), 12, "×");
  hold("Memory for ten times the input", Math.max(...factors.map((growth) => growth[2])), 12, "×");
}

/** It takes the second wasm, which holds all that the first does. */
export async function benchLimits() {
  const rows = [];
  for (const [name, { files, target }] of Object.entries({ ...runaways, ...tooCostly })) {
    const costs = await cost({ files: files(), target, build: "kustomize" }, name in runaways ? 1 : 0);
    rows.push([name, ...costs.map(Math.round)]);
  }
  printTable("Runaway input", [["", "native ms", "wasm ms", "wasm MiB"], ...rows]);
  hold("The slowest runaway input", Math.max(...rows.flatMap((row) => row.slice(1, 3))) / 1000, 10, " s");
  hold("The largest, in wasm", Math.max(...rows.map((row) => row[3])), 2048, " MiB");
}
