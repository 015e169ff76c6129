// Every file that this browser keeps. Memory changes at once, and IndexedDB follows within the moment.
import { batch, computed, signal } from "@preact/signals";
import type { Summary } from "../engine/python";
import { notify } from "../ui/notices";
import { withDatabase, type Database } from "./database";
import type { Fight } from "./fights";
import { freePath } from "./paths";
import { pendingCount } from "./pending";

/** A backup holds every field, known or not, so each must be plain JSON. */
export interface Kept {
  id: string;
  folder: string;
  path: string;
  text?: string;
  /** Both in base64. The JPEG is what is printed. */
  picture?: { original: string; jpeg: string };
  changed: number;
  /** When it was deleted. Files that went together come back together. */
  deleted?: number;
  /** It came in a link, so a campaign is someone else's. */
  received?: boolean;
  /** When its backup was made, if it was restored beside another version of itself. */
  backedUp?: number;
  /** The last that Python said of it, so that lists need not wait for Python. */
  summary?: Summary;
  /** What has been used up in play, by the id of its track. */
  spent?: Record<string, number>;
  /** An encounter's fight, or all but the marks of a sheet's own play. */
  fight?: Fight;
  /** The id of the file in another browser that this is a copy of. */
  origin?: string;
  /** When that one was last edited, as of this copy. */
  dated?: number;
  /** The date of the last version that that one had taken from elsewhere. */
  base?: number;
  /** When another version of it was last refused, which makes this one the newer. */
  upheld?: number;
  /** In a campaign: by their origins, what it calls those that it gives something, where a name could be in doubt. */
  named?: Record<string, string>;
  /** The old name of a renamed sheet, until its campaign has the new one. */
  called?: string;
  /** The earliest first. */
  history?: Version[];
}

export interface Version extends Pick<Kept, "path" | "dated"> {
  at: number;
  text: string;
  name?: string;
  /** Such as "12 of 20 points". */
  points?: string;
  note?: string;
  /** When it was shared. */
  sent?: number;
}

/** By each file's id. Null erases it. */
type Changes = ReadonlyMap<string, Partial<Kept> | null>;

export const shelf = signal<ReadonlyMap<string, Kept>>(new Map());
export const isLoaded = signal(false);
/** Whether the shelf has what was stored before this visit. */
export const isWhole = signal(false);
/** Why storage has failed, if it has. */
export const trouble = signal("");
const unstored = signal<Changes>(new Map());
/** Whether the page could close now and lose nothing. A summary can be made again. */
export const isAllKept = computed(
  () =>
    !pendingCount.value &&
    [...unstored.value.values()].every((change) => change && Object.keys(change).join() === "summary"),
);

const tabs = new BroadcastChannel("besmc");
/** The stored text that this tab's edits start from. */
const bases = new Map<string, string | undefined>();
let queue = Promise.resolve();

export const newId = () => crypto.getRandomValues(new BigUint64Array(1)).join();

/** Change a file, add a whole one, or with null, erase it for good. */
export const keep = (id: string, change: Partial<Kept> | null) => keepAll([[id, change]]);

/** The same for several files at once. */
export function keepAll(changes: [id: string, change: Partial<Kept> | null][]) {
  const [waiting, files] = [new Map(unstored.peek()), new Map(shelf.peek())];
  // A late answer about a file that has been erased must not bring back a part of it.
  for (const [id, change] of changes.filter(([id, change]) => files.has(id) || change?.id)) {
    waiting.set(id, change && { ...waiting.get(id), ...change });
    if (change) files.set(id, { ...files.get(id), ...change } as Kept);
    else files.delete(id);
  }
  batch(() => {
    unstored.value = waiting;
    shelf.value = files;
  });
  void sync([]);
}

/** Read the file as it is now. One that was captured before a wait is stale. */
export function latest({ id }: Kept): Kept {
  const file = shelf.peek().get(id);
  if (!file) throw new Error("That has been erased in another tab.");
  return file;
}

/** Store what is waiting, then read these files again, or all. A failure is left in `trouble`. */
export function sync(ids?: string[]): Promise<void> {
  const work = async (database: Database) => {
    const written = await write(database);
    await read(database, ids && isWhole.peek() ? [...ids, ...written] : undefined);
  };
  queue = queue.then(async () => {
    trouble.value = await withDatabase(work).then(() => "", reasonFor);
    isLoaded.value = true;
  });
  return queue;
}

function reasonFor(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return "This browser's storage is full.";
  if (name === "VersionError") return "Your files were stored by a newer version of this site. Reload to get it.";
  return "This browser refuses to store anything.";
}

/** Give the ids of all that was written. */
async function write(database: Database): Promise<string[]> {
  const changes = unstored.peek();
  if (!changes.size) return [];
  const transaction = database.transaction("files", "readwrite");
  const copies: string[] = [];
  const put = async (id: string, change: Partial<Kept> | null) => {
    if (!change) return transaction.store.delete(id);
    const stored = await transaction.store.get(id);
    // Another tab has changed the same text meanwhile, so its version becomes a copy.
    if (stored && "text" in change && stored.text !== bases.get(id) && stored.text !== change.text) {
      const copy = { ...stored, id: newId(), path: freePath(stored.path, stored.folder, shelf.peek()) };
      copies.push(copy.id);
      await transaction.store.put(copy);
    }
    const whole = stored ?? shelf.peek().get(id);
    return whole && transaction.store.put({ ...whole, ...change });
  };
  await Promise.all([...[...changes].map(([id, change]) => put(id, change)), transaction.done]);
  for (const [id, change] of changes) if (change && "text" in change) bases.set(id, change.text);
  unstored.value = new Map([...unstored.peek()].filter(([id, change]) => changes.get(id) !== change));
  const ids = [...changes.keys(), ...copies];
  tabs.postMessage(ids);
  if (copies.length) notify("Another tab changed this at the same moment. Its version is kept as a copy.");
  return ids;
}

async function read(database: Database, ids?: string[]) {
  if (ids?.length === 0) return;
  const { store } = database.transaction("files");
  const found = await (ids ? Promise.all(ids.map((id) => store.get(id))) : store.getAll());
  const stored = new Map(found.flatMap((file) => (file ? [[file.id, file] as const] : [])));
  const files = new Map(shelf.peek());
  for (const id of ids ?? new Set([...files.keys(), ...stored.keys()])) {
    if (unstored.peek().has(id)) continue;
    const file = stored.get(id);
    bases.set(id, file?.text);
    if (file) files.set(id, file);
    else files.delete(id);
  }
  shelf.value = files;
  isWhole.value = true;
}

void sync();
tabs.onmessage = ({ data }: MessageEvent<string[]>) => void sync(data);
// A phone gives no warning before it ends a hidden page, and one that was asleep has missed what other tabs said.
document.addEventListener("visibilitychange", () => void sync(document.hidden ? [] : undefined));
addEventListener("beforeunload", (event) => {
  if (!isAllKept.peek()) event.preventDefault();
});
