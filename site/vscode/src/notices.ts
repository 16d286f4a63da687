import * as vscode from "vscode";

export function messageOf(reason: unknown): string {
  return reason instanceof Error ? reason.message : String(reason);
}

/** A notification makes a link of Markdown's `[text](command:…)`, which a file's or a chart's name could hold. */
export function inert(text: string): string {
  return text.replaceAll("](", "] (");
}

export function warn(reason: unknown) {
  void vscode.window.showWarningMessage(inert(messageOf(reason)));
}

/** Gives the offer that the person takes, if any. */
export async function inform(text: string, ...offers: string[]): Promise<string | undefined> {
  return vscode.window.showInformationMessage(inert(text), ...offers);
}
