import { basename } from "node:path";
import * as vscode from "vscode";
import { messageOf } from "./engine";
import { chooseChart } from "./picker";
import { type Address, contentAt, scheme } from "./places";
import { Preview } from "./preview";
import { apply, byDocument, quickFixes } from "./problems";
import type { Project, Tracked } from "./project";
import { Projects } from "./projects";
import { showStatus } from "./status";

export function activate(context: vscode.ExtensionContext) {
  const { commands, languages, window, workspace } = vscode;
  const diagnostics = languages.createDiagnosticCollection("leadline");
  const status = window.createStatusBarItem("leadline", vscode.StatusBarAlignment.Right);
  status.name = "leadline";
  const rewritten = new vscode.EventEmitter<vscode.Uri>();
  const projects = new Projects(announce);
  const asked = new Set<string>();
  let preview: Preview | undefined;
  let lastActive: vscode.TextDocument | undefined;

  const problems = () => byDocument(projects.all.flatMap((project) => project.problems));

  function announce() {
    const groups = problems();
    const cleared = [...diagnostics].map(([uri]): [vscode.Uri, undefined] => [uri, undefined]);
    const found = groups.map(([uri, all]): [vscode.Uri, vscode.Diagnostic[]] => [
      uri,
      all.map((one) => one.diagnostic),
    ]);
    diagnostics.set([...cleared, ...found]);
    const placed = projects.all
      .flatMap(({ tracked }) => [...tracked.values()])
      .filter((one) => one.placement?.previews.length);
    void commands.executeCommand(
      "setContext",
      "leadline.placed",
      placed.map(({ document }) => document.fileName),
    );
    for (const { uri } of workspace.textDocuments) if (uri.scheme === scheme) rewritten.fire(uri);
    followEditor();
  }

  function followEditor() {
    const [project, one] = projects.find(window.activeTextEditor?.document);
    showStatus(status, project, one);
    // A click in the preview leaves no editor active, and may come before the last one's file is placed.
    lastActive = window.activeTextEditor?.document ?? lastActive;
    preview?.follow(...projects.find(lastActive));
    // Once the person types, a picker would take their keystrokes. The status bar asks instead.
    if (project && one?.placement?.stray && !one.document.isDirty && !asked.has(one.document.fileName)) {
      void reporting(() => ask(project, one))();
    }
  }

  function ask(project: Project, one: Tracked) {
    asked.add(one.document.fileName);
    return chooseChart(project, one);
  }

  /** The file that a command is about, once the engine has placed it. */
  async function subject(uri: unknown): Promise<[Project, Tracked]> {
    const document =
      uri instanceof vscode.Uri ? await workspace.openTextDocument(uri) : window.activeTextEditor?.document;
    if (document?.uri.scheme !== "file") {
      throw new Error("Open a saved file of a chart, an Application, an ApplicationSet or a kustomization first.");
    }
    asked.add(document.fileName);
    const project = projects.track(document);
    await window.withProgress({ location: vscode.ProgressLocation.Window, title: "leadline" }, () => project.settled());
    const one = project.tracked.get(document);
    if (!one) throw new Error(`${basename(document.fileName)} was closed.`);
    return [project, one];
  }

  async function openPreview(uri: unknown) {
    if (preview && !uri && window.activeTextEditor?.document.uri.scheme !== "file") return preview.panel.reveal();
    const [project, one] = await subject(uri);
    if (!one.placement?.previews.length && one.placement?.charts.length) {
      if (!(await ask(project, one))) return;
      await project.settled();
    }
    if (!one.placement?.previews.length) {
      throw new Error(one.failure ?? `${basename(one.name)} is no part of a chart, an Application or a kustomization.`);
    }
    if (preview) preview.panel.reveal(undefined, true);
    else {
      preview = new Preview(context.extensionUri);
      preview.panel.onDidDispose(() => {
        preview = undefined;
      });
    }
    preview.show(project, one);
  }

  async function provideCodeActions(document: vscode.TextDocument, range: vscode.Range) {
    if (!diagnostics.get(document.uri)?.length) return [];
    await Promise.all(projects.all.map((project) => project.settled()));
    return quickFixes(problems().find(([uri]) => `${uri}` === `${document.uri}`)?.[1] ?? [], range);
  }

  function provideTextDocumentContent(uri: vscode.Uri) {
    const address: Address = JSON.parse(uri.query);
    return contentAt(projects.at(address.root), address);
  }

  context.subscriptions.push(
    projects,
    diagnostics,
    status,
    rewritten,
    commands.registerCommand("leadline.openPreview", reporting(openPreview)),
    commands.registerCommand(
      "leadline.chooseChart",
      reporting(async (uri: unknown) => ask(...(await subject(uri)))),
    ),
    commands.registerCommand("leadline.repair", reporting(apply)),
    languages.registerCodeActionsProvider(
      { scheme: "file" },
      { provideCodeActions },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    workspace.registerTextDocumentContentProvider(scheme, { provideTextDocumentContent, onDidChange: rewritten.event }),
    window.onDidChangeActiveTextEditor(followEditor),
    window.onDidChangeTextEditorSelection(({ textEditor, selections: [selection], kind }) => {
      const [project, one] = projects.find(textEditor.document);
      const { Keyboard, Mouse } = vscode.TextEditorSelectionChangeKind;
      if (project && one && selection && (kind === Keyboard || kind === Mouse)) {
        preview?.pointAt(project, one, selection.active.line + 1);
      }
    }),
  );
}

/** Shows why a command could not run, without the editor's "command failed" around it. */
function reporting<Arguments extends unknown[]>(run: (...given: Arguments) => Promise<unknown>) {
  return (...given: Arguments) =>
    run(...given).catch((reason) => void vscode.window.showWarningMessage(messageOf(reason)));
}
