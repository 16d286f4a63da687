// Checks a chart under the values that reach its other branches.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import * as vscode from "vscode";
import { type Outcomes, runApart } from "./errands";
import { inform } from "./notices";
import { nameIn } from "./paths";
import { chartOf } from "./picker";
import type { Project, Tracked } from "./project";
import { keepChoice, requestFor } from "./settings";

/** The chart has only its defaults, since a trigger is then checked as any values file is: by itself. */
export async function checkBranches(outcomes: Outcomes, project: Project, one: Tracked) {
  const chart = await chartOf(project, one);
  if (!chart) return;
  const request = { ...requestFor(one.document.uri), targets: [chart] };
  const ran = await runApart(project, "Checking all branches", (engine, tell) =>
    engine.check({ ...request, allBranches: true }, (done, total) => tell(`${done} of ${total} reached`)),
  );
  if (!ran) return;
  const { findings, branches, unchecked } = ran.value;
  const known = new Set(project.problems.map(({ finding }) => finding.fingerprint));
  const fresh = findings.filter(({ fingerprint }) => !known.has(fingerprint));
  await outcomes.show(project, { request, findings: fresh, unreached: branches?.unreached }, ran.holds);
  const news = [
    `Reached ${branches?.reached ?? 0} of ${branches?.total ?? 0} branches of ${chart}.`,
    branches?.unreached.length && "The others are shaded, and not checked.",
    `Findings: ${findings.length}.`,
    unchecked.length && `Not checked: ${unchecked.map(({ what }) => what).join("; ")}.`,
  ];
  void inform(news.filter(Boolean).join(" "));
  if (findings.length > 0) await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

/** Makes a new values file: in the chart's folder, or else beside its archive, with that as its chosen chart. */
export async function loadTrigger(root: string, chart: string, trigger: string) {
  const path = resolve(root, chart);
  const isFolder = statSync(path).isDirectory();
  const named = (suffix: string) => join(isFolder ? path : dirname(path), `values-trigger${suffix}.yaml`);
  let file = named("");
  for (let number = 2; existsSync(file); number++) file = named(`-${number}`);
  const uri = vscode.Uri.file(file);
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(uri, { contents: new TextEncoder().encode(trigger) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The editor refused to make the file.");
  if (!isFolder) await keepChoice(uri, nameIn(root, file), chart);
  await vscode.window.showTextDocument(uri);
}
