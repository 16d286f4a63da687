import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

export type Files = Record<string, string | Uint8Array>;

export const root = join(import.meta.dirname, "..", "..", "..");

/** The package as it is published. */
export const leadline: typeof import("../src/index.js") = await import(
  pathToFileURL(join(root, "dist/npm/index.js")).href
);

export function readTree(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
}

export function writeTree(folder: string, files: Files): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function example(id: string): Record<string, string> {
  return readTree(join(root, "site/playground/examples", id));
}

export function under(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
}

/** Makes a .tgz. The paths must fit a plain tar header. */
export function tgz(files: Files): Buffer {
  const blocks = Object.entries(files).flatMap(([name, content]) => {
    const data = Buffer.from(content);
    const header = Buffer.alloc(512);
    header.write(name, 0, 100);
    header.write("0000644", 100);
    header.write(data.length.toString(8).padStart(11, "0"), 124);
    header.write("        0", 148);
    const sum = header.reduce((total, byte) => total + byte, 0);
    header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
    return [header, data, Buffer.alloc(-data.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function chartWith(template: string): Record<string, string> {
  return { "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n", "web/templates/config.yaml": template };
}

export const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\ndata:\n";

/** Loops until the engine's own limit ends it, seconds later. */
export const runaway =
  "{{ range until 9999 }}{{ range until 9999 }}{{ range until 9999 }}{{ end }}{{ end }}{{ end }}\n";

/** Renders `depth: "900"` by that many nested includes. */
export const deeplyNested = `{{- define "down" }}{{ if lt . 900 }}{{ include "down" (add1 .) }}{{ else }}{{ . }}{{ end }}{{ end -}}
${configMap}  depth: "{{ include "down" 1 }}"
`;

/** Works with its defaults. Two branches indent by too little, and no values reach the third. */
export const latent = {
  "pier/Chart.yaml": "apiVersion: v2\nname: pier\nversion: 1.0.0\n",
  "pier/values.yaml": "image: pier:1\nlabels: {}\nresources: {}\n",
  "pier/templates/pod.yaml": `apiVersion: v1
kind: Pod
metadata:
  name: pier
  {{- if and .Values.image (not .Values.image) }}
  annotations:
    seen: twice
  {{- end }}
  {{- with .Values.labels }}
  labels:
    {{- toYaml . | nindent 2 }}
  {{- end }}
spec:
  containers:
    - name: pier
      image: {{ .Values.image }}
      {{- with .Values.resources }}
      resources:
        {{- toYaml . | nindent 6 }}
      {{- end }}
`,
};

/** Two versions of a chart. The newer has moved `greeting`, dropped `flag`, and changed the default of `depth`. */
export const quay = {
  older: {
    "Chart.yaml": "apiVersion: v2\nname: quay\nversion: 1.0.0\n",
    "values.yaml": "greeting: hello\nflag: blue\ndepth: 5\n",
    "templates/config.yaml": `${configMap}  greeting: {{ .Values.greeting }}\n  flag: {{ .Values.flag }}\n  depth: "{{ .Values.depth }}"\n`,
  },
  newer: {
    "Chart.yaml": "apiVersion: v2\nname: quay\nversion: 2.0.0\n",
    "values.yaml": "words:\n  hello: hello\ndepth: 9\n",
    "templates/config.yaml": `${configMap}  greeting: {{ .Values.words.hello }}\n  depth: "{{ .Values.depth }}"\n`,
  },
};
