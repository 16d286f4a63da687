// Times the command and the wasm on real charts, beside helm template.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { command, geometricMean, hold, median, printTable, published, run, startWasm, timed } from "./tools.mjs";

const USUAL = ["kube-prometheus-stack", "argo-cd", "bitnami-kafka", "bitnami-redis", "cert-manager", "traefik"];
const FLAGS = ["--name-template", "rel", "-n", "ns", "--kube-version", "1.34.0"];
const ROUNDS = 15;

/** Finds NAME.tgz, NAME/chart.tgz and NAME/Chart.yaml. Where the usual six are all there, it takes only them. */
export function findCharts(folder) {
  const all = readdirSync(folder).flatMap((name) => {
    const [own, packed] = [join(folder, name), join(folder, name, "chart.tgz")];
    if (existsSync(packed)) return [{ name, path: packed }];
    return name.endsWith(".tgz") || existsSync(join(own, "Chart.yaml"))
      ? [{ name: basename(name, ".tgz"), path: own }]
      : [];
  });
  if (!all.length) throw new Error(`${folder} has no charts`);
  const usual = USUAL.flatMap((name) => all.filter((chart) => chart.name === name));
  return usual.length === USUAL.length ? usual : all;
}

function filesOf({ path }) {
  if (statSync(path).isFile()) return { "chart.tgz": readFileSync(path) };
  const names = readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(names.map((name) => [`chart/${relative(path, name)}`, readFileSync(name)]));
}

function requestFor(files) {
  const targets = [files["chart.tgz"] ? "chart.tgz" : "chart"];
  return { targets, valueFiles: ["mine.yaml"], releaseName: "rel", namespace: "ns", kubeVersion: "1.34.0" };
}

const valuesFile = (keys, value) => ({
  "mine.yaml": `${keys.map((key, depth) => `${"  ".repeat(depth)}${key}:`).join("\n")} ${value}\n`,
});
const misspelt = (keys) => [...keys.slice(0, -1), keys.at(-1).replace(/(.)(.)(.)$/, "$2$1$3")];

/** Finds a number that shows in the output, a count of replicas if there is one, and whose misspelling gets a fix. */
async function keyToEdit(engine, request) {
  const numbers = (await engine.values(request)).sets[0].values
    .filter(({ path, value }) => Number.isInteger(value) && /^[\w.-]+$/.test(path))
    .map(({ path }) => path.split("."));
  for (const keys of [...numbers.filter((keys) => /^replica/.test(keys.at(-1))), ...numbers]) {
    await engine.write(valuesFile(keys, 4321));
    if (!(await engine.render(request)).yaml.includes("4321") || (await engine.check(request)).findings.some(isMine))
      continue;
    await engine.write(valuesFile(misspelt(keys), 4321));
    if ((await engine.check(request)).findings.some((finding) => isMine(finding) && finding.fix)) return keys;
  }
  throw new Error("the chart has no number that can be edited");
}

const isMine = ({ cause }) => cause.file === "mine.yaml";

/** Gives the keys of that number, unless the times of the chart have been taken, which finds them too. */
export async function keysOf(chart) {
  if (chart.keys) return chart.keys;
  const files = filesOf(chart);
  const engine = await (await published("index.js")).createEngine();
  await engine.write({ ...files, "mine.yaml": "" });
  return keyToEdit(engine, requestFor(files)).finally(() => engine.close());
}

async function timeChart(chart, helm) {
  const files = filesOf(chart);
  const request = requestFor(files);
  const engine = await (await published("index.js")).createEngine();
  await engine.write({ ...files, "mine.yaml": "" });
  const first = await timed(() => engine.check(request));
  chart.keys = await keyToEdit(engine, request);
  const edit = (values, wanted) => async () => {
    await engine.write(values);
    const fixes = (await engine.check(request)).findings.filter((finding) => isMine(finding) && finding.fix);
    if (fixes.length !== wanted) throw new Error(`${chart.name}: ${fixes.length} fixes for ${values["mine.yaml"]}`);
  };
  const times = {};
  // Each round takes every figure once, so that a busy moment weighs on all alike. No value comes twice.
  for (let round = 0; round < ROUNDS; round++) {
    const works = {
      helm: () => run(helm, ["template", chart.path, ...FLAGS]),
      render: () => run(command, ["render", chart.path, ...FLAGS]),
      check: () => run(command, ["check", chart.path, ...FLAGS]),
      edit: edit(valuesFile(chart.keys, 100 + round), 0),
      mistake: edit(valuesFile(misspelt(chart.keys), 200 + round), 1),
      rename: edit(valuesFile(["fullnameOverride"], `name${round}`), 0),
    };
    for (const [name, work] of Object.entries(works)) {
      times[name] ??= [];
      times[name].push(await timed(work));
    }
  }
  await engine.close();
  return { ...Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])), first };
}

/** Gives the geometric mean of Helm's times, by which the page is measured too. */
export async function benchCharts(charts, helm) {
  const results = [];
  for (const chart of charts) results.push(await timeChart(chart, helm));
  const columns = ["render", "check", "edit", "mistake", "rename", "first"];
  const shares = (column) => results.map((times) => times[column] / times.helm);
  const cell = (times, column) => `${times[column].toFixed(0)} (${(times[column] / times.helm).toFixed(2)})`;
  printTable(`Median of ${ROUNDS}, in ms and as a share of Helm's time. The last four columns are wasm.`, [
    ["", "helm", ...columns],
    ...results.map((times, i) => [
      charts[i].name,
      times.helm.toFixed(0),
      ...columns.map((column) => cell(times, column)),
    ]),
    ["geometric mean", "", ...columns.map((column) => `(${geometricMean(shares(column)).toFixed(2)})`)],
  ]);
  hold("Native render, share of Helm's time", geometricMean(shares("render")), 0.3);
  hold("Native check", geometricMean(shares("check")), 0.4);
  hold("Wasm check after an edit", geometricMean(shares("edit")), 0.1);
  hold("The same, on the slowest chart", Math.max(...shares("edit")), 1);
  hold("Wasm check after a mistake, with its proved fix", geometricMean(shares("mistake")), 2);
  return geometricMean(results.map((times) => times.helm));
}

/** Makes a thousand edits to the first chart. Each changes every document, and every tenth is a mistake too. */
export async function benchMemory([chart]) {
  // A chart whose definitions have CEL rules needs the second build.
  const wasm = await startWasm("kustomize");
  const files = filesOf(chart);
  wasm.write(files);
  const sizes = {};
  for (let edit = 1; edit <= 1000; edit++) {
    const keys = chart.keys ?? ["replicas"];
    const own = valuesFile(edit % 10 ? keys : misspelt(keys), edit)["mine.yaml"];
    wasm.write({ "mine.yaml": `${own}fullnameOverride: name${edit}\n` });
    await wasm.check(requestFor(files));
    if ([1, 100, 250, 500, 750, 1000].includes(edit)) sizes[edit] = wasm.mebibytes();
  }
  wasm.close();
  printTable(`The wasm's memory on ${chart.name}`, [
    ["edits", ...Object.keys(sizes)],
    ["MiB", ...Object.values(sizes).map(Math.round)],
  ]);
  hold("Wasm memory after 1,000 edits", sizes[1000], 512, " MiB");
  hold("Its growth over the last 500", sizes[1000] / sizes[500], 1.1, "×");
}
