// The actions that need no word from the engine.
import { type Content, contentOf, retyped } from "@leadline/ui/text";
import type { Change } from "leadline";
import type { Workspace } from "../formats/saved";
import { cleanPath, type Settings } from "../formats/work";
import { survey } from "./analysis";
import { act } from "./history";
import { withOrderKept } from "./request";
import { changed, files, isWithin, settings, withMoves, without, workspace } from "./workspace";

export function withFiles(written: Iterable<[string, Content]>, from = workspace.value): Workspace {
  return changed({ files: new Map([...from.files, ...written]) }, from);
}

export function withChanges(changes: Change[], from = workspace.value): Workspace {
  return withFiles(
    changes.map(({ file, after }) => [file, contentOf(after)]),
    from,
  );
}

/** With `continues`, the edit carries on a run of typing. */
export function edit(name: string, text: string, continues = false) {
  const old = files.value.get(name);
  if (old === undefined) return;
  act({ what: `the edit of \`${name}\``, to: withFiles([[name, retyped(old, text)]]), continues });
}

export function configure(what: string, change: Partial<Settings>, continues = false) {
  act({ what: `the change of ${what}`, to: changed({ settings: { ...settings.value, ...change } }), continues });
}

export function pin() {
  act({ what: "the pin", to: changed({ pinned: { files: files.value, settings: settings.value } }) });
}

/** Says why a file cannot have a name, if it cannot. */
export function objection(typed: string, renamed?: string): string | undefined {
  const name = cleanPath(typed.trim());
  if (!name) return "Give a path inside the workspace, such as templates/service.yaml.";
  const others = [...files.value.keys()].filter((other) => !renamed || !isWithin(other, renamed));
  const clash = others.find((other) => isWithin(other, name) || isWithin(name, other));
  return clash && `${clash} is already there.`;
}

/** A new name must not change which values file wins. */
function ordered(): Workspace {
  return survey.value ? { ...workspace.value, settings: withOrderKept(survey.value, settings.value) } : workspace.value;
}

export function create(name: string) {
  act({ what: `creating \`${name}\``, to: withFiles([[name, ""]], ordered()) });
}

export function rename(path: string, name: string) {
  act({
    what: `renaming \`${path}\``,
    to: withMoves(ordered(), [[path, name]]),
    say: `Renamed \`${path}\` to \`${name}\`.`,
  });
}

export function remove(path: string) {
  const [upper, lower] = workspace.value.panes.map((name) => (name && isWithin(name, path) ? undefined : name));
  act({
    what: `deleting \`${path}\``,
    to: changed({ files: without(files.value, path), panes: [upper, lower] }),
    say: `Deleted \`${path}\`.`,
  });
}
