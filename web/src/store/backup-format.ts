// A backup is plain folders of sheets and pictures, and a manifest of all else that each record holds.
import { buf as crcOf } from "crc-32";
import { fromBase64, toBase64 } from "./bytes";
import { FORMAT, migrated } from "./database";
import { isCampaign, isSheet, nameOf } from "./folders";
import { numbered } from "./paths";
import type { Kept } from "./shelf";

export const MANIFEST = "besmc-backup.json";
const BACKUP_FORMAT = 1;

type Bytes = Uint8Array<ArrayBuffer>;

/** Where some content lies in the backup. */
interface Member {
  file: string;
  crc32: number;
}

interface Entry {
  record: Omit<Kept, "text" | "picture">;
  text?: Member;
  picture?: { original: Member; jpeg: Member };
}

interface Manifest {
  format: number;
  /** The format of the stored files that it was made from. */
  storage: number;
  made: number;
  entries: Entry[];
}

export interface Backup {
  made: number;
  files: Kept[];
  /** What was missing or altered, for the player. */
  flaws: string[];
}

/** Give the content of each file of a backup, by its path. */
export function laidOut(files: Kept[], made: number): Record<string, Bytes> {
  const contents: Record<string, Bytes> = {};
  const put = (wanted: string, data: Bytes): Member => {
    const file = numbered(wanted, (path) => path in contents);
    contents[file] = data;
    return { file, crc32: crcOf(data) };
  };
  const titles = titlesOf(files);
  const entries = files.map(({ text, picture, ...record }) => {
    const entry: Entry = { record };
    const path = `${titles.get(record.folder)}/${record.path}`;
    // The command line passes over hidden folders.
    const home = record.deleted ? `.deleted/${path}` : path;
    if (text !== undefined) entry.text = put(home, new TextEncoder().encode(text));
    if (picture) {
      const original = put(home, fromBase64(picture.original));
      const isSame = picture.jpeg === picture.original;
      entry.picture = { original, jpeg: isSame ? original : put(`.printed/${path}.jpg`, fromBase64(picture.jpeg)) };
    }
    return entry;
  });
  const manifest: Manifest = { format: BACKUP_FORMAT, storage: FORMAT, made, entries };
  return { [MANIFEST]: new TextEncoder().encode(JSON.stringify(manifest, null, 1)), ...contents };
}

/** Name each folder after its campaign or its sheet, in a way that every disk takes. */
function titlesOf(files: Kept[]): Map<string, string> {
  const titles = new Map<string, string>();
  const taken = new Set<string>();
  for (const file of [...files.filter(isCampaign), ...files.filter(isSheet), ...files]) {
    if (titles.has(file.folder)) continue;
    const words = nameOf(file).match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["sheet"];
    const title = numbered(Array.from(words.join("-").toLowerCase()).slice(0, 40).join(""), (each) => taken.has(each));
    taken.add(title);
    titles.set(file.folder, title);
  }
  return titles;
}

/** Read a backup from the content of its files. */
export async function backupIn(name: string, contentOf: (path: string) => Bytes | undefined): Promise<Backup> {
  const { storage, made, entries } = manifestOf(name, contentOf(MANIFEST));
  const flaws = new Set<string>();
  const read = ({ file, crc32 }: Member) => {
    const data = contentOf(file);
    if (!data) flaws.add(`${file} is missing from the backup.`);
    else if (crcOf(data) !== crc32)
      flaws.add(`${file} was changed or damaged after the backup was made. Look it over.`);
    return data;
  };
  const files: Kept[] = [];
  for (const { record, text, picture } of entries) {
    const file: Kept = { ...record };
    const data = text ? read(text) : picture && read(picture.original);
    if (data && picture) {
      const jpeg = read(picture.jpeg) ?? data;
      file.picture = { original: await toBase64(new Blob([data])), jpeg: await toBase64(new Blob([jpeg])) };
    } else if (data) file.text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(data);
    else if (text ?? picture) continue;
    files.push(migrated(file, storage));
  }
  return { made, files, flaws: [...flaws] };
}

function manifestOf(name: string, data?: Bytes): Manifest {
  let manifest: Manifest;
  try {
    manifest = JSON.parse(new TextDecoder().decode(data)) as Manifest;
    if (!isNewer(manifest) && !isSound(manifest)) throw new Error("The manifest lacks a part.");
  } catch (cause) {
    throw new Error(`${name} is damaged. Unpack it, and open the sheets that are in its folders.`, { cause });
  }
  if (isNewer(manifest)) throw new Error(`${name} was made by a newer version of this site. Update the page first.`);
  return manifest;
}

const isNewer = ({ format, storage }: Manifest) => format > BACKUP_FORMAT || storage > FORMAT;

/** A record that is stored without these would spoil the start screen for good. */
function isSound({ format, storage, made, entries }: Manifest): boolean {
  const words = entries.flatMap(({ record: { id, folder, path, summary } }) => [id, folder, path, summary?.name ?? ""]);
  const numbers = [format, storage, made, ...entries.map(({ record }) => record.changed)];
  return words.every((each) => typeof each === "string") && numbers.every((each) => each > 0);
}
