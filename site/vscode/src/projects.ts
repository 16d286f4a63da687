import { sep } from "node:path";
import * as vscode from "vscode";
import { Project, type Tracked } from "./project";
import { looksLikeManifest, mayBeRead, mayMatter, rootOf } from "./relevance";

/** Hands what happens to documents, files and settings to the project that it concerns. */
export class Projects {
  readonly #byRoot = new Map<string, Project>();
  readonly #announce: () => void;
  readonly #subscriptions: vscode.Disposable[];

  constructor(announce: () => void) {
    this.#announce = announce;
    const { workspace, window } = vscode;
    const watcher = workspace.createFileSystemWatcher("**/*");
    this.#subscriptions = [
      watcher,
      watcher.onDidChange((uri) => this.#changedOnDisk(uri, false)),
      watcher.onDidCreate((uri) => this.#changedOnDisk(uri, true)),
      watcher.onDidDelete((uri) => this.#changedOnDisk(uri, true)),
      workspace.onDidCloseTextDocument((document) => this.find(document)[0]?.close(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.#edited(document)),
      workspace.onDidSaveTextDocument((document) => {
        this.#edited(document);
        this.#changedOnDisk(document.uri, false);
      }),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("leadline") && this.#reconfigure()),
      window.onDidChangeVisibleTextEditors(() => this.#trackVisible()),
      // A change of language closes a document and opens it again.
      workspace.onDidOpenTextDocument(() => this.#trackVisible()),
      // Nothing watches the part of a checkout that lies outside the workspace.
      window.onDidChangeWindowState(({ focused }) => {
        const isWatched = ({ root }: Project) => workspace.getWorkspaceFolder(vscode.Uri.file(root));
        for (const project of this.all) if (focused && !isWatched(project)) project.refresh(true);
      }),
    ];
    this.#trackVisible();
    for (const document of workspace.textDocuments) if (document.isDirty) void this.#consider(document);
  }

  get all(): Project[] {
    return [...this.#byRoot.values()];
  }

  at(root: string): Project {
    const project = this.#byRoot.get(root) ?? new Project(root, this.#announce);
    this.#byRoot.set(root, project);
    return project;
  }

  find(document: vscode.TextDocument | undefined): [Project?, Tracked?] {
    const project = document && this.all.find(({ tracked }) => tracked.has(document));
    return [project, document && project?.tracked.get(document)];
  }

  /** Checks a document from now on, whatever it looks like. */
  track(document: vscode.TextDocument): Project {
    const project = this.find(document)[0] ?? this.at(rootOf(document.uri));
    project.open(document);
    return project;
  }

  async #consider(document: vscode.TextDocument) {
    if ((await mayMatter(document)) && !document.isClosed) this.track(document);
  }

  #trackVisible() {
    for (const { document } of vscode.window.visibleTextEditors) {
      const [project, one] = this.find(document);
      if (one?.moved) project?.schedule();
      else if (!one) void this.#consider(document);
    }
  }

  #edited(document: vscode.TextDocument) {
    const [project] = this.find(document);
    if (project) project.edited(document);
    // A fix, or a search and replace, can change a document that is in no editor.
    else if (
      looksLikeManifest(document) ||
      !vscode.window.visibleTextEditors.some((one) => one.document === document)
    ) {
      void this.#consider(document);
    }
  }

  #changedOnDisk(uri: vscode.Uri, cameOrWent: boolean) {
    for (const project of this.all) {
      if (uri.fsPath.startsWith(project.root + sep) && mayBeRead(uri)) {
        project.refresh(cameOrWent || /\.(ya?ml|json)$/.test(uri.path));
      }
    }
  }

  #reconfigure() {
    for (const project of this.all) {
      for (const one of project.tracked.values()) one.placement = undefined;
      project.refresh(true);
    }
  }

  dispose() {
    for (const one of [...this.#subscriptions, ...this.all]) one.dispose();
  }
}
