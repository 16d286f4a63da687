import { existsSync } from "node:fs";
import { type Content, encode } from "@leadline/ui/text";
import type { ChartReference, Engine, Finding, Placement, Report, Request } from "leadline";
import * as vscode from "vscode";
import { LazyEngine } from "./engine";
import { Inputs } from "./inputs";
import { messageOf } from "./notices";
import { Panel } from "./panel";
import { nameIn } from "./paths";
import { Places } from "./places";
import { failureOn, type Marker, type Problem, problemOf } from "./problems";
import { looksLikeManifest, looksLikeSettings } from "./relevance";
import { Rounds } from "./rounds";
import { chosenChart, requestFor, type Scope, scopesOf } from "./settings";

/** An open document, and what is known of it. */
export interface Tracked {
  document: vscode.TextDocument;
  name: string;
  placement?: Placement;
  /** Other files have changed since it was placed. */
  moved?: boolean;
  failure?: string;
}

/** The latest check of one target, which may be a keystroke old. */
export interface Result {
  report: Report;
  problems: Problem[];
  /** The charts that could be fetched for it. */
  missing: ChartReference[];
}

const unplaced: Placement = { checks: [], previews: [], charts: [] };
const typingPause = 120;
const repositoryPause = 500;
const idleTime = 120_000;

export function keyOf(request: Request): string {
  return JSON.stringify(request);
}

/**
 * One repository: its open documents and its findings. One engine checks all of it, as the command does. The other
 * checks only what the visible files belong to, so that a keystroke never waits for the first.
 */
export class Project {
  readonly root: string;
  readonly tracked = new Map<vscode.TextDocument, Tracked>();
  /** Counts the changes to the files. A result holds only for the generation that it was worked out in. */
  generation = 0;
  /** Counts only those that may have changed a text, which closing a saved document does not. */
  revision = 0;
  /** The last check of the repository, which says what it covers. Of several sets of settings, it is with the first. */
  overview: Report | undefined;

  readonly #written = new vscode.EventEmitter<void>();
  /** The engines have newer files. */
  readonly onWritten = this.#written.event;
  readonly #announce: () => void;
  readonly #inputs: Inputs;
  readonly #quickEngine: LazyEngine;
  readonly #wholeEngine: LazyEngine;
  readonly #quick: Rounds;
  readonly #whole: Rounds;
  readonly #results = new Map<string, Result>();
  readonly #panel = new Panel<Problem>();
  #reports = new Map<string, Promise<Report>>();
  #proofs = new Map<string, Promise<Finding>>();
  readonly #edited = new WeakSet<vscode.TextDocument>();
  #failure: string | undefined;
  /** The generations that the engines have, that the panel is settled for, and of the latest keystroke. */
  readonly #at = { engines: 0, panel: -1, typing: 0 };
  #diskChanged = false;
  #isAwake = false;
  #idle: NodeJS.Timeout | undefined;

  constructor(root: string, announce: () => void) {
    this.root = root;
    this.#announce = announce;
    this.#quickEngine = this.newEngine();
    this.#wholeEngine = this.newEngine();
    this.#quick = new Rounds(typingPause, () => this.#checkVisible(), announce);
    this.#whole = new Rounds(repositoryPause, () => this.#checkRepository(), announce);
    this.#inputs = new Inputs(
      root,
      () => this.refresh(),
      () => this.isBusy,
    );
  }

  /** Gives an engine that starts on the files as they then are. Its owner updates and stops it. */
  newEngine(): LazyEngine {
    return new LazyEngine(
      this.root,
      () => contents(this.root, this.#unsaved()),
      (paths) => this.#noteRead(paths),
    );
  }

  get isBusy(): boolean {
    return this.#quick.isRunning || this.#whole.isRunning;
  }

  get problems(): Problem[] {
    const apart = [...this.tracked.values()].flatMap(({ placement }) => placement?.checks.filter(this.#isApart) ?? []);
    return [...this.#panel.problems, ...apart.flatMap((request) => this.resultOf(request)?.problems ?? [])];
  }

  get failures(): Marker[] {
    return [...this.tracked.values()].flatMap(({ document, failure, placement }) => {
      if (failure) return failureOn(document.uri, `This file could not be checked: ${failure}`);
      if (!this.#failure || !placement?.checks.length) return [];
      return failureOn(document.uri, `The rest of the repository could not be checked: ${this.#failure}`);
    });
  }

  /** Whether the repository's check does not cover a request, as where nothing says that a chart gets those values. */
  readonly #isApart = (request: Request) =>
    request.valueFiles !== undefined || this.#failure !== undefined || scopesOf(this.root).length === 0;

  resultOf(request: Request): Result | undefined {
    return this.#results.get(keyOf(request));
  }

  uses(document: vscode.TextDocument): boolean {
    return this.tracked.has(document) || (document.uri.scheme === "file" && this.#inputs.has(document.fileName));
  }

  open(document: vscode.TextDocument) {
    if (this.tracked.has(document)) return;
    clearTimeout(this.#idle);
    this.tracked.set(document, { document, name: nameIn(this.root, document.fileName) });
    if (document.isDirty) this.edited(document);
    else this.schedule();
  }

  close(document: vscode.TextDocument) {
    // Its unsaved text may have been thrown away.
    if (this.uses(document)) this.#change(this.#edited.has(document));
    if (this.tracked.delete(document) && this.tracked.size === 0) this.#idle = setTimeout(() => this.#rest(), idleTime);
  }

  edited(document: vscode.TextDocument) {
    if (!this.uses(document)) return;
    // A new file becomes an Application while it is typed, and an Application comes to name other files. The settings
    // come to exclude some.
    for (const one of looksLikeManifest(document) || looksLikeSettings(document) ? this.tracked.values() : []) {
      one.moved ||= one.document !== document || !one.placement?.checks.length;
    }
    this.#edited.add(document);
    this.#change();
    this.#at.typing = this.generation;
  }

  /** Files have changed on disk, or settings have, so each file may now belong elsewhere. */
  refresh() {
    for (const one of this.tracked.values()) one.moved = true;
    this.#diskChanged = true;
    this.#change();
  }

  #change(altersText = true) {
    if (altersText) this.revision++;
    this.generation++;
    this.schedule();
    this.#whole.ask();
  }

  schedule() {
    this.#quick.ask();
  }

  /** Waits until the visible files are placed and checked as they are. */
  settled(): Promise<void> {
    return this.#quick.settled();
  }

  /** Waits until all findings are those of the files as they are. */
  async allSettled() {
    while (this.isBusy) await Promise.all([this.#quick.settled(), this.#whole.settled()]);
  }

  engine(): Promise<Engine> {
    return this.#quickEngine.get();
  }

  #engineFor(request: Request): Promise<Engine> {
    return request.targets ? this.engine() : this.#wholeEngine.get();
  }

  /** Gives a file as a request's check has read it. */
  async read(file: string, request: Request): Promise<Uint8Array> {
    return (await this.#engineFor(request)).read(file);
  }

  /** Checks a request once for each state of the engines' files. */
  check(request: Request, withProofs = false): Promise<Report> {
    const asked = { ...request, skipProofs: !withProofs };
    const report = this.#reports.get(keyOf(asked)) ?? this.#engineFor(request).then((engine) => engine.check(asked));
    this.#reports.set(keyOf(asked), report);
    return report;
  }

  /** Gives a finding with its fix or suggestions. The engine tries them on every deployment, whatever the request names. */
  prove(problem: Problem): Promise<Finding> {
    const placeOf = ({ finding, generation }: Problem) => JSON.stringify([finding.rule, finding.cause, generation]);
    const isSame = (other: Problem) =>
      other.finding.fingerprint === problem.finding.fingerprint && placeOf(other) === placeOf(problem);
    const quick = [...this.#results.values()].flatMap(({ problems }) => problems);
    const { finding, places } = quick.includes(problem) ? problem : (quick.find(isSame) ?? problem);
    const key = keyOf(places.request) + finding.fingerprint;
    const proof =
      this.#proofs.get(key) ??
      this.#engineFor(places.request).then((engine) => engine.prove(places.request, finding.fingerprint));
    this.#proofs.set(key, proof);
    return proof;
  }

  #unsaved(): vscode.TextDocument[] {
    return vscode.workspace.textDocuments.filter((document) => document.isDirty && this.uses(document));
  }

  #noteRead(paths: string[]) {
    const known = this.#unsaved();
    this.#inputs.add(paths);
    for (const document of this.#unsaved()) if (!known.includes(document)) this.edited(document);
  }

  /** Gives the engines the files as they are, and returns their generation. */
  #flush(): number {
    if (this.#at.engines === this.generation) return this.generation;
    if (this.#diskChanged) this.#inputs.watchOutside();
    for (const engine of [this.#quickEngine, this.#wholeEngine]) engine.update(this.#diskChanged);
    this.#diskChanged = false;
    this.#at.engines = this.generation;
    this.#reports = new Map();
    this.#proofs = new Map();
    this.#written.fire();
    return this.generation;
  }

  /** The generation of the files that a call to the engine sees now. */
  get flushed(): number {
    return this.#at.engines;
  }

  async #checkRepository() {
    if (!this.#isAwake) return;
    const generation = this.#flush();
    let outcome: { problems: Problem[]; report: Report }[] = [];
    try {
      outcome = await Promise.all(scopesOf(this.root).map((scope) => this.#checkScope(scope, generation)));
      this.#failure = undefined;
    } catch (reason) {
      this.#failure = messageOf(reason);
    }
    // The quick checks know more of text that was typed since, and another round follows.
    if (this.#at.typing > generation || !this.#isAwake) return;
    this.#panel.settle(outcome.flatMap(({ problems }) => problems));
    this.overview = outcome[0]?.report;
    this.#at.panel = generation;
    this.#announce();
  }

  async #checkScope({ request, holds }: Scope, generation: number) {
    const report = await this.check(request);
    const places = new Places(this, request);
    const problems = await Promise.all(report.findings.map((finding) => problemOf(finding, places, generation)));
    return { problems: problems.filter(({ uri }) => holds(uri)), report };
  }

  /** Starts with what the person is looking at, and gives way to the next keystroke after each check. */
  async #checkVisible() {
    const generation = this.#flush();
    const shown = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].map((one) => one?.document);
    const rank = ({ document }: Tracked) => (shown.includes(document) ? shown.indexOf(document) : shown.length);
    const done = new Set<string>();
    for (const one of [...this.tracked.values()].sort((a, b) => rank(a) - rank(b))) {
      if (!shown.includes(one.document) && one.placement && !one.placement.checks.some(this.#isApart)) continue;
      try {
        if (!one.placement || one.failure || one.moved) await this.#place(one);
        for (const request of one.placement?.checks ?? []) {
          if (this.#quick.isDue) return;
          if (!done.has(keyOf(request))) await this.#checkOne(request, one, generation);
          done.add(keyOf(request));
        }
        one.failure = undefined;
      } catch (reason) {
        // What it belonged to may have gone meanwhile, which the next round tells.
        if (!one.moved) one.failure = messageOf(reason);
        one.placement = unplaced;
      }
    }
    for (const key of this.#results.keys()) if (!done.has(key)) this.#results.delete(key);
  }

  async #checkOne(request: Request, { document }: Tracked, generation: number) {
    const report = await this.check(request);
    const places = new Places(this, request, document.uri);
    const problems = await Promise.all(report.findings.map((finding) => problemOf(finding, places, generation)));
    const missing = report.unchecked.flatMap(({ chart }) => chart ?? []);
    if (report.findings.some(({ needs }) => needs === "chart")) {
      const { targets } = await (await this.engine()).survey({ root: request.targets?.[0] });
      missing.push(...targets.flatMap((target) => target.missing));
    }
    this.#results.set(keyOf(request), { report, problems, missing });
    if (!this.#isApart(request)) this.#panel.carryOver(keyOf(request), problems, this.#at.panel >= generation);
    this.#announce();
  }

  async #place(one: Tracked) {
    const { document, name } = one;
    one.moved = false;
    const chart = chosenChart(document.uri, name);
    if (!document.isDirty && !existsSync(document.fileName)) {
      this.#inputs.add([document.fileName]);
      one.placement = unplaced;
      return;
    }
    const request = requestFor(document.uri);
    const found = await (await this.engine()).locate(request, name);
    const checks = chart ? [{ ...request, targets: [chart], valueFiles: [name] }] : [];
    one.placement = chart === undefined ? found : { checks, previews: checks, charts: found.charts };
    // Other YAML is no reason to check a repository.
    const matters = one.placement.checks.length + one.placement.previews.length > 0 || one.placement.stray;
    if (this.#isAwake || !(matters || looksLikeSettings(document))) return;
    this.#isAwake = true;
    this.#whole.ask();
  }

  /** Lets go of the engines' memory, and of findings that nothing would keep up to date. */
  #rest() {
    this.#isAwake = false;
    this.#quickEngine.stop();
    this.#wholeEngine.stop();
    this.#panel.settle([]);
    this.#at.panel = -1;
    this.generation++;
    this.overview = undefined;
    this.#announce();
  }

  dispose() {
    clearTimeout(this.#idle);
    this.tracked.clear();
    this.#inputs.dispose();
    this.#written.dispose();
    this.#rest();
  }
}

const encodings = { utf8bom: "utf-8-bom", utf16le: "utf-16le", utf16be: "utf-16be" } as const;

/** Unsaved text goes as it would be saved, since its encoding can be the mistake. */
function contents(root: string, documents: vscode.TextDocument[]): Record<string, Content> {
  return Object.fromEntries(
    documents.map((document) => {
      const encoding = encodings[document.encoding as keyof typeof encodings] ?? "utf-8";
      return [nameIn(root, document.fileName), encode({ text: document.getText(), encoding })];
    }),
  );
}
