// Workspaces in the browser's IndexedDB. Each is one record, so that it is saved whole or not at all.
import { isRecord, readWork, Unreadable, type Work } from "./work";

export interface Workspace extends Work {
  id: string;
  /** The state that the diff compares with. */
  pinned?: Work;
  /** The files in the upper and the lower editor. */
  panes: [string?, string?];
  /** The example that the files are, for as long as none is changed. */
  example?: string;
}

/** What the list of recent workspaces shows, kept apart so that it can be read without the files. */
export interface Summary {
  id: string;
  title: string;
  savedAt: number;
}

const mostKept = 12;

function toRecord({ id, files, settings, pinned, panes, example }: Workspace) {
  return {
    version: 1,
    id,
    files: [...files],
    settings,
    pinned: pinned && { ...pinned, files: [...pinned.files] },
    panes,
    example,
  };
}

function fromRecord(record: unknown): Workspace {
  if (!isRecord(record) || typeof record.id !== "string") throw new Unreadable("It is no longer stored.");
  if (record.version !== 1) throw new Unreadable("It was saved by a newer version of leadline.");
  const read = (work: unknown) => readWork(work, (content) => (content instanceof Uint8Array ? content : undefined));
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  const [upper, lower] = Array.isArray(record.panes) ? record.panes : [];
  return {
    ...read(record),
    id: record.id,
    pinned: record.pinned ? read(record.pinned) : undefined,
    panes: [text(upper), text(lower)],
    example: text(record.example),
  };
}

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Shelf {
  readonly #database: IDBDatabase;

  static async open(): Promise<Shelf> {
    const request = indexedDB.open("leadline", 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("workspaces", { keyPath: "id" });
      request.result.createObjectStore("summaries", { keyPath: "id" });
    };
    return new Shelf(await outcome(request));
  }

  private constructor(database: IDBDatabase) {
    this.#database = database;
    database.onversionchange = () => database.close();
  }

  /** The newest comes first. */
  async list(): Promise<Summary[]> {
    const summaries: Summary[] = await outcome(
      this.#database.transaction("summaries").objectStore("summaries").getAll(),
    );
    return summaries.sort((a, b) => b.savedAt - a.savedAt);
  }

  async load(id: string): Promise<Workspace> {
    return fromRecord(await outcome(this.#database.transaction("workspaces").objectStore("workspaces").get(id)));
  }

  /** Hands the record over before it first waits, so that it also works while the page is closing. */
  async save(workspace: Workspace, title: string): Promise<void> {
    await this.#change((workspaces, summaries) => {
      workspaces.put(toRecord(workspace));
      summaries.put({ id: workspace.id, title, savedAt: Date.now() } satisfies Summary);
    });
    const oldest = (await this.list()).slice(mostKept);
    if (oldest.length > 0) await this.forget(oldest.map(({ id }) => id));
  }

  forget(ids: string[]): Promise<void> {
    return this.#change((...stores) => {
      for (const store of stores) for (const id of ids) store.delete(id);
    });
  }

  #change(write: (workspaces: IDBObjectStore, summaries: IDBObjectStore) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(["workspaces", "summaries"], "readwrite");
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
      write(transaction.objectStore("workspaces"), transaction.objectStore("summaries"));
      transaction.commit();
    });
  }
}
