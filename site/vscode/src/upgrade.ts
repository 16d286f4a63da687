// Carries the values in a file from one version of their chart to another.
import { basename, resolve } from "node:path";
import { decode } from "@leadline/ui/text";
import type { Upgrade } from "leadline";
import * as vscode from "vscode";
import { type Outcomes, runApart } from "./errands";
import { apply, rewriteOf } from "./fixes";
import { inform } from "./notices";
import { chartsAround, pickChart } from "./picker";
import type { Project, Tracked } from "./project";
import { requestFor } from "./settings";

const carry = "Carry the values";

function summaryOf({ findings, changes, defaults, unchecked, complete }: Upgrade): string {
  const carried = changes.length > 0 ? findings.filter(({ fix }) => fix).length : 0;
  const left = findings.filter(({ fix, severity }) => !fix && severity !== "info").length;
  const parts = [
    carried ? `Settings to carry: ${carried}.` : complete && "The values fit the new version.",
    left && `Left for you: ${left}.`,
    defaults.length && `Changed defaults: ${defaults.length}.`,
    carried + left + defaults.length && "Problems lists each.",
    unchecked.length && `Not checked: ${unchecked.map(({ what, why }) => `${what}: ${why}`).join("; ")}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

export async function carryValues(outcomes: Outcomes, project: Project, one: Tracked) {
  const { charts, own } = await chartsAround(project, one);
  const file = basename(one.name);
  const older = await pickChart(project, [...new Set([...own, ...charts])], `Which version is ${file} written for?`);
  if (!older) return;
  const { chart } = charts.find(({ name }) => name === older) ?? {};
  const others = charts
    .filter(({ name }) => name !== older)
    .sort((a, b) => Number(b.chart === chart) - Number(a.chart === chart));
  const newer = await pickChart(project, others, `Carry ${file} to which version?`);
  if (!newer) return;
  const request = { ...requestFor(one.document.uri), targets: [newer], valueFiles: [one.name] };

  async function compare(before: string) {
    const ran = await runApart(project, "Comparing the two versions", (engine) =>
      engine.upgrade({ targets: [before] }, request),
    );
    if (!ran) return undefined;
    const notes = ran.value.defaults.map(({ origin, path, before, after, effect }) => ({
      at: origin,
      text: `The default of \`${path}\` was \`${JSON.stringify(before)}\`, and is \`${JSON.stringify(after)}\`. ${effect}`,
    }));
    await outcomes.show(project, { request, findings: ran.value.findings, notes }, ran.holds);
    return ran;
  }

  const ran = await compare(older);
  if (!ran) return;
  const { changes } = ran.value;
  if (changes.length === 0) return void inform(summaryOf(ran.value));
  if ((await inform(summaryOf(ran.value), carry)) !== carry) return;
  const texts = changes.map(({ file, after }): [vscode.Uri, string] => {
    const text = decode(after)?.text;
    if (text === undefined) throw new Error(`${file} is not text.`);
    return [vscode.Uri.file(resolve(project.root, file)), text];
  });
  await apply({ edit: await rewriteOf(texts), recode: [], holds: ran.holds });
  // The lines of what is left have moved.
  await project.settled();
  const rest = await compare(older);
  if (rest) void inform(`Carried. ${summaryOf(rest.value)}`);
}
