import { execFileSync } from "node:child_process";
import { createPrivateKey, X509Certificate } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import type { Build, Engine } from "../src/index.js";
import {
  chartWith,
  configMap,
  deeplyNested,
  example,
  latent,
  leadline,
  root,
  runaway,
  tgz,
  under,
  writeTree,
} from "./support.js";

const test = base.extend<{ loaded: Build[]; engine: Engine }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  loaded: ({}, use) => use([]),
  async engine({ loaded }, use) {
    const wasm = (build: Build) => {
      loaded.push(build);
      return join(root, "dist/npm", `${build}.wasm`);
    };
    const engine = await leadline.createEngine({ wasm });
    await use(engine);
    await engine.close();
  },
});

const request = { targets: ["harbour"], valueFiles: ["prod.yaml"] };
const text = (bytes: Uint8Array) => Buffer.from(bytes).toString();

test("files are written, kept, read and removed", async ({ engine }) => {
  const { "prod.yaml": values = "", ...chart } = example("chart");
  const archive = tgz(chart);
  const writing = engine.write({ "chart.tgz": archive, "prod.yaml": values });
  archive.fill(0);
  await writing;
  const packed = {
    targets: ["chart.tgz"],
    valueFiles: ["prod.yaml"],
    releaseName: "rel",
    namespace: "ns",
    kubeVersion: "1.34.0",
  };
  expect(await engine.check(packed)).toMatchObject({ findings: [], unchecked: [], coverage: { checked: 1, total: 1 } });
  expect(await engine.members("chart.tgz")).toContain("chart.tgz!/harbour/values.yaml");
  expect(text(await engine.read("chart.tgz!/harbour/Chart.yaml"))).toBe(chart["harbour/Chart.yaml"]);

  // Nothing is awaited in between: each call sees the files as they were when it was made.
  const first = engine.render(packed);
  void engine.write({ "prod.yaml": "replicas: 7\n" });
  const second = engine.render(packed);
  void engine.write({ "prod.yaml": null });
  const third = expect(engine.render(packed)).rejects.toMatchObject({
    code: "request",
    message: expect.stringMatching(/prod\.yaml/),
  });
  expect((await first).yaml).toContain("name: rel\nspec:\n  replicas: 3");
  expect((await second).yaml).toContain("replicas: 7");
  await third;
});

test("a value is traced both ways", async ({ engine }) => {
  await engine.write(example("chart"));
  const origin = { file: "prod.yaml", line: 2 };
  const { sets } = await engine.values(request);
  expect(sets[0]?.values.find(({ path }) => path === "replicas")).toMatchObject({
    value: 3,
    origin,
    overrides: [{ file: "harbour/values.yaml", line: 1 }],
  });
  const why = await engine.why(request, "Deployment/release-name:spec.replicas");
  expect(why).toMatchObject({ values: [origin], templates: [{ file: "harbour/templates/deployment.yaml", line: 6 }] });
  expect((await engine.trace(request, why.output.file, why.output.line)).values).toMatchObject([origin]);
  expect(await engine.uses(request, origin.file, origin.line)).toMatchObject([
    { file: why.output.file, line: why.output.line },
  ]);
});

test("fix gives bytes to write", async ({ engine }) => {
  await engine.write({ ...example("chart"), "prod.yaml": "# né\nreplica: 2\n" });
  const { changes, report } = await engine.fix(request);
  expect(changes.map(({ file, after }) => [file, text(after)])).toEqual([["prod.yaml", "# né\nreplicas: 2\n"]]);
  expect(report.findings).toEqual([]);
});

test("diff compares with the files in a folder", async ({ engine }) => {
  await engine.write({ ...under("old", example("chart")), ...example("chart") });
  const { objects } = await engine.diff({ ...request, root: "old" }, { ...request, set: ["replicas=5"] });
  expect(objects).toMatchObject([{ kind: "Deployment", fields: [{ path: "spec.replicas", before: 3, after: 5 }] }]);
});

test("migrate moves an ApplicationSet to goTemplate", async ({ engine }) => {
  const legacy = example("go-template")["appset.yaml"]?.replace("  goTemplate: true\n", "") ?? "";
  await engine.write({ ...example("applicationset"), "appset.yaml": legacy });
  const { changes } = await engine.migrate({ targets: ["appset.yaml"] });
  expect(changes.map(({ after }) => text(after))).toEqual([expect.stringMatching(/goTemplate: true.*\.path\.path/s)]);
});

test("Kustomize is loaded only when a kustomization turns up", async ({ engine, loaded }) => {
  await engine.write(example("chart"));
  await engine.check(request);
  expect(loaded).toEqual(["engine"]);
  await engine.write(example("instance-label"));
  expect((await engine.render({ targets: ["tides"] })).yaml).toContain("kind: ServiceMonitor");
  expect((await engine.render(request)).yaml).toContain("replicas: 3");
  expect(loaded).toEqual(["engine", "kustomize"]);
});

test("a check with a base loads the second wasm, and finds what cannot be updated", async ({ engine, loaded }) => {
  const role = (name: string) =>
    `apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata:\n  name: crew\nroleRef:\n  apiGroup: rbac.authorization.k8s.io\n  kind: ClusterRole\n  name: ${name}\n`;
  await engine.write({ "../old/crew.yaml": role("view"), "crew.yaml": role("edit") });
  const targets = ["crew.yaml"];
  const asked = { targets, base: { request: { targets, root: "../old" } } };
  const { findings } = await engine.check(asked);
  expect(findings).toMatchObject([{ rule: "kube-immutable", cause: { file: "crew.yaml", line: 8 } }]);
  expect((await engine.prove(asked, findings[0]?.fingerprint ?? "")).rule).toBe("kube-immutable");
  expect((await engine.fix(asked)).report.findings).toHaveLength(1);
  expect(loaded).toEqual(["engine", "kustomize"]);
});

test("a check of all branches tells its progress", async ({ engine }) => {
  await engine.write(latent);
  const told: number[][] = [];
  const { branches } = await engine.check({ targets: ["pier"], allBranches: true }, (...counts) => told.push(counts));
  expect(branches).toMatchObject({ reached: 2, total: 3 });
  expect(told[0]).toEqual([expect.any(Number), 3]);
});

test("an object of Flux loads the second wasm", async ({ engine, loaded }) => {
  await engine.write(example("flux"));
  expect((await engine.render({ targets: ["cluster/sync.yaml"] })).yaml).toContain("https://tides.port.example/today");
  expect(loaded).toEqual(["engine", "kustomize"]);
});

test("stop ends a runaway check, and nothing is lost", async ({ engine, loaded }) => {
  await engine.write({ ...example("chart"), ...chartWith(runaway) });
  await engine.check(request);
  const calls = [engine.check({ targets: ["web"] }), engine.render(request)].map((call) =>
    call.catch((error) => error.code),
  );
  const queued = engine.write({ "prod.yaml": "replicas: 9\n" });
  await new Promise(setImmediate);
  engine.stop();
  expect(await Promise.all(calls)).toEqual(["stopped", "stopped"]);
  await queued;
  expect((await engine.render(request)).yaml).toContain("replicas: 9");
  expect(loaded).toEqual(["engine"]);
});

test("900 nested includes render", async ({ engine }) => {
  await engine.write(chartWith(deeplyNested));
  expect((await engine.render({ targets: ["web"] })).yaml).toContain(`${configMap}  depth: "900"`);
});

test("keys and certificates are real, and have the form of Helm's", async ({ engine }) => {
  await engine.write(
    chartWith(`{{ $ca := genCA "root" 1 }}{{ $leaf := genSignedCert "leaf" nil nil 1 $ca }}
{{ dict "ca" $ca.Cert "cert" $leaf.Cert "key" $leaf.Key "own" (genPrivateKey "rsa") | toJson }}`),
  );
  const { yaml } = await engine.render({ targets: ["web"] });
  const { ca, cert, key, own } = JSON.parse(yaml.slice(yaml.indexOf("{")));
  const leaf = new X509Certificate(cert);
  expect(leaf.verify(new X509Certificate(ca).publicKey)).toBe(true);
  expect(leaf.checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect([key, own].map((pem) => createPrivateKey(pem).asymmetricKeyDetails?.modulusLength)).toEqual([2048, 4096]);
  for (const pem of [key, own]) expect(pem).toMatch(/^-----BEGIN RSA PRIVATE KEY-----\n/);
  expect((await engine.render({ targets: ["web"] })).yaml).toBe(yaml);
});

test("what cannot run is an error with a code", async ({ engine }) => {
  await expect(engine.check({ valuesFiles: [] } as object)).rejects.toMatchObject({
    code: "request",
    message: expect.stringMatching(/valuesFiles/),
  });
  await expect(engine.write({ "a.yaml": 5 as never })).rejects.toMatchObject({
    code: "request",
    message: expect.stringMatching(/a\.yaml/),
  });
  await expect(leadline.createEngine({ wasm: () => new Uint8Array(8) })).rejects.toMatchObject({ code: "load" });
  await engine.close();
  await expect(engine.check()).rejects.toMatchObject({ name: "EngineError", code: "closed" });
});

test("the manual's example runs, and an engine left open lets Node end", () => {
  const script = /```js\n(.*?)```/s.exec(readFileSync(join(root, "docs/javascript.md"), "utf8"))?.[1];
  const folder = writeTree(test.info().outputPath(), { "example.mjs": `${script}\nawait createEngine();\n` });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(root, "dist/npm"), join(folder, "node_modules/leadline"));
  const printed = execFileSync(process.execPath, ["example.mjs"], { cwd: folder, encoding: "utf8", timeout: 120_000 });
  expect(printed).toMatch(/^prod\.yaml:1: warning: .*greeting: ahoy/s);
});

test("a baseline holds the present findings, and leaves only new ones", async ({ engine }) => {
  await engine.write({ ...example("chart"), "prod.yaml": "replica: 2\n" });
  const settings = "version: 1\nbaseline: known.json\n";
  await engine.write({ "known.json": await engine.baseline(request), ".leadline.yaml": settings });
  expect(await engine.check(request)).toMatchObject({ findings: [], known: 1 });

  await engine.write({ "prod.yaml": "replica: 2\ningres: {}\n" });
  expect(await engine.check(request)).toMatchObject({ findings: [{ cause: { line: 2 } }], known: 1 });
  expect(JSON.parse(await engine.baseline(request)).findings).toHaveLength(2);
});

test("a survey guesses at nothing that .leadline.yaml says", async ({ engine }) => {
  const { "clusters.yaml": clusters = "" } = example("applicationset");
  await engine.write({ ...example("chart"), "a.yaml": clusters, "b.yaml": clusters, "old/map.yaml": configMap });
  const guessed = await engine.survey();
  expect(guessed.request).toMatchObject({ clusters: "a.yaml", valueFiles: ["prod.yaml"] });
  expect(guessed.targets).toHaveLength(2);

  await engine.write({
    ".leadline.yaml": "version: 1\nclusters: b.yaml\nexclude: [old]\ntargets: [{path: harbour}]\n",
  });
  const settled = await engine.survey();
  expect(settled.request).toEqual({ targets: ["harbour"] });
  expect(settled.settings.clusters).toBe("b.yaml");
  expect(settled.targets).toHaveLength(1);
});
