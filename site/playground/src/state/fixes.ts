import { counted } from "@leadline/ui/Prose";
import { decode, edited, encode } from "@leadline/ui/text";
import type { Change, Engine, Fix } from "leadline";
import type { Files } from "../formats/work";
import { analysis, report } from "./analysis";
import { since } from "./base";
import { branches, checkBranches } from "./branches";
import { withChanges, withFiles } from "./edits";
import { ask, surveyOf } from "./engine";
import { act, actLater } from "./history";
import { open, spotlight } from "./navigation";
import { tell } from "./notice";
import { type Requests, requestsOf } from "./request";
import { compareVersions, upgrade } from "./upgrade";
import { files, settings } from "./workspace";

/** Finds the finding that offers a fix, and the files on which that was proved. */
function sourceOf(fix: Fix) {
  const [of, explored, carried] = [analysis.value, branches.shown.value, upgrade.shown.value];
  const isChecked = of?.files === files.value && of.settings === settings.value;
  return [
    { files: of?.files, findings: report.value?.findings, holds: isChecked },
    {
      files: explored?.of.files,
      findings: explored?.value.report.findings,
      holds: !!branches.current.value,
      next: checkBranches,
    },
    {
      files: carried?.of.files,
      findings: carried?.value.findings,
      holds: !!upgrade.current.value,
      next: compareVersions,
    },
  ].flatMap(({ findings = [], ...source }) =>
    findings.flatMap((finding) =>
      finding.fix === fix || finding.suggestions?.includes(fix) ? { ...source, finding } : [],
    ),
  )[0];
}

function outcomeOf(fix: Fix) {
  const { edits } = fix;
  const proved = sourceOf(fix)?.files;
  return [...new Set(edits.map(({ file }) => file))].flatMap((file) => {
    const content = proved?.get(file);
    const before = content === undefined ? undefined : decode(content);
    const own = edits.filter((edit) => edit.file === file);
    return before ? [{ file, content, before, after: edited(before, own) }] : [];
  });
}

export function preview(fix: Fix) {
  return outcomeOf(fix).map(({ file, before, after }) => ({ file, before: before.text, after: after.text }));
}

let applied: { fix: Fix; to: Files } | undefined;

export function applyFix(fix: Fix) {
  // Its button stays until the next check is in, and may be pressed again.
  if (applied?.fix === fix && applied.to === files.value) return;
  const outcome = outcomeOf(fix);
  // It is proved for the files and settings that were checked, and for no others.
  const source = sourceOf(fix);
  if (!source?.holds)
    return tell({ text: "Something has changed since this fix was proved. Wait for the check, and try again." });
  if (!outcome[0]) return tell({ text: "This fix is for a file that cannot be edited here.", problem: true });
  const to = withFiles(outcome.map(({ file, after }) => [file, encode(after)]));
  applied = { fix, to: to.files };
  if (fix === source.finding.fix) act({ what: "the fix", to, say: `Fixed: ${fix.title}.` });
  else act({ what: "the suggestion", to, say: `Applied: ${fix.title}.` });
  open(outcome[0].file);
  spotlight.value = { written: fix.edits.slice(0, 1).map((edit) => ({ ...edit, endLine: edit.line })), rendered: [] };
  void source.next?.();
}

/** Has the engine rewrite files, as one action. */
function rewrite(
  what: string,
  work: (core: Engine, requests: Requests) => Promise<{ changes: Change[]; say: string }>,
) {
  return actLater("Nothing was changed.", async (from) => {
    const requests = requestsOf(await surveyOf(from.files), from.settings);
    if (!requests) return undefined;
    const { changes, say } = await ask(from.files, (core) => work(core, requests));
    if (changes.length === 0) throw new Error(say);
    return { what, say, to: withChanges(changes, from) };
  });
}

export function fixAll() {
  const { base, requests } = analysis.value ?? {};
  const deployment = requests?.checked.deployment;
  return rewrite("the fixes", async (core, { checked }) => {
    const { changes, fixed, report } = await core.fix(since(core, base, { ...checked, deployment }));
    const hasChoices = report.findings.some(({ suggestions }) => suggestions?.length);
    const left = hasChoices ? " Suggestions are left for you to choose." : "";
    return { changes, say: `Fixed ${counted(fixed.length, "finding")}.${left}` };
  });
}

export function migrate(target: string) {
  return rewrite("the migration", async (core, { shown }) => {
    const { changes, findings, unchecked } = await core.migrate({ ...shown, targets: [target] });
    const done = changes.length > 0 ? ["Moved to `goTemplate`, with the same Applications."] : [];
    const next = unchecked.length > 0 ? ["Add what the findings list as unchecked, and migrate again."] : [];
    return { changes, say: [...done, ...findings.map(({ message }) => message), ...next].join(" ") };
  });
}
