import type { Request } from "leadline";
import type * as vscode from "vscode";
import type { Project, Tracked } from "./project";

export function titleOf({ targets = [], valueFiles = [] }: Request): string {
  return [targets[0] === "." ? "This folder" : targets[0], ...valueFiles].join(" + ");
}

/** Says how the active file is checked and what is not, since an empty Problems panel can mean either. */
export function showStatus(item: vscode.StatusBarItem, project?: Project, one?: Tracked) {
  const checks = one?.placement?.checks ?? [];
  if (!project || (checks.length === 0 && !one?.placement?.stray)) return item.hide();
  item.command = checks.length ? "leadline.openPreview" : "leadline.chooseChart";
  const reports = checks.map((request) => project.reportOf(request));
  const unchecked = new Set(
    reports.flatMap((report) => report?.unchecked.map(({ what, why }) => `${what}: ${why}`) ?? []),
  );
  const hasFindings = reports.some((report) => report?.findings.some(({ severity }) => severity !== "info"));
  if (checks.length === 0) item.text = "$(question) leadline: choose a chart";
  else if (one?.failure || hasFindings) item.text = "$(warning) leadline";
  else if (reports.includes(undefined)) item.text = "$(loading~spin) leadline";
  else if (unchecked.size) item.text = `$(circle-slash) leadline: ${unchecked.size} unchecked`;
  else item.text = "$(check) leadline";
  item.tooltip = checks.length
    ? [
        `Checked as part of ${checks.map(titleOf).join(", ")}`,
        ...[...unchecked].slice(0, 8).map((line) => `Not checked: ${line}`),
      ].join("\n\n")
    : "No Application names this values file, and no chart holds it.";
  item.show();
}
