// Derives a chart's values.schema.json.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as vscode from "vscode";
import { runApart } from "./errands";
import { apply, rewriteOf } from "./fixes";
import { warn } from "./notices";
import { chartOf } from "./picker";
import type { Project, Tracked } from "./project";
import { requestFor } from "./settings";

/** Helm enforces the file once it is there, so nothing is saved: that is the person's to do. */
export async function deriveSchema(project: Project, one: Tracked) {
  const chart = await chartOf(project, one);
  if (!chart) return;
  const request = { ...requestFor(one.document.uri), targets: [chart] };
  const ran = await runApart(project, "Deriving the schema", (engine) => engine.schema(request));
  if (!ran) return;
  const { json, findings, unchecked } = ran.value;
  if (!json)
    throw new Error(
      `There is no schema. ${findings.map(({ cause, message }) => `${cause.file}:${cause.line}: ${message}`)[0]}`,
    );
  const uri = vscode.Uri.file(resolve(project.root, chart, "values.schema.json"));
  const isFolder = existsSync(resolve(project.root, chart, "Chart.yaml"));
  const document = await (isFolder
    ? vscode.workspace.openTextDocument(existsSync(uri.fsPath) ? uri : uri.with({ scheme: "untitled" }))
    : vscode.workspace.openTextDocument({ language: "json" }));
  await apply({ edit: await rewriteOf([[document.uri, json]]), recode: [], holds: () => true });
  await vscode.window.showTextDocument(document);
  if (unchecked.length > 0)
    warn(`The schema leaves open what is not known: ${unchecked.map(({ what }) => what).join("; ")}.`);
}
