// Builds the npm package into dist/npm: the two wasm builds, Go's loader for them, and the client.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const here = import.meta.dirname;
const root = join(here, "..", "..");
const out = join(root, "dist", "npm");

function buildWasm(name, tags) {
  const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w", `-tags=${tags}`];
  execFileSync("go", ["build", ...flags, "-o", join(out, name), "./wasm/engine"], {
    cwd: root,
    env: { ...process.env, GOOS: "js", GOARCH: "wasm" },
    stdio: "inherit",
  });
}

mkdirSync(out, { recursive: true });
// The wasm files stay, so that go can skip a link whose result is up to date.
for (const name of readdirSync(out).filter((name) => !name.endsWith(".wasm"))) {
  rmSync(join(out, name), { recursive: true });
}
buildWasm("engine.wasm", "nokustomize");
buildWasm("kustomize.wasm", "");

// The loader must be the one of the Go that built the wasm. Its own file may be read-only, so it is not copied as such.
const goRoot = execFileSync("go", ["env", "GOROOT"], { cwd: root, encoding: "utf8" }).trim();
writeFileSync(join(out, "wasm_exec.js"), readFileSync(join(goRoot, "lib", "wasm", "wasm_exec.js")));

const tsc = join(here, "..", "node_modules", "typescript", "bin", "tsc");
execFileSync(process.execPath, [tsc, "-p", here], { stdio: "inherit" });
copyFileSync(join(here, "package.json"), join(out, "package.json"));
copyFileSync(join(root, "docs", "javascript.md"), join(out, "README.md"));
