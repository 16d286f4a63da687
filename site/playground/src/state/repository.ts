// What is shown of a repository: the deployment that is picked, or else all of it.
import type { Deployment, Finding, Rendering, Report, Request } from "leadline";
import { type Subject, since } from "./base";
import { ask } from "./engine";
import { checkWhole } from "./overview";
import type { Requests } from "./request";

/** The result of one round of checking. */
export interface View {
  requests: Requests;
  /** It has no fixes yet. */
  report: Report;
  rendering: Rendering;
  /** In a repository, the deployment that `rendering` is of. */
  shown?: Deployment;
  /** Set if `report` is only of that one, and of those below it. */
  isPicked?: boolean;
}

const separator = " > ";
/** How long the files stay as they are before the rest of the repository is checked. */
const pause = 400;

/** Whether an ID is that of a deployment, or of one below it. */
export function isUnder(id: string, top: string): boolean {
  return id === top || id.startsWith(top + separator);
}

export function affects({ deployments = [] }: Finding, top: string): boolean {
  return deployments.some((id) => isUnder(id, top));
}

/** An edit can break or rename the picked deployment. The one above it then has the finding. */
async function viewOfPicked({ files, settings, base }: Subject, whole: Request): Promise<View | undefined> {
  for (const steps = settings.deployment?.split(separator) ?? []; steps.length > 0; steps.pop()) {
    const request = { ...whole, deployment: steps.join(separator) };
    const report = await ask(files, (core) => core.check(since(core, base, { ...request, skipProofs: true })));
    const shown = report.deployments.find(({ id }) => id === request.deployment);
    if (!shown) continue;
    const rendering = await ask(files, (core) => core.render(request));
    return { requests: { shown: request, checked: request }, report, rendering, shown, isPicked: true };
  }
  return undefined;
}

/** The picked deployment is checked first, and the rest behind it. It gives nothing if `interruption` ends the wait. */
export async function viewOfRepository(
  of: Subject,
  whole: Request,
  interruption: () => Promise<undefined>,
): Promise<View | undefined> {
  const picked = await viewOfPicked(of, whole);
  if (picked) {
    // The tree tells of its failure.
    checkWhole(of, whole, pause).catch(() => {});
    return picked;
  }
  const report = await Promise.race([checkWhole(of, whole), interruption()]);
  if (!report) return undefined;
  // Manifests say more than the Applications that lead to them.
  const parents = new Set(report.deployments.map(({ parent }) => parent));
  const all = report.deployments.filter(({ id, group }) => !group && !parents.has(id));
  const shown = all.find(({ verdict, needs }) => verdict !== "unchecked" && !needs) ?? all[0];
  const request = { ...whole, deployment: shown?.id };
  const rendering = shown
    ? await ask(of.files, (core) => core.render(request))
    : { yaml: "", outputs: [], findings: [], unchecked: [] };
  return { requests: { shown: request, checked: whole }, report, rendering, shown };
}

/**
 * The findings of one deployment once the whole is checked, which knows more: of names that clash, or of a shared
 * setting that another chart reads. The fixes are those of its own check.
 */
export function inContext(own: Report, whole: Report, id: string): Report {
  const proved = new Map(own.findings.map((finding) => [finding.fingerprint, finding]));
  const parts = new Set(partsOf(own, id));
  // A finding that is about several together names none, and counts for the one on whose file it stands.
  const isOwn = (finding: Finding) => (finding.deployments ? affects(finding, id) : parts.has(finding.cause.file));
  const findings = whole.findings
    .filter((finding) => proved.has(finding.fingerprint) || isOwn(finding))
    .map((finding) => {
      const { fix, suggestions, unproved } = proved.get(finding.fingerprint) ?? {};
      return { ...finding, fix, suggestions, unproved };
    });
  return { ...own, findings };
}

/** The files and folders that a deployment and those below it are made of. */
export function partsOf({ deployments }: Report, top: string): string[] {
  return [...new Set(deployments.flatMap(({ id, files }) => (isUnder(id, top) ? files : [])))];
}
