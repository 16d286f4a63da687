// The benchmark behind `make bench`. docs/performance.md describes it.
import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { benchCharts, benchMemory, findCharts } from "./charts.mjs";
import { benchLimits, benchScaling } from "./growth.mjs";
import { benchPage } from "./page.mjs";
import { printTargets } from "./tools.mjs";

const { CHARTS, HELM = "helm", PARTS } = process.env;
const charts = CHARTS && findCharts(resolve(CHARTS));
let helmTime;

function helmVersion() {
  try {
    return execFileSync(HELM, ["version", "--short"], { encoding: "utf8" }).trim();
  } catch {
    console.error(`\`${HELM}\` does not run. Name Helm's program, as in \`make bench HELM=/path/to/helm\`.`);
    process.exit(2);
  }
}

const parts = {
  async charts() {
    console.log(`Helm ${helmVersion()}`);
    helmTime = await benchCharts(charts, HELM);
  },
  page: () => benchPage(helmTime),
  memory: () => benchMemory(charts),
  scaling: benchScaling,
  limits: benchLimits,
};

const wanted = PARTS ? PARTS.split(/[\s,]+/) : Object.keys(parts);
if (wanted.some((name) => !parts[name] || (!charts && ["charts", "memory"].includes(name)))) {
  console.error(`The usage is \`make bench CHARTS=FOLDER [HELM=PROGRAM] [PARTS=${Object.keys(parts)}]\`.`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}, Node ${process.version}`);
for (const name of wanted) await parts[name]();
process.exit(printTargets() ? 0 : 1);
