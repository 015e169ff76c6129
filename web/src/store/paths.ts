import type { Kept } from "./shelf";

export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
/** With its last slash. */
export const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const stemOf = (path: string) => path.replace(/\.[^./]*$/, "");

/** Number a path until no file or folder has it, deleted ones included, since they may come back. */
export function freePath(path: string, folder: string, files: ReadonlyMap<string, Kept>): string {
  const taken = [...files.values()]
    .filter((file) => file.folder === folder)
    .map((file) => `${file.path.toLowerCase()}/`);
  return numbered(path, (free) => taken.some((other) => other.startsWith(`${free.toLowerCase()}/`)));
}

export function numbered(path: string, isTaken: (path: string) => boolean): string {
  const stem = stemOf(path);
  for (let number = 1; ; number++) {
    const free = number === 1 ? path : `${stem}-${number}${path.slice(stem.length)}`;
    if (!isTaken(free)) return free;
  }
}
