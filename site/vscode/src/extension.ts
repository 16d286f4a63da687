import { basename } from "node:path";
import type { ChartReference } from "leadline";
import * as vscode from "vscode";
import { checkBranches, loadTrigger } from "./branches";
import { fetchCharts, fetchLenses } from "./charts";
import { Outcomes } from "./errands";
import { apply, quickFixes } from "./fixes";
import type { Kept } from "./messages";
import { warn } from "./notices";
import { chooseChart } from "./picker";
import { type Address, contentAt, scheme } from "./places";
import { Preview, previewType } from "./preview";
import { byDocument } from "./problems";
import type { Project, Tracked } from "./project";
import { Projects } from "./projects";
import { deriveSchema } from "./schema";
import { followRename } from "./settings";
import { showStatus } from "./status";
import { carryValues } from "./upgrade";

export function activate(context: vscode.ExtensionContext) {
  const { commands, languages, window, workspace } = vscode;
  const diagnostics = languages.createDiagnosticCollection("leadline");
  const status = window.createStatusBarItem("leadline", vscode.StatusBarAlignment.Right);
  status.name = "leadline";
  const rewritten = new vscode.EventEmitter<vscode.Uri>();
  const checked = new vscode.EventEmitter<void>();
  const outcomes = new Outcomes();
  const projects = new Projects(announce);
  let preview: Preview | undefined;
  let lastActive: vscode.TextDocument | undefined;

  function announce() {
    const cleared = [...diagnostics].map(([uri]): [vscode.Uri, undefined] => [uri, undefined]);
    diagnostics.set([
      ...cleared,
      ...byDocument(projects.all.flatMap(({ failures, problems }) => [...failures, ...problems])),
    ]);
    outcomes.dropOutdated();
    checked.fire();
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
  }

  /** The file that a command is about, once the engine has placed it. */
  async function subject(uri: unknown): Promise<[Project, Tracked]> {
    const document =
      uri instanceof vscode.Uri ? await workspace.openTextDocument(uri) : window.activeTextEditor?.document;
    if (document?.uri.scheme !== "file") {
      throw new Error("Open a saved file of a chart, a kustomization, or a resource of Argo CD or Flux first.");
    }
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
      if (!(await chooseChart(project, one))) return;
      await project.settled();
    }
    if (!one.placement?.previews.length) {
      throw new Error(
        one.failure ??
          `${basename(one.name)} is no part of a chart, a kustomization, or a resource of Argo CD or Flux.`,
      );
    }
    if (preview) preview.panel.reveal(undefined, true);
    (preview ?? newPreview()).show(project, one);
  }

  function newPreview(restored?: vscode.WebviewPanel): Preview {
    preview = new Preview(context.extensionUri, restored);
    preview.panel.onDidDispose(() => {
      preview = undefined;
    });
    return preview;
  }

  async function deserializeWebviewPanel(panel: vscode.WebviewPanel, kept?: Kept) {
    const [project, one] = await subject(kept?.uri && vscode.Uri.parse(kept.uri)).catch(() => []);
    if (preview || !project || !one?.placement?.previews.length) panel.dispose();
    else newPreview(panel).show(project, one, kept?.title);
  }

  async function provideCodeActions({ uri }: vscode.TextDocument, range: vscode.Range) {
    const sources = diagnostics.get(uri)?.length ? projects.all : [];
    const actions = [...sources.map((project) => quickFixes(project, uri, range)), outcomes.quickFixes(uri, range)];
    return (await Promise.all(actions)).flat();
  }

  function provideTextDocumentContent(uri: vscode.Uri) {
    const address: Address = JSON.parse(uri.query);
    return contentAt(projects.at(address.root), address);
  }

  context.subscriptions.push(
    projects,
    diagnostics,
    outcomes,
    status,
    rewritten,
    checked,
    commands.registerCommand("leadline.openPreview", reporting(openPreview)),
    commands.registerCommand(
      "leadline.chooseChart",
      reporting(async (uri: unknown) => chooseChart(...(await subject(uri)))),
    ),
    commands.registerCommand(
      "leadline.fetchChart",
      reporting((charts?: ChartReference[]) => fetchCharts(projects, charts)),
    ),
    commands.registerCommand(
      "leadline.checkBranches",
      reporting(async (uri: unknown) => checkBranches(outcomes, ...(await subject(uri)))),
    ),
    commands.registerCommand("leadline.loadTrigger", reporting(loadTrigger)),
    commands.registerCommand(
      "leadline.deriveSchema",
      reporting(async (uri: unknown) => deriveSchema(...(await subject(uri)))),
    ),
    commands.registerCommand(
      "leadline.carryValues",
      reporting(async (uri: unknown) => carryValues(outcomes, ...(await subject(uri)))),
    ),
    window.registerWebviewPanelSerializer(previewType, { deserializeWebviewPanel }),
    languages.registerCodeLensProvider(
      { scheme: "file" },
      {
        provideCodeLenses: (document) => fetchLenses(...projects.find(document)),
        onDidChangeCodeLenses: checked.event,
      },
    ),
    workspace.onDidRenameFiles(
      reporting(async ({ files }: vscode.FileRenameEvent) => {
        for (const { oldUri, newUri } of files) await followRename(oldUri, newUri);
      }),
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
  return (...given: Arguments) => run(...given).catch(warn);
}
