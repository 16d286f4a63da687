import { basename, posix, resolve } from "node:path";
import type { Target } from "leadline";
import * as vscode from "vscode";
import { isWithin, nameIn } from "./paths";
import type { Project, Tracked } from "./project";
import { chosenChart, keepChoice } from "./settings";

function itemOf(project: Project, chart: string) {
  return {
    chart,
    iconPath: new vscode.ThemeIcon(chart.endsWith(".tgz") ? "package" : "folder"),
    label: basename(chart === "." ? project.root : chart),
    description: posix.dirname(chart) === "." ? undefined : posix.dirname(chart),
  };
}

/** Lists the repository's charts, with those that a file is in, or is checked with, as `own`. */
export async function chartsAround(project: Project, { document, placement }: Tracked) {
  const { targets } = await (await project.engine()).survey();
  const charts = targets.filter(({ kind }) => kind === "chart");
  const used = (placement?.checks ?? []).flatMap((request) => [
    ...(request.targets ?? []),
    ...(project.resultOf(request)?.report.deployments.flatMap(({ files }) => files) ?? []),
  ]);
  const holding = charts.filter(({ name }) => isWithin(resolve(project.root, name), document.fileName));
  return { charts, own: holding.length > 0 ? holding : charts.filter(({ name }) => used.includes(name)) };
}

/** Asks for one of some charts, or for any other on the disk. */
export async function pickChart(project: Project, charts: Target[], title: string): Promise<string | undefined> {
  const items: (vscode.QuickPickItem & { chart?: string; isFolder?: boolean })[] = [
    ...charts.map(({ name, chart, version }) => ({ ...itemOf(project, name), detail: chart && `${chart} ${version}` })),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    { label: "Another folder…", isFolder: true },
    { label: "Another archive…", isFolder: false },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title,
    matchOnDescription: true,
    matchOnDetail: true,
    ignoreFocusOut: true,
  });
  if (!picked || picked.chart) return picked?.chart;
  const [uri] =
    (await vscode.window.showOpenDialog({
      title,
      defaultUri: vscode.Uri.file(project.root),
      canSelectFolders: picked.isFolder,
      canSelectFiles: !picked.isFolder,
    })) ?? [];
  return uri && nameIn(project.root, uri.fsPath);
}

/** Gives the chart that a file belongs to, and asks only where that is not one. */
export async function chartOf(project: Project, one: Tracked): Promise<string | undefined> {
  const { charts, own } = await chartsAround(project, one);
  return own.length === 1 ? own[0]?.name : pickChart(project, [...new Set([...own, ...charts])], "Which chart?");
}

/** Asks which chart a values file is for, and keeps the answer. It reports whether there was one. */
export async function chooseChart(project: Project, { document, name, placement }: Tracked): Promise<boolean> {
  const charts = placement?.charts ?? [];
  const current = chosenChart(document.uri, name);
  if (charts.length === 0 && current === undefined) {
    throw new Error(`${basename(name)} is not a values file, or there is no chart in ${basename(project.root)}.`);
  }
  const items: (vscode.QuickPickItem & { chart?: string | null })[] = [
    ...charts.map((chart) => itemOf(project, chart)),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    {
      chart: null,
      iconPath: new vscode.ThemeIcon("circle-slash"),
      label: "None",
      description: "leave this file alone",
    },
  ];
  if (current !== undefined) items.push({ iconPath: new vscode.ThemeIcon("discard"), label: "Forget my choice" });
  const picked = await vscode.window.showQuickPick(items, {
    title: `Which chart is ${name} for?`,
    placeHolder: "leadline checks the file against that chart",
    matchOnDescription: true,
    ignoreFocusOut: true,
  });
  if (!picked) return false;
  await keepChoice(document.uri, name, picked.chart);
  project.refresh();
  return true;
}
