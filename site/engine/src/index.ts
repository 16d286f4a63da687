import { Connection, type OnProgress } from "./connection.js";
import { EngineError } from "./error.js";
import type { Options } from "./host.js";
import type * as core from "./types.js";

export type { OnProgress } from "./connection.js";
export { EngineError, type ErrorCode } from "./error.js";
export type { Build, Options, Progress } from "./host.js";
export type * from "./types.js";

/** A file's content: text, which is stored as UTF-8, or bytes. */
export type Content = string | Uint8Array | ArrayBuffer;

/** With `base`, a check also finds what the cluster would refuse as an update. Keep the earlier files in a folder, and name it as `base.request.root`. */
export interface CheckRequest extends core.Request {
  base?: core.Base;
}

/** A workspace of files in a worker. Calls run one after another, in the order in which they were made. */
export interface Engine {
  /** Sets files, and removes those that are `null`. The others stay. */
  write(files: Record<string, Content | null>): Promise<void>;
  /** Gives a file, also one inside an archive: `chart.tgz!/redis/values.yaml`. */
  read(name: string): Promise<Uint8Array>;
  /** Lists the files of an archive, by the names that `read` takes. */
  members(archive: string): Promise<string[]>;

  /** Follows each target down to its manifests, and reports the mistakes on the way. */
  check(request?: CheckRequest, onProgress?: OnProgress): Promise<core.Report>;
  /** Gives the text of a baseline that holds all present errors and warnings, also those that are known already. */
  baseline(request?: core.Request): Promise<string>;
  /** Gives one finding with its fix or its suggestions, after a `check` with `skipProofs`. */
  prove(request: CheckRequest, fingerprint: string): Promise<core.Finding>;
  /** Gives the outputs that the rendered places of a finding count in, whichever deployment printed them. */
  outputs(request: CheckRequest, fingerprint: string): Promise<core.Output[]>;
  /** Takes one step for one target, as the real tool does. */
  render(request: core.Request): Promise<core.Rendering>;
  /** Applies proved fixes until none is left. The workspace stays as it is: write the changes to keep them. */
  fix(request?: CheckRequest, onProgress?: OnProgress): Promise<core.Repair>;
  /** Gives merged values or generator parameters, each with the line that set it. */
  values(request: core.Request): Promise<core.Values>;
  /** Traces a rendered field, such as `Deployment/web:spec.replicas`, to its template and values lines. */
  why(request: core.Request, field: string): Promise<core.Explanation>;
  /** Does the same for a line of the output that has this `source`. */
  trace(request: core.Request, source: string, line: number): Promise<core.Explanation>;
  /** Lists the rendered lines that a line of values, or of a template, goes into, or else switches on. */
  uses(request: core.Request, file: string, line: number): Promise<core.Location[]>;
  /** Does the same for one of the values that `values` gives, also one that `set` sets. */
  usesOf(request: core.Request, value: core.Value): Promise<core.Location[]>;
  /** Rewrites one file of ApplicationSets for `goTemplate`, if their Applications stay the same. Write the changes to keep them. */
  migrate(request: core.Request): Promise<core.Migration>;
  /** Compares two renderings by object and field. Keep the older files in a folder, and name it as `before.root`. */
  diff(before: core.Request, after: CheckRequest): Promise<core.Difference>;
  /** Carries the values of `after` from the chart that is the target of `before` to its own. Write the changes to keep them. */
  upgrade(before: core.Request, after: core.Request): Promise<core.Upgrade>;
  /** Derives a values.schema.json for the chart that is the one target. */
  schema(request: core.Request): Promise<core.ChartSchema>;

  /** Gives the type and the fields of a place in a Kubernetes kind, or null for an unknown one. */
  describe(request: core.Request, subject: core.Subject): Promise<core.Description | null>;
  /** Lists what can be written in a template's action or as a key of a values file. Gives null for a key of any other file. */
  terms(request: core.Request, cursor: core.Cursor): Promise<core.Term[] | null>;
  /** Finds what looks secret in the files and in a request's `set` fields, and replaces all but the places in `keep`. */
  secrets(request?: core.Request, keep?: number[]): Promise<core.Secrets>;
  /** Takes a pasted text apart, such as a whole bug report. */
  identify(text: string): Promise<core.Paste>;
  /** Gives the files to write so that a paste can be checked, beside those of the workspace or of a folder of it. */
  place(paste: core.Paste, request?: Pick<core.Request, "root">): Promise<core.Layout>;
  /** Finds the finding for which the real tool would print a pasted error, or gives null. */
  reproduce(request: core.Request, error: string): Promise<core.Reproduction | null>;
  /** Says what the workspace, or a folder of it, holds, and suggests a request. */
  survey(request?: Pick<core.Request, "root">): Promise<core.Survey>;
  /** Finds the targets that a file belongs to, and gives the request for each. */
  locate(request: core.Request, file: string): Promise<core.Placement>;

  /** Ends the calls that are under way, however long they would run. The next call starts a new worker on the same files. */
  stop(): void;
  /** Ends the worker for good, and lets go of the files. */
  close(): Promise<void>;
}

/** Loads the wasm into a worker, in Node or a browser. */
export async function createEngine(options: Options = {}): Promise<Engine> {
  const connection = new Connection(options);
  await connection.start();
  const call = async <T>(method: string, input: object, onProgress?: OnProgress) =>
    (await connection.run(
      { type: "call", method, input: JSON.stringify(input), tellsProgress: !!onProgress },
      onProgress,
    )) as T;
  return {
    write: async (files) =>
      connection.write(new Map(Object.entries(files).map(([name, content]) => [name, copyOf(name, content)]))),
    read: async (name) => (await connection.run({ type: "read", name: String(name) })) as Uint8Array,
    members: (name) => call("members", { name }),
    check: (request, onProgress) => call("check", { request }, onProgress),
    baseline: (request) => call("baseline", { request }),
    prove: (request, text) => call("prove", { request, text }),
    outputs: (request, text) => call("outputs", { request, text }),
    render: (request) => call("render", { request }),
    fix: async (request, onProgress) => withBytes(await call<core.Repair>("fix", { request }, onProgress)),
    values: (request) => call("values", { request }),
    why: (request, text) => call("why", { request, text }),
    trace: (request, name, line) => call("trace", { request, name, line }),
    uses: (request, name, line) => call("uses", { request, name, line }),
    usesOf: (request, value) => call("usesOf", { request, value }),
    identify: (text) => call("identify", { text }),
    place: (paste, request) => call("place", { paste, request }),
    reproduce: (request, text) => call("reproduce", { request, text }),
    migrate: async (request) => withBytes(await call<core.Migration>("migrate", { request })),
    diff: (before, request) => call("diff", { before, request }),
    upgrade: async (before, request) => withBytes(await call<core.Upgrade>("upgrade", { before, request })),
    schema: (request) => call("schema", { request }),
    describe: (request, subject) => call("describe", { request, subject }),
    terms: (request, cursor) => call("terms", { request, cursor }),
    secrets: async (request, keep) => withBytes(await call<core.Secrets>("secrets", { request, keep })),
    survey: (request) => call("survey", { request }),
    locate: (request, name) => call("locate", { request, name }),
    stop: () => void connection.stop(),
    close: () => connection.close(),
  };
}

/** Bytes are copied: the caller may reuse its buffer, and one of Node's may be a window on a larger pool. */
function copyOf(name: string, content: Content | null): string | Uint8Array | null {
  if (content === null || typeof content === "string") return content;
  if (ArrayBuffer.isView(content))
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice();
  if (content instanceof ArrayBuffer) return new Uint8Array(content.slice(0));
  throw new EngineError("request", `The content of \`${name}\` must be text, bytes or null.`);
}

/** Go writes bytes into JSON as base64. */
function withBytes<T extends { changes: core.Change[] }>(result: T): T {
  const bytes = (encoded: unknown) => Uint8Array.from(atob(String(encoded ?? "")), (char) => char.charCodeAt(0));
  const changes = result.changes.map((change) => ({
    ...change,
    before: bytes(change.before),
    after: bytes(change.after),
  }));
  return { ...result, changes };
}
