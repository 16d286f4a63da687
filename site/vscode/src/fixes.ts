// Proved fixes and suggestions as quick fixes.
import { basename } from "node:path";
import { decode } from "@leadline/ui/text";
import type { Finding, Fix } from "leadline";
import * as vscode from "vscode";
import type { Places } from "./places";
import type { Problem } from "./problems";
import type { Project } from "./project";
import { protectionOf } from "./protection";

export interface Repair {
  edit: vscode.WorkspaceEdit;
  /** Files that must also be saved as UTF-8. */
  recode: vscode.Uri[];
  /** Whether the files are still those on which it was proved. */
  holds(): boolean;
}

export async function repairOf(fix: Fix, places: Places, generation: number): Promise<Repair> {
  const edit = new vscode.WorkspaceEdit();
  const recode: vscode.Uri[] = [];
  for (const one of fix.edits) {
    const { uri, range } = await places.locate(one);
    edit.replace(uri, range, one.text);
    if (one.encoding) recode.push(uri);
  }
  return { edit, recode, holds: () => places.project.generation === generation };
}

/** Gives documents new texts, as one step of the editor's undo. */
export async function rewriteOf(texts: [vscode.Uri, string][]): Promise<vscode.WorkspaceEdit> {
  const edit = new vscode.WorkspaceEdit();
  for (const [uri, text] of texts) {
    const { lineCount } = await vscode.workspace.openTextDocument(uri);
    edit.replace(uri, new vscode.Range(0, 0, lineCount, 0), text);
  }
  return edit;
}

async function refusalOf({ edit }: Repair): Promise<string | undefined> {
  for (const [{ fsPath }] of edit.entries()) {
    const why = await protectionOf(fsPath);
    if (why) return `${basename(fsPath)} is left as it is: ${why}.`;
  }
  return undefined;
}

export function isOn({ uri: own, diagnostic: { range } }: Problem, uri: vscode.Uri, lines: vscode.Range): boolean {
  return `${own}` === `${uri}` && lines.end.line >= range.start.line && lines.start.line <= range.end.line;
}

/** Proves the findings on some lines only now, since that takes many times longer than finding them. */
export async function quickFixes(project: Project, uri: vscode.Uri, lines: vscode.Range): Promise<vscode.CodeAction[]> {
  const here = () => project.problems.filter((problem) => problem.finding.unproved && isOn(problem, uri, lines));
  const isCurrent = ({ generation }: Problem) => generation === project.generation;
  await project.settled();
  if (!here().every(isCurrent)) await project.allSettled();
  const actions = await Promise.all(
    here()
      .filter(isCurrent)
      .map(async (problem) => actionsOf(await project.prove(problem), problem)),
  );
  // The checks of several charts can each find one mistake.
  return actions.flat().filter(({ title }, index, all) => all.findIndex((one) => one.title === title) === index);
}

/** `holds` takes the place of the problem's generation in saying how long they may be applied. */
export function actionsOf({ fix, suggestions = [] }: Finding, problem: Problem, holds?: Repair["holds"]) {
  return Promise.all([fix ?? [], suggestions].flat().map((one) => actionOf(one, one === fix, problem, holds)));
}

/** Only a proved fix is preferred, which is what Auto Fix applies. Neither is of the kind that "fix all" applies. */
async function actionOf(
  fix: Fix,
  isProved: boolean,
  problem: Problem,
  holds?: Repair["holds"],
): Promise<vscode.CodeAction> {
  const repair = await repairOf(fix, problem.places, problem.generation);
  const title = isProved ? fix.title : `Suggestion: ${fix.title}. ${fix.effect}`;
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [problem.diagnostic];
  const reason = await refusalOf(repair);
  if (reason) action.disabled = { reason };
  action.isPreferred = isProved && !reason;
  action.command = { command: "leadline.repair", title, arguments: [{ ...repair, holds: holds ?? repair.holds }] };
  return action;
}

export async function apply(repair: Repair) {
  const refusal = await refusalOf(repair);
  if (refusal) throw new Error(refusal);
  if (!repair.holds()) throw new Error("The files have changed since this fix was proved. Try it again.");
  if (!(await vscode.workspace.applyEdit(repair.edit))) throw new Error("The editor refused the fix.");
  // No edit can change an encoding, so the file is saved and then written anew.
  for (const uri of repair.recode) {
    const document = await vscode.workspace.openTextDocument(uri);
    if (document.isDirty && !(await document.save())) continue;
    const text = decode(await vscode.workspace.fs.readFile(uri))?.text ?? document.getText();
    await vscode.workspace.fs.writeFile(uri, new TextEncoder().encode(text));
    await vscode.workspace.openTextDocument(uri, { encoding: "utf8" });
  }
}
