// The ways out: downloads and the clipboard.
import { verdictOf } from "@leadline/ui/Findings";
import { placeName } from "@leadline/ui/Prose";
import type { Target } from "leadline";
import { toMarkdown } from "../formats/markdown";
import type { Files } from "../formats/work";
import { type Analysis, analysis } from "./analysis";
import { since } from "./base";
import { ask } from "./engine";
import { complain, tell } from "./notice";
import { files } from "./workspace";

export function save(name: string, content: BlobPart) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadWorkspace() {
  return downloadFiles(files.value);
}

export async function downloadFiles(chosen: Files) {
  try {
    save("workspace.zip", (await import("../formats/zip")).zip(chosen));
  } catch (reason) {
    complain("The workspace could not be packed.", reason);
  }
}

/** What the real tool prints, or, where it fails, all that there is. */
function outputText({ rendering }: Analysis): string {
  const parts = rendering.outputs.filter(({ text }) => text.trim());
  return rendering.yaml || parts.map(({ source, text }) => `---\n# Source: ${source}\n${text.trimEnd()}\n`).join("");
}

export function downloadOutput() {
  if (analysis.value) save("output.yaml", outputText(analysis.value));
}

export async function downloadSchema({ name }: Target) {
  tell({ text: "Deriving the schema…" });
  try {
    const { json, findings, unchecked } = await ask(files.value, (core) => core.schema({ targets: [name] }));
    if (!json) throw new Error(findings.map(({ cause, message }) => `${placeName(cause)}: ${message}`)[0]);
    save("values.schema.json", json);
    const open =
      unchecked.length > 0 ? ` It leaves open what is not known: ${unchecked.map(({ what }) => what).join("; ")}.` : "";
    tell({
      text: `Downloaded \`values.schema.json\`, to put beside the Chart.yaml of \`${name}\`.${open}`,
      problem: !!open,
    });
  } catch (reason) {
    complain("There is no schema.", reason);
  }
}

/** Pages that are not served over HTTPS have no clipboard, and the person may refuse it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

async function copyAndTell(text: string, what: string) {
  const refusal = { text: "The browser does not let this page use the clipboard.", problem: true };
  tell((await copy(text)) ? { text: `Copied ${what}.` } : refusal);
}

export async function copyOutput() {
  if (analysis.value) await copyAndTell(outputText(analysis.value), "the output");
}

export async function copyReport() {
  if (!analysis.value) return;
  const { files, base, requests } = analysis.value;
  const request = requests.checked;
  try {
    const report = await ask(files, (core) => core.check(since(core, base, { ...request, maskSecrets: true })));
    await copyAndTell(toMarkdown(report, request, verdictOf(report).text), "the report, with secrets masked");
  } catch (reason) {
    complain("The report could not be made.", reason);
  }
}
