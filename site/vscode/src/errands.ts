// Long work that the person asks for. It has an engine of its own, so that no check waits for it. Its findings are not
// kept up to date, so they go when a file changes.
import type { Engine, Finding, Range, Request } from "leadline";
import * as vscode from "vscode";
import { actionsOf, isOn } from "./fixes";
import { Places } from "./places";
import { byDocument, noteOn, type Problem, problemOf } from "./problems";
import type { Project } from "./project";

export interface Outcome {
  request: Request;
  findings: Finding[];
  /** Notes that are no findings. */
  notes?: { at: Range; text: string }[];
  unreached?: Range[];
}

export type Tell = (message: string) => void;

/** Gives nothing if the person cancels it. `holds` says whether the files are still those that it began with. */
export async function runApart<T>(project: Project, title: string, work: (engine: Engine, tell: Tell) => Promise<T>) {
  const engine = project.newEngine();
  const { revision } = project;
  const holds = () => project.revision === revision;
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    token.onCancellationRequested(() => engine.stop());
    try {
      const value = await work(await engine.get(), (message) => progress.report({ message }));
      if (!holds()) throw new Error("The files have changed meanwhile. Run the command again.");
      return { value, holds };
    } catch (reason) {
      if (token.isCancellationRequested) return undefined;
      throw reason;
    } finally {
      engine.stop();
    }
  });
}

interface Shown {
  holds(): boolean;
  request: Request;
  problems: Problem[];
  unreached: vscode.Location[];
}

/** The outcome of the last errand, in the Problems panel and in the editors. */
export class Outcomes {
  readonly #diagnostics = vscode.languages.createDiagnosticCollection("leadline-errand");
  readonly #shade = vscode.window.createTextEditorDecorationType({
    opacity: "0.6",
    backgroundColor: new vscode.ThemeColor("editor.foldBackground"),
  });
  readonly #editors = vscode.window.onDidChangeVisibleTextEditors(() => this.#decorate());
  #shown: Shown | undefined;

  async show(project: Project, { request, findings, notes = [], unreached = [] }: Outcome, holds: () => boolean) {
    const places = new Places(project, request);
    // Nothing renders again under a trigger, so its output cannot be opened.
    const written = findings.map((one) => ({ ...one, trail: one.trail.filter((step) => !step.rendered) }));
    const problems = await Promise.all(written.map((one) => problemOf(one, places, project.generation)));
    const markers = await Promise.all(notes.map(async ({ at, text }) => noteOn(await places.locate(at), text)));
    this.#shown = { holds, request, problems, unreached: await Promise.all(unreached.map((at) => places.locate(at))) };
    this.#diagnostics.clear();
    this.#diagnostics.set(byDocument([...problems, ...markers]));
    this.#decorate();
    this.dropOutdated();
  }

  dropOutdated() {
    if (!this.#shown || this.#shown.holds()) return;
    this.#shown = undefined;
    this.#diagnostics.clear();
    this.#decorate();
  }

  async quickFixes(uri: vscode.Uri, lines: vscode.Range): Promise<vscode.CodeAction[]> {
    if (!this.#shown?.holds()) return [];
    const { problems, holds, request } = this.#shown;
    const actions = problems
      .filter((problem) => isOn(problem, uri, lines))
      .map(async (problem) => [
        ...(await actionsOf(problem.finding, problem, holds)),
        ...triggerAction(problem, request),
      ]);
    return (await Promise.all(actions)).flat();
  }

  #decorate() {
    for (const editor of vscode.window.visibleTextEditors) {
      const own = this.#shown?.unreached.filter(({ uri }) => `${uri}` === `${editor.document.uri}`) ?? [];
      const outermost = own.filter(
        ({ range }) => !own.some((other) => other.range !== range && other.range.contains(range)),
      );
      editor.setDecorations(
        this.#shade,
        outermost.map(({ range }) => ({ range, hoverMessage: "No values reached this branch." })),
      );
    }
  }

  dispose() {
    for (const one of [this.#diagnostics, this.#shade, this.#editors]) one.dispose();
  }
}

function triggerAction({ finding, places, diagnostic }: Problem, { targets = [] }: Request): vscode.CodeAction[] {
  if (!finding.trigger) return [];
  const action = new vscode.CodeAction("Load the trigger as a values file", vscode.CodeActionKind.QuickFix);
  action.diagnostics = [diagnostic];
  action.command = {
    command: "leadline.loadTrigger",
    title: action.title,
    arguments: [places.project.root, targets[0], finding.trigger],
  };
  return [action];
}
