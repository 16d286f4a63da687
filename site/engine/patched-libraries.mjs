// Three libraries prepare at start-up what most checks never use, which is more than half of the wasm's start. The wasm and
// the packaged command are built with copies that wait for the first use, and with a Sprig that brings no DNS resolver.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

/** @type {Record<string, {name: string, edits: [file: string, before: string, after: string][], addition?: string}>} */
const libraries = {
  "github.com/santhosh-tekuri/jsonschema/v5": {
    name: "jsonschema",
    edits: [
      ["draft.go", "type Draft struct {", "type Draft struct { prepare func()"],
      ["draft.go", ") loadMeta(", ") compileMeta("],
      ["draft.go", "c := NewCompiler()", "c := NewCompiler(); c.isForMeta = true"],
      ["compiler.go", "type Compiler struct {", "type Compiler struct { isForMeta bool"],
      ["compiler.go", " d.meta", " c.metaOf(d)"],
      ["compiler.go", "r.draft.meta", "c.metaOf(r.draft)"],
    ],
    addition: `func (d *Draft) loadMeta(url, schema string) { d.prepare = sync.OnceFunc(func() { d.compileMeta(url, schema) }) }
      func (c *Compiler) metaOf(d *Draft) *Schema { if !c.isForMeta { d.prepare() }; return d.meta }`,
  },
  "github.com/Masterminds/semver/v3": {
    name: "semver",
    edits: [
      ["constraints.go", "func init() {", "func prepare() {"],
      ["constraints.go", "func NewConstraint(c string)", "func newConstraint(c string)"],
    ],
    addition: "func NewConstraint(c string) (*Constraints, error) { prepared.Do(prepare); return newConstraint(c) }",
  },
  "github.com/shopspring/decimal": {
    name: "decimal",
    edits: [
      ["const.go", "ln10 = newConstApproximation(strLn10)", "ln10 constApproximation"],
      ["decimal.go", "ln10.withPrecision(", "lazyLn10().withPrecision("],
    ],
    addition:
      "func lazyLn10() constApproximation { prepared.Do(func() { ln10 = newConstApproximation(strLn10) }); return ln10 }",
  },
  "github.com/Masterminds/sprig/v3": {
    name: "sprig",
    // No template reaches this getHostByName: tmpl has its own.
    edits: [
      ["network.go", '\t"net"\n', ""],
      ["network.go", "addrs, _ := net.LookupHost(name)", 'addrs := []string{""}'],
    ],
  },
};

/**
 * Writes the copies into a folder, and gives the path of a go.mod that uses them.
 * @type {(root: string, folder: string) => string}
 */
export function withPatchedLibraries(root, folder) {
  let modules = readFileSync(join(root, "go.mod"), "utf8");
  for (const [path, { name, edits, addition }] of Object.entries(libraries)) {
    const { Dir } = JSON.parse(execFileSync("go", ["mod", "download", "-json", path], { cwd: root, encoding: "utf8" }));
    const names = readdirSync(Dir).filter((file) => /(?<!_test)\.go$|^go\.mod$/.test(file));
    const files = new Map(names.map((file) => [file, readFileSync(join(Dir, file), "utf8")]));
    for (const [file, before, after] of edits) {
      const text = files.get(file);
      if (!text?.includes(before)) throw new Error(`${path} has changed, so ${import.meta.filename} must.`);
      files.set(file, text.replaceAll(before, after));
    }
    if (addition) files.set("lazy.go", `package ${name}\n\nimport "sync"\n\nvar prepared sync.Once\n\n${addition}\n`);

    const copy = join(folder, name);
    rmSync(copy, { recursive: true, force: true });
    mkdirSync(copy, { recursive: true });
    for (const [file, text] of files) writeFileSync(join(copy, file), text);
    modules += `\nreplace ${path} => ${JSON.stringify(`./${relative(root, copy).replaceAll(sep, "/")}`)}\n`;
  }
  writeFileSync(join(folder, "wasm.mod"), modules);
  copyFileSync(join(root, "go.sum"), join(folder, "wasm.sum"));
  return join(folder, "wasm.mod");
}
