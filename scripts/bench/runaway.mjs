// Inputs that would run or grow without end, and legal ones close to a limit. The browser tests hold the command and
// the wasm to each one's finding, and the benchmark measures what they cost.
import { gzipSync } from "node:zlib";

const MiB = 1 << 20;
const count = (times, make) => Array.from({ length: times }, (_, index) => make(index));
const chartFile = (name, rest = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${rest}`;
const configMap = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: ${data}\n`;

/** Packs files into a gzipped tar file. */
export function pack(files) {
  const blocks = Object.entries(files).flatMap(([name, content]) => {
    const [header, body] = [Buffer.alloc(512), Buffer.from(content)];
    header.write(name);
    header.write("0000644", 100);
    header.write(body.length.toString(8).padStart(11, "0"), 124);
    header.write("        0", 148);
    const sum = header.reduce((total, byte) => total + byte);
    header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 3 });
}

function chart(files, at, says = "limit") {
  const inChart = () => Object.entries(files()).map(([name, content]) => [`c/${name}`, content]);
  return { files: () => ({ "c/Chart.yaml": chartFile("c"), ...Object.fromEntries(inChart()) }), target: "c", at, says };
}

const template = (text, says) =>
  chart(() => ({ "templates/a.yaml": `# one\n${text}\n` }), "c/templates/a.yaml:2", says);
const values = (text) => chart(() => ({ "values.yaml": text }), "c/values.yaml");
const file = (name, content, says = "limit") => ({
  files: () => ({ [name]: content() }),
  target: name,
  at: name,
  says,
});
const archive = (files, says) => file("c.tgz", () => pack({ "c/Chart.yaml": chartFile("c"), ...files() }), says);

const laughs = count(12, (i) => `k${i + 1}: &k${i + 1} [${count(9, () => `*k${i}`)}]\n`).join("");
const aliases = `k0: &k0 [lol]\n${laughs}`;
const longAliases = `a: &a ${"x".repeat(MiB)}\nb: [${count(4000, () => "*a")}]\n`;
const doubled = (start, step) => `{{ $x := ${start} }}{{ range until 64 }}{{ $x = ${step} }}{{ end }}`;
const holdsItself = '{{ $x := dict }}{{ $_ := set $x "x" $x }}';
const zeros = (files) => Object.fromEntries(count(files, (i) => [`c/${i}`, Buffer.alloc(4 * MiB)]));

function nested(levels) {
  const inner = levels ? { "c/charts/c.tgz": nested(levels - 1) } : {};
  return pack({ "c/Chart.yaml": chartFile("c"), ...inner });
}

function aliasedCharts(levels, folder = "") {
  if (!levels) return { [`${folder}Chart.yaml`]: chartFile("c") };
  const uses = count(10, (i) => `- {name: c, version: 1.0.0, alias: a${i}}\n`).join("");
  const below = aliasedCharts(levels - 1, `${folder}charts/c/`);
  return { [`${folder}Chart.yaml`]: chartFile("c", `dependencies:\n${uses}`), ...below };
}

function doublingSchema() {
  const twice = (i) => count(2, () => ({ $ref: `#/$defs/${i + 1}` }));
  const $defs = { ...count(40, (i) => ({ allOf: twice(i) })), 40: {} };
  return JSON.stringify({ $ref: "#/$defs/0", $defs });
}

export function applicationSet(generators, name, extra = "") {
  return `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: set, namespace: argocd}
spec:
  goTemplate: true
  generators: ${JSON.stringify(generators)}
  template:
    metadata: {name: '${name}'}
    spec:
      project: default
      destination: {server: "https://kubernetes.default.svc", namespace: '${name}'}
      source: {repoURL: "https://git.example/repo.git", targetRevision: HEAD, path: c${extra}}
`;
}

export const list = (key, size) => ({ list: { elements: count(size, (i) => ({ [key]: `${key}${i}` })) } });
const matrix = (...generators) => ({ matrix: { generators } });

const application = (source) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: a}
  source: {repoURL: "https://git.example/repo.git", targetRevision: HEAD, ${source}}
`;

const schema = (words, values) =>
  chart(() => ({ "values.schema.json": JSON.stringify(words), "values.yaml": values() }), "c/values.schema.json:1");
const costlyPattern = "(a{1,30}){1,30}b";
const itself = { $ref: "#" };

const kustomization = (name, path, value) => `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: "${name}", namespace: flux-system}
spec:
  interval: 1m
  prune: true
  path: ${path}
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substitute: {a: "${value}"}}
`;
const variable = (rest = "") => `\${a${rest}}`;

/** The second wasm has Flux and CEL. */
const flux = (value, files, at) => ({
  files: () => ({ "k.yaml": kustomization("a", "./d0", value), ...files() }),
  target: "k.yaml",
  at,
  says: "limit",
});
const substitution = (size, text) => flux("x".repeat(size), () => ({ "d0/a.yaml": configMap(text) }), "d0/a.yaml:5");

const settings = (text) => ({
  files: () => ({ ".leadline.yaml": `version: 1\n${text}`, "a.yaml": configMap("a") }),
  target: "a.yaml",
  at: ".leadline.yaml",
  says: "limit",
});

/** Each gets an error at the place `at`, whose message has the words `says`. */
export const runaways = {
  "aliases that swell, in values": values(aliases),
  "aliases of a long string, in values": values(longAliases),
  "aliases that swell, in a manifest": file("a.yaml", () => configMap("a") + aliases),
  "aliases that swell, in output": chart(() => ({ "templates/a.yaml": aliases }), "c/templates/a.yaml"),
  "aliases that swell, in an Application": file("a.yaml", () => application("path: .") + aliases),
  "lists 5,000 deep": values(`a: ${"[".repeat(5000)}${"]".repeat(5000)}\n`),
  "lists 1,000,000 deep": values(`a: ${"[".repeat(1e6)}\n`),
  "block lists 9,000 deep, in a manifest": file("a.yaml", () => `${configMap("a")}b:\n${"- ".repeat(9000)}x\n`),
  "JSON 9,000 deep, in a template": template('{{ print (repeat 9000 "[") (repeat 9000 "]") | fromJsonArray }}'),
  "TOML 1,000,000 deep, in a template": template('{{ print "a = " (repeat 1000000 "[") | fromToml }}'),
  "parentheses 100,000 deep": template(`{{ ${"(".repeat(1e5)}1${")".repeat(1e5)} }}`),
  "blocks 100,000 deep": template("{{ if 1 }}".repeat(1e5) + "{{ end }}".repeat(1e5)),
  "endless include": template('{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}'),
  "endless template": template('{{ define "a" }}{{ template "a" . }}{{ end }}{{ template "a" . }}'),
  "endless tpl": template('{{ tpl "{{ tpl . . }}" "{{ tpl . . }}" }}'),
  "endless include inside deep blocks": template(
    `{{ define "a" }}${"{{ if 1 }}".repeat(900)}{{ include "a" . }}${"{{ end }}".repeat(901)}{{ include "a" . }}`,
  ),
  "includes that double": template(
    '{{ define "a" }}{{ if . }}{{ include "a" (rest .) }}{{ include "a" (rest .) }}{{ end }}{{ end }}' +
      '{{ include "a" (until 60) }}',
  ),
  "a loop that prints nothing": template("{{ range 1000000000000 }}{{ end }}"),
  "loops within loops": template("{{ range until 9999 }}{{ range until 9999 }}{{ $_ := add . 1 }}{{ end }}{{ end }}"),
  "a loop of toYaml": template('{{ range 1000000000 }}{{ $_ := toYaml (dict "a" .) | fromYaml }}{{ end }}'),
  "a loop of tpl": template('{{ range 1000000000 }}{{ $_ := tpl (print "{{ " . " }}") . }}{{ end }}'),
  "a loop of patterns": template('{{ range 1000000000 }}{{ $_ := regexMatch (print "(a|b){900}" .) "" }}{{ end }}'),
  "a pattern that reads to the end for each match": template('{{ regexFindAll "a*b|a" (repeat 300000 "a") -1 }}'),
  "a loop of such patterns": template(
    '{{ $a := repeat 64 "a" }}{{ range 1000000000 }}{{ $_ := regexReplaceAll "a*b|a" $a "" }}{{ end }}',
  ),
  "a loop of certificates": template("{{ range 1000000 }}{{ $_ := genCA (toString .) 1 }}{{ end }}"),
  "a loop of DSA keys": template('{{ range 1000000 }}{{ $_ := genPrivateKey "dsa" }}{{ end }}'),
  "a loop of keys": template('{{ range 1000000 }}{{ $_ := genPrivateKey "rsa" }}{{ end }}'),
  "a loop of hashes": template("{{ range 1000000 }}{{ $_ := bcrypt (toString .) }}{{ end }}"),
  "a loop that prints": template(`{{ range 1000000000 }}${"x".repeat(1000)}{{ end }}`),
  "a loop of documents": chart(
    () => ({ "templates/a.yaml": "{{ range 5000000 }}\n---\na: 1{{ end }}" }),
    "c/templates/a.yaml",
  ),
  until: template("{{ until 2000000000 }}"),
  seq: template("{{ seq 2000000000 }}"),
  repeat: template('{{ repeat 2000000000 "ab" }}'),
  indent: template('{{ indent 2000000000 "a" }}'),
  randBytes: template("{{ randBytes 2000000000 }}"),
  "printf widths": template('{{ printf (repeat 5000 "%1000000[1]d") 1 }}'),
  "a string that doubles": template(doubled('"x"', "cat $x $x")),
  "a list that doubles": template(doubled("list 1", "concat $x $x")),
  "a tree that doubles": template(`${doubled("list 1", "list $x $x")}{{ toYaml $x }}`),
  "a map that holds itself, printed": template(`${holdsItself}{{ $x }}`),
  "a merge that puts a map into itself": template('{{ $a := dict "m" (dict "x" 1) }}{{ mergeOverwrite $a.m $a $a }}'),
  "a map that holds itself, copied": template(`${holdsItself}{{ deepCopy $x }}`),
  "values that hold themselves": template('{{ $_ := set .Values "x" .Values }}{{ .Values.YAML }}'),
  "an archive that swells": archive(() => zeros(30)),
  "a file that swells in an archive": archive(() => ({ "c/values.yaml": Buffer.alloc(50 * MiB) })),
  "archives that swell together": archive(() => {
    const inner = pack({ "c/Chart.yaml": chartFile("c"), ...zeros(20) });
    return Object.fromEntries(count(8, (i) => [`c/charts/${i}.tgz`, inner]));
  }),
  "archives that nest": file("c.tgz", () => nested(100)),
  "an archive that climbs out": archive(() => ({ "c/../../outside": "" }), "outside"),
  "aliases of subcharts that multiply": chart(() => aliasedCharts(9), "c/Chart.yaml"),
  "references that double in a schema": chart(
    () => ({ "values.schema.json": doublingSchema() }),
    "c/values.schema.json",
  ),
  "a schema that tries each level twice": schema(
    {
      anyOf: [
        { type: "object", properties: { a: itself } },
        { type: "object", additionalProperties: itself },
      ],
    },
    () => `${"{a: ".repeat(40)}1${"}".repeat(40)}`,
  ),
  "a costly pattern in a schema": schema(
    { properties: { a: { pattern: costlyPattern } } },
    () => `a: ${"a".repeat(2 * MiB)}`,
  ),
  "fifty RSA keys": template('{{ range until 50 }}{{ $_ := genPrivateKey "rsa" }}{{ end }}'),
  "a long variable, used often": substitution(200_000, variable().repeat(15_000)),
  "a variable that replaces its own letters": substitution(60_000, variable(`//x/${variable()}`)),
  "a long variable, trimmed by a pattern": substitution(200_000, variable("##*x*y")),
  "a variable that grows in each Kustomization": flux(
    "xx",
    () =>
      Object.fromEntries(
        count(9, (i) => [`d${i}/k.yaml`, kustomization(`a${i}`, `./d${i + 1}`, variable().repeat(30))]),
      ),
    "d4/k.yaml",
  ),
  "Kustomizations that each make three more": flux(
    "x",
    () => ({ "d0/k.yaml": count(3, (i) => kustomization(variable() + i, "./d0", variable() + i)).join("") }),
    "d0/k.yaml",
  ),
  "braces that multiply in a glob": settings(`exclude: ["${"{a,a}".repeat(40)}b"]\n`),
  "braces that multiply among values files": {
    files: () => ({
      "a.yaml": application(`path: c, helm: {valueFiles: ["${"{a,a}".repeat(40)}b*"]}`),
      "c/Chart.yaml": chartFile("c"),
      [`c/${"a".repeat(40)}.yaml`]: "a: 1\n",
    }),
    target: "a.yaml",
    at: "a.yaml:7",
    says: "limit",
  },
  "a baseline of 20 MB": {
    ...settings(""),
    files: () => ({
      ...settings("baseline: known.json\n").files(),
      "known.json": JSON.stringify({
        version: 1,
        findings: count(400_000, (i) => ({ fingerprint: `${i}`, severity: "error", rule: "limit" })),
      }),
    }),
    at: "known.json",
  },
  "50,000 globs": settings(`exclude:\n${count(50_000, (i) => `- k${i}\n`).join("")}`),
  "a path that climbs out": file("a.yaml", () => application("path: ../../outside"), "outside"),
  "a values file that climbs out": {
    files: () => ({
      "a.yaml": application("path: c, helm: {valueFiles: [../../outside.yaml]}"),
      "c/Chart.yaml": chartFile("c"),
    }),
    target: "a.yaml",
    at: "a.yaml:7",
    says: "outside",
  },
  "a replacement that creates list items without end": {
    files: () => ({
      "k/kustomization.yaml": `resources: [a.yaml]
replacements:
  - sourceValue: b
    targets: [{select: {kind: ConfigMap}, options: {create: true}, fieldPaths: ["metadata.finalizers.[=^b]"]}]
`,
      "k/a.yaml": configMap("a"),
    }),
    target: "k",
    at: "k/kustomization.yaml:4",
    says: "never finish",
  },
  "replacements that double a value": {
    files: () => ({
      "k/kustomization.yaml": `resources: [a.yaml]
replacements:
  - source: {kind: ConfigMap, fieldPath: data.a}
    targets: [{select: {kind: ConfigMap}, options: {delimiter: "-"}, fieldPaths: [${"data.a, ".repeat(40)}]}]
`,
      "k/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: x-x}\n",
    }),
    target: "k",
    at: "k/kustomization.yaml:4",
    says: "limit of 16 MiB",
  },
  "generators that multiply": file("a.yaml", () =>
    applicationSet([matrix(list("a", 1000), matrix(list("b", 1000), list("c", 1000)))], "{{ .a }}{{ .b }}{{ .c }}"),
  ),
  "a loop in each generated Application": file("a.yaml", () =>
    applicationSet([list("a", 1000)], "{{ .a }}{{ range 1000000000 }}{{ end }}"),
  ),
};

function custom(words, value, objects = 1) {
  const openAPIV3Schema = { type: "object", properties: { a: words } };
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "xs.a.io" },
    spec: {
      group: "a.io",
      scope: "Namespaced",
      names: { kind: "X", plural: "xs" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
  const object = (i) => ({ apiVersion: "a.io/v1", kind: "X", metadata: { name: `a${i}` }, a: value });
  const documents = () => [definition, ...count(objects, object)].map((one) => `---\n${JSON.stringify(one)}\n`);
  return { files: () => ({ "a.yaml": documents().join("") }), target: "a.yaml" };
}

const ruled = (words, ...rules) => ({ ...words, "x-kubernetes-validations": rules.map((rule) => ({ rule })) });
const doubling = (start, step, times, test) =>
  custom(ruled(numbers, `[${start}]${`.map(x, ${step})`.repeat(times)}.all(x, ${test})`), [1]);
const [text, numbers] = [{ type: "string" }, { type: "array", items: { type: "integer" } }];

/** Each may well be valid, so it gets no error. What is left out is listed as unchecked. */
export const tooCostly = {
  "a costly pattern in a definition": custom({ ...text, pattern: costlyPattern }, "a".repeat(MiB)),
  "such a pattern on many objects": custom({ ...text, pattern: `${costlyPattern}|a$` }, "a".repeat(5000), 300),
  "a costly pattern in a rule": custom(ruled(text, `!self.matches("${costlyPattern}")`), "a".repeat(MiB)),
  "a rule that squares a text": custom(ruled(text, 'self.replace("a", self) != ""'), "a".repeat(100_000)),
  "a rule that squares its own literal": doubling("'a'", "x + x", 18, "x.replace('a', x) != ''"),
  "a rule that searches its own literal": doubling("'a'", "x + x", 18, "(x + x).indexOf(x + 'b') < 0"),
  "a rule that doubles a list": doubling("[1]", "x + x", 40, "!(2 in x)"),
  "a rule that doubles a tree": doubling("dyn(1)", "dyn([x, x])", 40, "x == x"),
  "30,000 rules": custom(ruled(numbers, ...count(30_000, (i) => `size(self) != ${i + 2}`)), [1]),
  "costly rules on many objects": custom(
    ruled(numbers, ...count(5, () => "self.all(x, self.all(y, x + y >= 0))")),
    count(350, (i) => i),
    200,
  ),
};

const countdown = (call) => `{{ define "down" }}{{ if . }}${call}{{ else }}bottom{{ end }}{{ end }}`;
const legal = (text, files = {}) => chart(() => ({ "templates/a.yaml": text, ...files }), "", "");

/** Each renders `a: bottom`, and has no error. */
export const nearLimits = {
  "900 nested includes": legal(countdown('{{ include "down" (sub . 1) }}') + configMap('{{ include "down" 900 }}')),
  "900 nested includes in blocks and pipes": legal(
    countdown(
      '{{ with list . }}{{ range . }}{{ print (default "" (include "down" (sub . 1) | trim)) }}{{ end }}{{ end }}',
    ) + configMap('{{ include "down" 900 }}'),
  ),
  "900 nested tpl calls": legal(
    countdown('{{ tpl "{{ include `down` . }}" (sub . 1) }}') + configMap('{{ include "down" 900 }}'),
  ),
  "900 nested blocks": legal(configMap(`${"{{ if 1 }}".repeat(900)}bottom${"{{ end }}".repeat(900)}`)),
  "values 900 deep": legal(configMap('{{ toYaml .Values | fromYaml | toJson | trimAll "{}:a\\"" }}'), {
    "values.yaml": `${"{a: ".repeat(900)}bottom${"}".repeat(900)}\n`,
  }),
  "a pattern with 100,000 matches": legal(
    configMap('{{ regexReplaceAll "\\\\s+|x" (print (repeat 50000 "x ") "bottom") "" }}'),
  ),
  "a loop of 500,000": legal(configMap('{{ range until 500000 }}{{ if eq . 7 }}{{ "bottom" }}{{ end }}{{ end }}')),
};
