// The jsonschema library compiles five meta-schemas when a program starts, which is half of the wasm's start-up and of no
// use to a chart without a schema. The wasm is built with a copy of it that waits for the first schema.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

const library = "github.com/santhosh-tekuri/jsonschema/v5";

const replacements = [
  ["draft.go", "func init() {", "func loadDrafts() {"],
  ["draft.go", "c := NewCompiler()", "c := newCompiler()"],
  ["compiler.go", "func NewCompiler() *Compiler {", "func newCompiler() *Compiler {"],
];

const addition = `package jsonschema

import "sync"

var draftsLoaded sync.Once

func NewCompiler() *Compiler {
	draftsLoaded.Do(loadDrafts)
	return newCompiler()
}
`;

/** Writes the copy into a folder, and gives the path of a go.mod that uses it. */
export function withLazyDrafts(root, folder) {
  const download = execFileSync("go", ["mod", "download", "-json", library], { cwd: root, encoding: "utf8" });
  const original = JSON.parse(download).Dir;
  const names = readdirSync(original).filter((name) => /(?<!_test)\.go$|^go\.mod$/.test(name));
  const files = new Map(names.map((name) => [name, readFileSync(join(original, name), "utf8")]));
  for (const [name, before, after] of replacements) {
    if (files.get(name)?.split(before).length !== 2) throw new Error(`${library} has changed: see ${import.meta.url}`);
    files.set(name, files.get(name).replace(before, after));
  }
  const copy = join(folder, "jsonschema");
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(copy, { recursive: true });
  for (const [name, text] of files.set("lazy.go", addition)) writeFileSync(join(copy, name), text);

  const modFile = join(folder, "wasm.mod");
  const replace = `replace ${library} => ${JSON.stringify(`./${relative(root, copy)}`)}\n`;
  writeFileSync(modFile, `${readFileSync(join(root, "go.mod"), "utf8")}\n${replace}`);
  copyFileSync(join(root, "go.sum"), join(folder, "wasm.sum"));
  return modFile;
}
