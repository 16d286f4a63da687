// Lays out the content of leadline.vsix in dist/vscode, from dist/npm. `make vsix` adds the notices and zips it.
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { pinnedGo } from "../engine/wasm.mjs";

const here = import.meta.dirname;
const root = join(here, "..", "..");
const top = join(root, "dist", "vscode");
const out = join(top, "extension");
/** @param {string[]} path */
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
/** @type {import("vite").InlineConfig} */
const common = { configFile: false, root: here, logLevel: "warn" };

rmSync(top, { recursive: true, force: true });
await build({
  ...common,
  build: {
    ssr: "src/extension.ts",
    outDir: out,
    emptyOutDir: false,
    target: "node20",
    rolldownOptions: { external: ["vscode"], output: { format: "cjs", entryFileNames: "extension.cjs" } },
  },
});
await build({
  ...common,
  build: {
    lib: {
      entry: "webview/main.tsx",
      name: "preview",
      formats: ["iife"],
      fileName: () => "preview.js",
      cssFileName: "preview",
    },
    outDir: join(out, "webview"),
    emptyOutDir: false,
    target: ["chrome123", "firefox120", "safari17.5"],
  },
});

// An engine on a folder loads only the second build.
/** @param {string} path */
const isUnused = (path) => /(engine\.wasm|\.d\.ts|\.md|\.txt)$/.test(path);
cpSync(join(root, "dist", "npm"), join(out, "engine"), { recursive: true, filter: (path) => !isUnused(path) });
execFileSync(
  "go",
  ["build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", join(out, "fetch.wasm"), "./wasm/fetch"],
  {
    cwd: root,
    env: { ...pinnedGo(root), GOOS: "js", GOARCH: "wasm" },
    stdio: "inherit",
  },
);
copyFileSync(join(here, "icon.png"), join(out, "icon.png"));
copyFileSync(join(root, "docs", "vscode.md"), join(out, "README.md"));

// The workspace's own package.json cannot be the manifest, since the npm package has the same name.
const manifest = { ...readJson(here, "manifest.json"), version: readJson(root, "dist", "npm", "package.json").version };
writeFileSync(join(out, "package.json"), JSON.stringify(manifest, null, 2));

// vsce would write these two, but it needs a newer Node than the rest of the build does.
const declaration = '<?xml version="1.0" encoding="utf-8"?>';
const types = {
  cjs: "application/javascript",
  css: "text/css",
  js: "application/javascript",
  json: "application/json",
  md: "text/markdown",
  png: "image/png",
  txt: "text/plain",
  vsixmanifest: "text/xml",
  wasm: "application/wasm",
};
const defaults = Object.entries(types).map(
  ([ending, type]) => `<Default Extension=".${ending}" ContentType="${type}"/>`,
);
writeFileSync(
  join(top, "[Content_Types].xml"),
  `${declaration}\n<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${defaults.join("")}</Types>\n`,
);
/** @param {unknown} text */
const xml = (text) => String(text).replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
writeFileSync(
  join(top, "extension.vsixmanifest"),
  `${declaration}
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${manifest.version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${xml(manifest.displayName)}</DisplayName>
    <Description xml:space="preserve">${xml(manifest.description)}</Description>
    <Tags>${xml(manifest.keywords)}</Tags>
    <Categories>${xml(manifest.categories)}</Categories>
    <Icon>extension/icon.png</Icon>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${manifest.extensionKind}"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Icons.Default" Path="extension/icon.png" Addressable="true"/>
  </Assets>
</PackageManifest>
`,
);
