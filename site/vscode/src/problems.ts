// Findings as diagnostics.
import type { Finding } from "leadline";
import * as vscode from "vscode";
import { adviceOn, ownersOf } from "./advice";
import type { Places } from "./places";

export interface Marker {
  uri: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

export interface Problem extends Marker {
  finding: Finding;
  places: Places;
  generation: number;
}

const { Error: error, Warning: warning, Information: info } = vscode.DiagnosticSeverity;
const severities = { error, warning, info };

function diagnosticOf(range: vscode.Range, message: string, severity: vscode.DiagnosticSeverity) {
  return Object.assign(new vscode.Diagnostic(range, message, severity), { source: "leadline" });
}

/** The Problems panel cuts a long line off, so there each sentence gets its own. Text in backticks stays whole. */
function inLines(message: string): string {
  if (message.length <= 100) return message;
  return message.replace(/(`+).*?\1|(?<=[.?]) (?=[A-Z`])/gs, (match) => (match === " " ? "\n" : match));
}

export async function problemOf(finding: Finding, places: Places, generation: number): Promise<Problem> {
  const cause = await places.locate(finding.cause, finding);
  const message = `${finding.message} ${adviceOn(finding)}`.trim();
  const scope = finding.trigger ? `It shows with these values:\n${finding.trigger}` : ownersOf(finding);
  const diagnostic = diagnosticOf(cause.range, `${inLines(message)}\n${scope}`.trim(), severities[finding.severity]);
  diagnostic.code = finding.rule;
  const steps = await Promise.all(
    finding.trail.map(
      async (step) => new vscode.DiagnosticRelatedInformation(await places.locate(step, finding), step.note),
    ),
  );
  if (finding.upstream) {
    const words = `The real tool says: ${finding.upstream.replace(/\s+/g, " ")}`;
    steps.push(new vscode.DiagnosticRelatedInformation(cause, words));
  }
  diagnostic.relatedInformation = steps;
  return { uri: cause.uri, diagnostic, finding, places, generation };
}

export function failureOn(uri: vscode.Uri, message: string): Marker {
  return { uri, diagnostic: diagnosticOf(new vscode.Range(0, 0, 0, 0), message, warning) };
}

export function noteOn({ uri, range }: vscode.Location, message: string): Marker {
  return { uri, diagnostic: diagnosticOf(range, inLines(message), info) };
}

/** Groups diagnostics by document. Several checks can find the same mistake in a chart, which shows once. */
export function byDocument(problems: (Marker | Problem)[]): [vscode.Uri, vscode.Diagnostic[]][] {
  const groups = new Map<string, [vscode.Uri, vscode.Diagnostic[]]>();
  const seen = new Set<string>();
  for (const problem of problems) {
    const { uri, diagnostic } = problem;
    const { message } = "finding" in problem ? problem.finding : diagnostic;
    const key = `${uri} ${diagnostic.range.start.line} ${diagnostic.range.start.character} ${message}`;
    if (seen.has(key)) continue;
    seen.add(key);
    const group = groups.get(uri.toString()) ?? [uri, []];
    groups.set(uri.toString(), group);
    group[1].push(diagnostic);
  }
  return [...groups.values()];
}
