// Times the command on whole repositories, beside the real tools, and measures how its cost grows.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { keysOf } from "./charts.mjs";
import { applications, count, overlays, shapes } from "./fleets.mjs";
import { command, hold, inFolder, median, printTable, run, timed } from "./tools.mjs";

const KUBE = ["--kube-version", "1.34.0"];
const ROUNDS = 3;

/** Runs a program once for each list of arguments, on all cores. */
async function onAllCores(program, calls, cwd) {
  const left = [...calls];
  const worker = async () => {
    while (left.length) await promisify(execFile)(program, left.shift(), { cwd, maxBuffer: Infinity });
  };
  await Promise.all(count(availableParallelism(), worker));
}

/** Gives the medians of the real tool's time and of a check's. They take turns. */
function beside(files, program, calls) {
  return inFolder(files, async (cwd) => {
    const [theirs, ours] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(await timed(() => onAllCores(program, calls, cwd)));
      ours.push(await timed(() => run(command, ["check", "--fail-unchecked", ...KUBE], { cwd })));
    }
    return [median(theirs), median(ours)];
  });
}

/** Gives the wall time in ms, and the peak memory in MiB by GNU time. */
function cost(args, cwd) {
  const start = performance.now();
  const done = spawnSync("time", ["-f", "%M", command, ...args], {
    cwd,
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: Infinity,
  });
  if (done.error || done.status > 1) throw new Error(`time leadline ${args.join(" ")}: ${done.error ?? done.stderr}`);
  return [performance.now() - start, Number(String(done.stderr).trim().split("\n").at(-1)) / 1024];
}

function commitAll(cwd) {
  const git = (...args) =>
    run("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  git("init");
  git("add", "--all");
  git("commit", "--message", "base");
}

function described(chart, helm) {
  const metadata = execFileSync(helm, ["show", "chart", chart.path], { encoding: "utf8" });
  return { ...chart, title: /^name: (.*)/m.exec(metadata)[1], version: /^version: (.*)/m.exec(metadata)[1] };
}

export async function benchFleets(charts, helm, kustomize) {
  const packed = charts.filter(({ path }) => path.endsWith(".tgz")).map((chart) => described(chart, helm));
  for (const chart of packed) chart.keys = await keysOf(chart);
  const { files, releases } = applications(packed.slice(0, 5), 12);
  const templates = releases.map(({ release, archive, values }) => [
    "template",
    release,
    archive,
    "-n",
    release,
    "-f",
    values,
    "--include-crds",
    ...KUBE,
  ]);
  const rows = [
    [`${releases.length} Applications`, ...(await beside(files, helm, templates)), 0.25],
    [
      "200 overlays",
      ...(await beside(
        overlays(200),
        kustomize,
        count(200, (i) => ["build", `overlays/${i}`]),
      )),
      0.5,
    ],
  ];
  const many = applications(packed.slice(0, 1), 500);
  const [whole, memory, changed] = await inFolder(many.files, (cwd) => {
    commitAll(cwd);
    appendFileSync(join(cwd, many.releases[0].values), "# changed\n");
    return [
      ...cost(["check", ...KUBE], cwd),
      median(count(ROUNDS, () => cost(["check", "--base", "HEAD", ...KUBE], cwd)[0])),
    ];
  });
  printTable("Whole repositories, in ms", [
    ["", "the real tool", "check"],
    ...rows.map(([name, theirs, ours]) => [name, theirs.toFixed(0), ours.toFixed(0)]),
    [`500 Applications of ${packed[0].name}`, "", whole.toFixed(0)],
    ["the same with --base, after one edit", "", changed.toFixed(0)],
  ]);
  for (const [name, theirs, ours, most] of rows)
    hold(`Check of ${name}, share of the real tool's time`, ours / theirs, most);
  hold("Check --base of 500 Applications, share of the whole check", changed / whole, 0.1);
  hold("Memory of the whole check", memory, 1536, " MiB");
}

const inFolderNamed = (name, files) => Object.entries(files).map(([file, text]) => [`${name}/${file}`, text]);

/** Each gives the arguments of a command, and its files for a shape and a size. */
const jobs = {
  check: (shape, size) => [["check"], shape(size, "replicas", 2)],
  "check of mistakes": (shape, size) => [["check"], shape(size, "replcas", 2)],
  fix: (shape, size) => [["fix", "--diff"], shape(size, "replcas", 2)],
  diff: (shape, size) => [
    ["diff", "old", "new"],
    Object.fromEntries([
      ...inFolderNamed("old", shape(size, "replicas", 2)),
      ...inFolderNamed("new", shape(size, "replicas", 3)),
    ]),
  ],
};

export async function benchGrowth() {
  const [rows, factors] = [[], []];
  for (const [what, shape] of Object.entries(shapes)) {
    for (const [name, job] of Object.entries(jobs)) {
      const costs = [];
      for (const size of [50, 500]) {
        const [args, files] = job(shape, size);
        const rounds = await inFolder(files, (cwd) => count(ROUNDS, () => cost(args, cwd)));
        costs.push([0, 1].map((i) => median(rounds.map((round) => round[i]))));
      }
      const growth = costs[1].map((figure, i) => figure / costs[0][i]);
      rows.push([
        `${what}: ${name}`,
        ...growth.map((factor, i) => `${costs[0][i].toFixed(0)} → ${costs[1][i].toFixed(0)} (${factor.toFixed(1)}×)`),
      ]);
      factors.push(growth);
    }
  }
  printTable("50 and 500 deployments, or mistakes", [["", "ms", "MiB"], ...rows]);
  hold("Time for ten times the deployments or mistakes", Math.max(...factors.map(([time]) => time)), 12, "×");
  hold("Memory for the same", Math.max(...factors.map(([, memory]) => memory)), 12, "×");
}
