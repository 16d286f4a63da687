import type { Finding, Fix } from "leadline";
import { decode, edited, encode } from "../formats/text";
import { analysis } from "./analysis";
import { open, spotlight } from "./navigation";
import { tell } from "./notice";
import { files, undoably, update, withFiles } from "./workspace";

function outcomeOf({ edits }: Fix) {
  return [...new Set(edits.map(({ file }) => file))].flatMap((file) => {
    const content = analysis.value?.files.get(file);
    const before = content === undefined ? undefined : decode(content);
    const own = edits.filter((edit) => edit.file === file);
    return before ? [{ file, content, before, after: edited(before, own) }] : [];
  });
}

export function preview(fix: Fix) {
  return outcomeOf(fix).map(({ file, before, after }) => ({ file, before: before.text, after: after.text }));
}

export function applyFix(finding: Finding) {
  const { fix } = finding;
  const outcome = fix ? outcomeOf(fix) : [];
  // Its places count in the text that was checked, and in no other.
  const isCurrent =
    analysis.value?.report.findings.includes(finding) &&
    outcome.every(({ file, content }) => files.value.get(file) === content);
  if (!fix || !isCurrent)
    return tell({ text: "The file has changed since this fix was proved. Wait for the check, and try again." });
  if (!outcome[0]) return tell({ text: "This fix is for a file that cannot be edited here.", problem: true });
  undoably(`Fixed: ${fix.title}.`, () =>
    update({ files: withFiles(outcome.map(({ file, after }) => [file, encode(after)])) }),
  );
  open(outcome[0].file);
  spotlight.value = { written: fix.edits.slice(0, 1).map((edit) => ({ ...edit, endLine: edit.line })), rendered: [] };
}
