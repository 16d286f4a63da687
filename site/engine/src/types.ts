// The shapes of package core's types as JSON. The Go files named below have the full descriptions.

/** A file's content: text, which is stored as UTF-8, or bytes. */
export type Content = string | Uint8Array | ArrayBuffer;

/** What to check or render (core/request.go). The fields follow the flags of the command. */
export interface Request {
  /** Charts, kustomization folders or YAML files. For any other folder, or none, `check` finds the targets in it. */
  targets?: string[];
  valueFiles?: string[];
  set?: string[];
  setString?: string[];
  setJson?: string[];
  setFile?: string[];
  setLiteral?: string[];
  releaseName?: string;
  namespace?: string;
  kubeVersion?: string;
  apiVersions?: string[];
  showOnly?: string[];
  includeCrds?: boolean;
  noHooks?: boolean;
  skipTests?: boolean;
  skipSchemaValidation?: boolean;
  isUpgrade?: boolean;
  /** Whose behaviour to match: "3", "4" or "4.2.0". */
  helmVersion?: string;
  crds?: string[];
  clusters?: string;
  argocdCm?: string;
  generatorData?: string;
  /** The folder that stands in for each git URL. */
  repos?: Record<string, string>;
  /** The folder from which all the request's names count. */
  root?: string;
  ignore?: string[];
  maskSecrets?: boolean;
}

/** A stretch of a file. Lines and columns start at 1, columns count code points, and the end is not included. */
export interface Range {
  /** A file in an archive reads `chart.tgz!/redis/values.yaml`. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Location extends Range {
  /** The first few whole lines of the range. */
  excerpt?: string;
  /** Set when `file` is the `source` of an `Output`, and the lines count in that output. */
  rendered?: boolean;
}

export interface Step extends Location {
  note: string;
}

export interface Edit extends Range {
  text: string;
  /** Set when the file must also be saved in this encoding. */
  encoding?: "utf-8";
}

/** Edits that do not overlap, proved by a whole re-check. */
export interface Fix {
  title: string;
  edits: Edit[];
  /** The lines that change, as a unified diff. */
  diff: string;
  /** Set when `maskSecrets` hid a part of an edit, which is then for reading only. */
  masked?: boolean;
}

export type Severity = "error" | "warning" | "info";

export interface Finding {
  rule: string;
  severity: Severity;
  /** Names and values stand in backticks. */
  message: string;
  /** What the person wrote. */
  cause: Location;
  /** From the cause to the symptom. */
  trail: Step[];
  /** What the real tool would print. */
  upstream?: string;
  fix?: Fix;
  /** Set where the finding may only mean that an input was not given. */
  needs?: Need;
}

/** An input that would let the check go further. */
export type Need = "clusters" | "repository" | "generatorData";

/** A chart in a repository, as an Application names it. */
export interface ChartReference {
  repository: string;
  name: string;
  version: string;
}

export interface Unchecked {
  what: string;
  why: string;
  needs?: Need;
  /** The chart that was not at hand. Write it as `charts/NAME-VERSION.tgz`. */
  chart?: ChartReference;
}

export interface Report {
  /** In the order in which to mend them. */
  findings: Finding[];
  unchecked: Unchecked[];
}

export interface RenderedObject {
  apiVersion: string;
  kind: string;
  name: string;
  line: number;
  endLine: number;
}

/** The text that one template, Application source or file produced. */
export interface Output {
  source: string;
  text: string;
  broken?: boolean;
  objects: RenderedObject[];
}

export interface Rendering extends Report {
  /** What the real tool prints. It is empty if that tool fails, and `findings` then says why. */
  yaml: string;
  /** All that was produced, also where it is broken. */
  outputs: Output[];
}

/** A scalar, or an empty map or list, with the line that set it and the lines that it won against. */
export interface Value {
  path: string;
  value: unknown;
  origin?: Range;
  overrides?: Range[];
}

export interface ValueSet {
  kind: "values" | "parameters";
  title: string;
  values: Value[];
}

export interface Values {
  sets: ValueSet[];
  findings: Finding[];
  unchecked: Unchecked[];
}

/** Where a piece of output comes from. */
export interface Explanation {
  output: Location;
  /** From the file that was rendered, through each include, to the line that printed the piece. */
  templates: Step[];
  values: Step[];
}

/** A file as it is and as it would be, both in its own encoding. */
export interface Change {
  file: string;
  before: Uint8Array;
  after: Uint8Array;
  /** The change as a unified diff. `maskSecrets` applies to it, and never to the bytes. */
  diff: string;
  masked?: boolean;
}

export interface Repair {
  fixed: Finding[];
  changes: Change[];
  /** The check of the changed files. */
  report: Report;
}

export interface Migration extends Report {
  /** Empty if there is an error, or nothing to migrate. */
  changes: Change[];
}

export type FileKind =
  | "template"
  | "values"
  | "chart"
  | "schema"
  | "application"
  | "applicationset"
  | "kustomization"
  | "manifests"
  | "crds"
  | "clusters"
  | "argocd-cm"
  | "generator-data";

export interface Piece {
  kind: FileKind;
  name: string;
  text: string;
}

/** What a pasted text holds (core/identify.go). */
export interface Paste {
  pieces: Piece[];
  /** The flags of a `helm template` command in the text. */
  request?: Request;
}

export interface Target {
  name: string;
  kind: "applicationset" | "application" | "kustomization" | "chart" | "manifests";
  /** The values files that a chart could be given, and those that it most likely is. */
  valueFiles: string[];
  suggested: string[];
  /** The dependencies in a repository that a chart's folder does not hold. */
  missing: ChartReference[];
}

/** What a workspace holds (core/survey.go). */
export interface Survey {
  /** What the person most likely wants checked. */
  request: Request;
  targets: Target[];
  kinds: Record<string, FileKind>;
  /** Where files that lie loose at the top belong, and the files that those moves call for. */
  moves: Record<string, string>;
  additions: Record<string, string>;
}

/** How a file is put to use (core/locate.go). */
export interface Placement {
  /** The requests that find its mistakes. There is none for a file that plays no part. */
  checks: Request[];
  /** The requests that are worth rendering beside it, the likeliest first. */
  previews: Request[];
  /** The charts that it could be given to as values, the likeliest first. */
  charts: string[];
  /** It looks like values for one of `charts`, and nothing says for which. */
  stray?: boolean;
}

export type ChangeKind = "added" | "removed" | "changed";

export interface FieldChange {
  change: ChangeKind;
  path: string;
  before: unknown;
  after: unknown;
}

export interface ObjectChange {
  change: ChangeKind;
  /** The Argo CD Application whose manifest the object is. */
  application?: string;
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
  /** The object as YAML with sorted keys. */
  before: string;
  after: string;
  fields: FieldChange[];
}

export interface Difference extends Report {
  objects: ObjectChange[];
}

/** What looks secret in a workspace (core/secrets.go). */
export interface Secrets {
  /** Their excerpts are masked. */
  places: Location[];
  /** The files, and the request, with those places blanked. */
  changes: Change[];
  request: Request;
}

/** A place in a Kubernetes kind. The path is written as in `spec.ports[0].name`. */
export interface Subject {
  apiVersion: string;
  kind: string;
  path?: string;
}

export interface Field {
  name: string;
  /** In words: "string", "list of Container". */
  type: string;
  /** The usual values, where the field takes only certain words. */
  values?: string[];
  /** That of a custom resource's field. */
  description?: string;
  /** Where schemas/kubernetes-descriptions.json has that of a built-in field. */
  descriptionKey?: string;
}

export interface Description extends Field {
  /** The keys that can be written there. */
  fields: Field[];
}
