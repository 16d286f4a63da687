// Finds the work to open, and keeps it saved. A link or an example opens as a workspace of its own, so nothing that
// the person had is ever overwritten.
import { effect, signal, untracked } from "@preact/signals";
import { fromFragment, isLink } from "../formats/link";
import { Shelf, type Summary, type Workspace } from "../formats/saved";
import { expect } from "./arrivals";
import { examples, workspaceOf } from "./examples";
import { complain, tell } from "./notice";
import { newId, newWorkspace, workspace } from "./workspace";

/** What a tab remembers across a reload, in its history entry. */
interface Bookmark {
  id?: string;
  example?: string;
}

export const recent = signal<Summary[]>([]);
export const unsaved = signal(false);

let shelf: Shelf | undefined;
let saved: Workspace | undefined;
/** The work that the link in the address bar stands for. */
let linked: Workspace | undefined;
let claimed: string | undefined;
let release = () => {};

/** Two tabs must not save over each other, so only one at a time holds a workspace's id. */
function claim(id: string): Promise<boolean> {
  release();
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(true);
    const hold = (lock: Lock | null) => {
      resolve(!!lock);
      return new Promise<void>((done) => {
        if (lock) release = done;
        else done();
      });
    };
    navigator.locks.request(`leadline ${id}`, { ifAvailable: true }, hold).catch(() => resolve(true));
  });
}

export async function reopen(id: string) {
  if (!shelf) throw new Error("This browser's storage cannot be used.");
  const stored = await shelf.load(id);
  saved = id === claimed || (await claim(id)) ? stored : { ...stored, id: newId() };
  if (saved === stored) claimed = id;
  workspace.value = saved;
  history.replaceState({ id } satisfies Bookmark, "");
}

export async function forgetOthers() {
  const others = recent.value.filter(({ id }) => id !== workspace.value.id);
  await shelf?.forget(others.map(({ id }) => id));
  recent.value = (await shelf?.list()) ?? [];
}

function titleOf({ files }: Workspace): string {
  const tops = [...new Set([...files.keys()].map((name) => name.split("/")[0]))].sort();
  return tops.slice(0, 3).join(", ") + (tops.length > 3 ? ", …" : "") || "Empty workspace";
}

function isWorthSaving({ id, example, settings, pinned, files }: Workspace): boolean {
  const hasChoices = pinned || settings.target || settings.valueFiles || Object.keys(settings.flags).length > 0;
  return example ? !!hasChoices : files.size > 0 || recent.value.some((summary) => summary.id === id);
}

async function save(current: Workspace) {
  if (current === saved) return;
  saved = current;
  if (!isWorthSaving(current)) return;
  try {
    if (!shelf) throw new Error("no storage");
    await shelf.save(current, titleOf(current));
    recent.value = await shelf.list();
    unsaved.value = false;
  } catch (reason) {
    saved = undefined;
    if (unsaved.value) return;
    unsaved.value = true;
    const why = reason instanceof DOMException && reason.name === "QuotaExceededError" ? "is full" : "cannot be used";
    tell({
      text: `This browser's storage ${why}, so your work is not being saved. It stays on this page: download it to keep it.`,
      problem: true,
    });
  }
}

function bookmark(current: Workspace) {
  const next: Bookmark = isWorthSaving(current) ? { id: current.id } : { example: current.example };
  const isLinked = linked?.files === current.files && linked.settings === current.settings;
  const isSame = JSON.stringify(next) === JSON.stringify(history.state);
  if (isLink(location.hash) && !isLinked) history.replaceState(next, "", location.pathname + location.search);
  else if (!isSame) history.replaceState(next, "");
}

function keepSaving() {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let last = workspace.value;
  const flush = () => {
    clearTimeout(timer);
    void save(last);
  };
  effect(() => {
    const current = workspace.value;
    untracked(() => {
      if (current.id !== last.id) flush();
      last = current;
      if (current === saved) return;
      if (current.id !== claimed) void claim(current.id);
      claimed = current.id;
      bookmark(current);
      // Copying a large workspace on each keystroke would be felt.
      const size = [...current.files.values()].reduce((sum, content) => sum + content.length, 0);
      clearTimeout(timer);
      if (size < 1 << 20) flush();
      else timer = setTimeout(flush, 500);
    });
  });
  document.addEventListener("visibilitychange", flush);
  addEventListener("pagehide", flush);
}

export function showLink(fragment: string) {
  linked = workspace.value;
  history.replaceState(history.state, "", fragment);
}

async function openLink(): Promise<boolean> {
  if (!isLink(location.hash)) return false;
  try {
    linked = newWorkspace(await fromFragment(location.hash));
    workspace.value = linked;
    expect([...linked.files.keys()]);
    return true;
  } catch (reason) {
    complain("This link cannot be opened.", reason);
    history.replaceState(null, "", location.pathname + location.search);
    return false;
  }
}

async function restore() {
  const mark: Bookmark | null = history.state;
  try {
    shelf = await Shelf.open();
    recent.value = await shelf.list();
  } catch {
    // The person hears of it when there is something to save.
  }
  const own = recent.value.find(({ id }) => id === mark?.id);
  if (!own && (await openLink())) return;
  const example = examples.find(({ id }) => id === mark?.example);
  const last = own ?? (example ? undefined : recent.value[0]);
  try {
    if (last) return await reopen(last.id);
  } catch (reason) {
    complain("Your last workspace cannot be opened.", reason);
  }
  workspace.value = workspaceOf(example ?? examples[0]);
}

export const restored = restore().then(() => {
  keepSaving();
  addEventListener("hashchange", openLink);
});
