import type { Request } from "leadline";
import * as vscode from "vscode";
import { readChoices, writeChoices } from "./choices";

const requestFields = [
  "kubeVersion",
  "helmVersion",
  "releaseName",
  "namespace",
  "apiVersions",
  "crds",
  "clusters",
  "argocdCm",
  "generatorData",
  "repos",
  "ignore",
] satisfies (keyof Request)[];

/** What the settings add to each request about a file. The engine checks their types. */
export function requestFor(file: vscode.Uri): Request {
  const settings = vscode.workspace.getConfiguration("leadline", file);
  return Object.fromEntries(requestFields.map((field) => [field, settings.get(field) ?? undefined]));
}

/** A file outside the workspace has no settings to keep its choice in, so that lasts as long as the window. */
const unsaved = new Map<string, string | null>();

function choicesFor(file: vscode.Uri) {
  return readChoices(vscode.workspace.getConfiguration("leadline", file).get("valuesFiles"));
}

/** Gives a values file's chart, null if the file is to be left alone, and nothing if no choice was made. */
export function chosenChart(file: vscode.Uri, name: string): string | null | undefined {
  return vscode.workspace.getWorkspaceFolder(file) ? choicesFor(file).get(name) : unsaved.get(file.fsPath);
}

export async function keepChoice(file: vscode.Uri, name: string, chart: string | null | undefined) {
  const inWorkspace = vscode.workspace.getWorkspaceFolder(file) !== undefined;
  const [choices, key] = inWorkspace ? [choicesFor(file), name] : [unsaved, file.fsPath];
  if (chart === undefined) choices.delete(key);
  else choices.set(key, chart);
  if (!inWorkspace) return;
  const { Workspace, WorkspaceFolder } = vscode.ConfigurationTarget;
  await vscode.workspace
    .getConfiguration("leadline", file)
    .update("valuesFiles", writeChoices(choices), vscode.workspace.workspaceFile ? WorkspaceFolder : Workspace);
}
