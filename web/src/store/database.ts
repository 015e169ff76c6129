// The connection to IndexedDB, and the versions of what it holds.
import { signal } from "@preact/signals";
import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import type { Kept } from "./shelf";

interface Stores extends DBSchema {
  files: { key: string; value: Kept };
}
export type Database = IDBPDatabase<Stores>;

/**
 * Each takes a record from one format to the next, starting at format 1. Add to the end, and never change one.
 * A new optional field needs none.
 */
const MIGRATIONS: ((file: Kept) => Kept)[] = [];
export const FORMAT = 1 + MIGRATIONS.length;

/** Bring a record up to date, from the database or from a backup. */
export const migrated = (file: Kept, format: number) =>
  MIGRATIONS.slice(format - 1).reduce((older, migrate) => migrate(older), file);

/** A tab that is asleep holds the older format open, so it cannot be brought up to date. */
export const isBlocked = signal(false);

let connection: Promise<Database> | null = null;

function connect(): Promise<Database> {
  return openDB<Stores>("besmc", FORMAT, {
    upgrade(database, format, _, transaction) {
      if (!format) return void database.createObjectStore("files", { keyPath: "id" });
      const files = transaction.objectStore("files");
      files
        .getAll()
        .then((all) => Promise.all(all.map((file) => files.put(migrated(file, format)))))
        // This leaves the old format whole, and makes the opening fail.
        .catch(() => transaction.abort());
    },
    blocking: disconnect,
    terminated: disconnect,
    blocked: () => (isBlocked.value = true),
  }).finally(() => (isBlocked.value = false));
}

function disconnect() {
  // One that never opened has nothing to close, and its failure has been reported.
  connection?.then((old) => old.close()).catch(() => null);
  connection = null;
}

/** Do some work, and if it fails, once more on a new connection: iOS cuts those of a background tab, unannounced. */
export async function withDatabase<T>(work: (database: Database) => Promise<T>, tries = 2): Promise<T> {
  try {
    return await work(await (connection ??= connect()));
  } catch (error) {
    disconnect();
    if (tries > 1) return withDatabase(work, tries - 1);
    throw error;
  }
}
