// The command and the wasm must give the same report, on every scenario of core's tests.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import type { Request } from "../src/index.js";
import { type Files, leadline, readTree, root, tgz, writeTree } from "./support.js";

const flagNames: Record<string, string> = {
  valueFiles: "values",
  releaseName: "name-template",
  helmVersion: "helm",
  argocdVersion: "argocd",
  fluxVersion: "flux",
  repos: "repo",
  schemaLocations: "schema-location",
};

function argumentsOf({ targets = [], maskSecrets, ...options }: Request): string[] {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    const flag = flagNames[name] ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const isMap = typeof value === "object" && !Array.isArray(value);
    return (isMap ? Object.entries(value).map((pair) => pair.join("=")) : [value].flat()).map(
      (item) => `--${flag}=${item}`,
    );
  });
  return [...targets, ...flags, `--show-secrets=${!maskSecrets}`];
}

/** Packs the files named "x.tgz!/...", as core/scenario_test.go does. */
function packed(files: Files): Files {
  const loose: Files = {};
  const archives: Record<string, Files> = {};
  for (const [name, content] of Object.entries(files)) {
    const [archive = "", inner] = name.split(/!\/(.*)/);
    if (inner === undefined) loose[name] = content;
    else archives[archive] = { ...archives[archive], [inner]: content };
  }
  for (const [name, members] of Object.entries(archives)) loose[name] = tgz(packed(members));
  return loose;
}

function scenarioOf(txtar: string): { request: Request; files: Files } {
  const [comment = "", ...parts] = txtar.split(/^-- (.+) --\n/m);
  const entries = parts.flatMap((heading, at) => {
    const [name, text] = [heading.replace(" (UTF-16)", ""), parts[at + 1]];
    if (at % 2 || name.startsWith("want/")) return [];
    return [[name, name === heading ? text : Buffer.from(`\ufeff${text}`, "utf16le")]];
  });
  return {
    request: JSON.parse(/^request: (.*)/m.exec(comment)?.[1] ?? "{}"),
    files: packed(Object.fromEntries(entries)),
  };
}

test("the command and the wasm give the same report", async () => {
  test.slow();
  const scenarios = Object.entries(readTree(join(root, "core/testdata"))).filter(([name]) =>
    /^[^/]+\/[^/]+\.txtar$/.test(name),
  );
  const engine = await leadline.createEngine();
  // Outside this project's checkout, which the command would take for the scenario's repository.
  const scratch = mkdtempSync(join(tmpdir(), "leadline-"));
  let findings = 0;
  for (const [name, txtar] of scenarios) {
    const { request, files } = scenarioOf(txtar);
    const cwd = writeTree(join(scratch, name), files);
    const native = spawnSync(join(root, "bin/leadline"), ["check", "-o", "json", ...argumentsOf(request)], {
      cwd,
      encoding: "utf8",
    });
    expect(native.status, `${name}: ${native.error ?? native.stderr}`).toBeLessThan(2);

    // One engine does them all, which also shows that nothing stays behind from earlier files.
    await engine.write(files);
    const report = await engine.check(request);
    await engine.write(Object.fromEntries(Object.keys(files).map((file) => [file, null])));
    expect.soft(report, name).toEqual(JSON.parse(native.stdout));
    findings += report.findings.length;
  }
  await engine.close();
  rmSync(scratch, { recursive: true });
  expect(findings).toBeGreaterThan(20);
});
