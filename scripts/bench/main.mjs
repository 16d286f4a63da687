// The benchmark behind `make bench`. docs/performance.md describes it.
import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { benchCharts, benchMemory, findCharts } from "./charts.mjs";
import { benchLimits, benchScaling } from "./growth.mjs";
import { benchPage } from "./page.mjs";
import { benchFleets, benchGrowth } from "./repositories.mjs";
import { printTargets } from "./tools.mjs";

const { CHARTS, HELM = "helm", KUSTOMIZE = "kustomize", PARTS } = process.env;
const charts = CHARTS && findCharts(resolve(CHARTS));
let helmTime;

function versionOf(variable, program, ...flags) {
  try {
    return execFileSync(program, ["version", ...flags], { encoding: "utf8" }).trim();
  } catch {
    console.error(`\`${program}\` does not run. Name the program, as in \`make bench ${variable}=/path/to/it\`.`);
    process.exit(2);
  }
}

const parts = {
  async charts() {
    console.log(`Helm ${versionOf("HELM", HELM, "--short")}`);
    helmTime = await benchCharts(charts, HELM);
  },
  page: () => benchPage(helmTime),
  memory: () => benchMemory(charts),
  async repositories() {
    console.log(`\nHelm ${versionOf("HELM", HELM, "--short")}, Kustomize ${versionOf("KUSTOMIZE", KUSTOMIZE)}`);
    await benchFleets(charts, HELM, KUSTOMIZE);
  },
  async scaling() {
    await benchScaling();
    await benchGrowth();
  },
  limits: benchLimits,
};

const wanted = PARTS ? PARTS.split(/[\s,]+/) : Object.keys(parts);
if (wanted.some((name) => !parts[name] || (!charts && ["charts", "memory", "repositories"].includes(name)))) {
  console.error(
    `The usage is \`make bench CHARTS=FOLDER [HELM=PROGRAM] [KUSTOMIZE=PROGRAM] [PARTS=${Object.keys(parts)}]\`.`,
  );
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
for (const name of wanted) await parts[name]();
process.exit(printTargets() ? 0 : 1);
