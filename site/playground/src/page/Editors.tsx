import { Icon, IconButton } from "@leadline/ui/Icon";
import { decode } from "@leadline/ui/text";
import { useView } from "@leadline/ui/useView";
import type { Range } from "leadline";
import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { analysis, everyFinding, isBusy, survey } from "../state/analysis";
import { assistant } from "../state/assistant";
import { branches } from "../state/branches";
import { edit } from "../state/edits";
import { ask } from "../state/engine";
import { applyFix } from "../state/fixes";
import { pasteOver } from "../state/intake";
import { close, exists, screen, showUses, spotlight } from "../state/navigation";
import { prefer, preferences } from "../state/preferences";
import { files, workspace } from "../state/workspace";
import { dialog } from "./Dialog";
import { pickFiles, pickFolder } from "./Pickers";
import { Splitter } from "./Splitter";
import { useAnswer } from "./useAnswer";

export function Editors() {
  const [upper, lower] = workspace.value.panes.map((name) => (name && exists(name) ? name : undefined));
  const { rows } = preferences.value;
  return (
    <div class="editors" style={{ "--share": `${rows}%` }}>
      {upper && <Editor key="upper" name={upper} />}
      {upper && lower && (
        <Splitter label="Height of the upper editor" axis="y" share={rows} onChange={(rows) => prefer({ rows })} />
      )}
      {lower && <Editor key="lower" name={lower} />}
      {!upper && !lower && <Invitation />}
      <p id="editor-keys" hidden>
        Press Escape and then Tab to leave the editor. Alt and Enter shows where the line goes in the output. Alt, Shift
        and F goes to the findings.
      </p>
    </div>
  );
}

function Invitation() {
  if (!survey.value && isBusy.value) return <div class="skeleton" />;
  if (files.value.size > 0) return <p class="empty">Pick one of the files to see it here.</p>;
  return (
    <div class="empty invitation">
      <Icon name="upload" />
      <h2>Paste or drop whatever you have</h2>
      <p>A chart, a template, values, an Application, an ApplicationSet, a kustomization or plain manifests.</p>
      <div class="actions">
        <button type="button" class="button primary" onClick={pickFiles}>
          Open files
        </button>
        <button type="button" class="button" onClick={() => pickFolder()}>
          Open a folder
        </button>
        <button type="button" class="button" onClick={() => (dialog.value = "paste")}>
          Paste text
        </button>
      </div>
    </div>
  );
}

function linesOf({ line, endLine, endColumn }: Range): number[] {
  const last = endLine > line && endColumn === 1 ? endLine - 1 : endLine;
  return Array.from({ length: Math.min(Math.max(last - line, 0), 200) + 1 }, (_, index) => line + index);
}

/** A file of the workspace, or one in an archive, which the engine unpacks. */
function useFile(name: string) {
  const [outer = ""] = name.split("!/");
  const stored = files.value.get(outer);
  const isPacked = outer !== name;
  const { value: member, error } = useAnswer(async () => {
    if (!isPacked) return undefined;
    return { name, bytes: await ask(files.value, (core) => core.read(name)) };
  }, [name, isPacked && stored]);
  const content = isPacked ? (member?.name === name ? member.bytes : undefined) : stored;
  const decoded = useMemo(() => (content === undefined ? undefined : decode(content)), [content]);
  const problem = isPacked && error ? error : content !== undefined && !decoded ? "This file is not text." : undefined;
  return { decoded, isPacked, problem };
}

function Editor({ name }: { name: string }) {
  const { decoded, isPacked, problem } = useFile(name);
  const { id } = workspace.value;
  const { whitespace } = preferences.value;
  const [parent, view, failed] = useView(async () => {
    const { SourceView } = await import("@leadline/ui/editor/source-view");
    return (element) => new SourceView(element, { edit, pasteOver, chooseLine: showUses, fix: applyFix, assistant });
  });

  // At once, and with no effect in between, so that a keystroke is never met by the text from before it.
  useLayoutEffect(() => {
    if (decoded) view?.show({ workspace: id, name, text: decoded.text, readOnly: isPacked }, whitespace);
  }, [view, id, name, decoded, whitespace]);

  const checked = analysis.value;
  const findings = everyFinding.value;
  const isChecked = isPacked || checked?.files.get(name) === files.value.get(name);
  const explored = branches.current.value?.value.report;
  useEffect(() => {
    // Marks move with the typing until the check of the new text is in.
    if (decoded && (isChecked || !checked)) {
      view?.mark(
        [...findings, ...(explored?.findings ?? [])].filter(({ cause }) => cause.file === name && !cause.rendered),
      );
    }
  }, [view, name, findings, explored, isChecked, !decoded]);
  useEffect(() => {
    if (decoded) view?.shade(explored?.branches?.unreached.filter(({ file }) => file === name) ?? []);
  }, [view, name, explored, !decoded]);

  const lit = spotlight.value;
  useEffect(() => {
    if (!decoded) return;
    if (lit.focus?.file === name) view?.focusLine(lit.focus.line);
    view?.light(lit.written.filter(({ file }) => file === name).flatMap(linesOf));
  }, [view, name, lit, !decoded, screen.value]);

  const cut = name.lastIndexOf("/") + 1;
  const form = [
    decoded?.encoding !== "utf-8" && decoded?.encoding.toUpperCase(),
    decoded?.text.includes("\r\n") && "CRLF",
  ];
  return (
    <section class="editor" aria-label={`Editor of ${name}`}>
      <div class="pane-title">
        <Icon name={isPacked ? "lock" : "file"} />
        <h2 class="path" title={name}>
          <span>{name.slice(0, cut)}</span>
          <strong>{name.slice(cut)}</strong>
        </h2>
        <span class="rule">{[isPacked && "read-only", ...form].filter(Boolean).join(" · ")}</span>
        <IconButton
          icon="whitespace"
          label="Show whitespace"
          pressed={whitespace}
          onClick={() => prefer({ whitespace: !whitespace })}
        />
        <IconButton icon="close" label="Close the file" onClick={() => close(name)} />
      </div>
      {problem && <p class="empty">{problem}</p>}
      {failed && <p class="empty">The editor could not be loaded. Reload the page to try again.</p>}
      <div class="code-view" ref={parent} hidden={!decoded} />
    </section>
  );
}
