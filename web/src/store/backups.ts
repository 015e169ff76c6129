// Makes and restores a backup of all that this browser keeps. Neither needs Python.
import { unzipSync, zipSync, type UnzipFileInfo, type Zippable } from "fflate";
import { go } from "../routes";
import { notify, remarks } from "../ui/notices";
import { MANIFEST, backupIn, laidOut, type Backup } from "./backup-format";
import { download } from "./bytes";
import { isCampaign, isSheet, namesOf } from "./folders";
import { merged } from "./merging";
import { baseName, parentOf } from "./paths";
import { remembered } from "./remembered";
import { isWhole, keepAll, shelf, sync, trouble, type Kept } from "./shelf";
import { settledUnlessFailed } from "./waiting";

// More than a browser can hold in memory, so it stops no true backup.
const MOST_BYTES = 4_000_000_000;

/** When this browser last made a backup, or 0. */
export const lastBackup = remembered("last backup", 0);

export async function backUp() {
  const lacks: string[] = await settledUnlessFailed().then(
    () => [],
    () => ["The backup lacks your very last change, which is waiting for the rules to load."],
  );
  await sync();
  if (!shelf.value.size) throw new Error(`${trouble.value} There is nothing here to back up.`);
  if (!isWhole.value) lacks.push("The backup holds only this visit's work, as this browser's storage cannot be read.");
  const made = new Date();
  // Swedish writes the year first, so that backups sort by date.
  const name = `besmc-backup-${made.toLocaleDateString("sv")}.zip`;
  const contents = Object.entries(laidOut([...shelf.value.values()], made.getTime()));
  // Pictures are packed already, and a phone would take long to try again.
  const members = contents.map(([path, data]) => [path, [data, { level: /\.(besm|json)$/.test(path) ? 6 : 0 }]]);
  download(name, zipSync(Object.fromEntries(members) as Zippable), "application/zip");
  if (lacks.length) remarks.value = lacks;
  else lastBackup.value = made.getTime();
  notify(`Look for ${name} in your downloads.`);
}

/** Read a zip as a backup. One without a manifest is an ordinary zip, and gives null. */
export async function backupInZip(name: string, zip: Blob): Promise<Backup | null> {
  const data = new Uint8Array(await zip.arrayBuffer());
  const unzipped = (filter: (member: UnzipFileInfo) => boolean) => {
    try {
      return unzipSync(data, { filter }) as Record<string, Uint8Array<ArrayBuffer>>;
    } catch (cause) {
      throw new Error(`${name} is damaged, or is not a zip file.`, { cause });
    }
  };
  const members: UnzipFileInfo[] = [];
  unzipped((member) => !members.push(member));
  if (!members.some((member) => baseName(member.name) === MANIFEST)) return null;
  if (members.reduce((sum, member) => sum + member.originalSize, 0) > MOST_BYTES) {
    throw new Error(`${name} holds more than a browser can.`);
  }
  return backupAmong(name, Object.entries(unzipped(() => true)));
}

/** The same for a backup that has been unpacked, as Safari does to a download. */
export async function backupInFolder(name: string, files: [string, Blob][]): Promise<Backup | null> {
  if (!files.some(([path]) => baseName(path) === MANIFEST)) return null;
  const read = files.map(async ([path, data]) => [path, new Uint8Array(await data.arrayBuffer())] as const);
  return backupAmong(name, await Promise.all(read));
}

function backupAmong(name: string, files: (readonly [string, Uint8Array<ArrayBuffer>])[]): Promise<Backup> {
  // A Mac respells accented names as it unpacks them.
  const contents = new Map(files.map(([path, data]) => [path.normalize(), data]));
  const top = parentOf([...contents.keys()].find((path) => baseName(path) === MANIFEST) ?? "");
  return backupIn(name, (path) => contents.get(top + path.normalize()));
}

export async function restoreBackup({ made, files, flaws }: Backup) {
  await sync();
  if (trouble.value) throw new Error(`${trouble.value} Nothing was restored.`);
  const restored = merged(files, made, shelf.value);
  const seconds = restored.filter((file) => !shelf.value.has(file.id) && file.backedUp === made && isShown(file));
  keepAll(restored.map((file) => [file.id, file]));
  go([]);
  await sync([]);
  if (trouble.value) throw new Error(`${trouble.value} What was restored lasts only until you close this page.`);
  const both = `${namesOf(seconds)}: the backup has another version, so now you have both. Its card gives the date.`;
  remarks.value = [...remarks.value, ...flaws, ...(seconds.length ? [both] : [])];
  notify(restored.length ? `Restored ${tally(restored)}.` : "All that the backup holds is here already.");
}

const isShown = (file: Kept) => !file.deleted && !file.picture;

function tally(files: Kept[]): string {
  const counts = {
    campaign: files.filter((file) => isShown(file) && isCampaign(file)).length,
    character: files.filter((file) => isShown(file) && isSheet(file)).length,
    "deleted file": files.filter((file) => file.deleted && !file.picture).length,
  };
  const parts = Object.entries(counts).flatMap(([noun, n]) => (n ? [`${n} ${noun}${n > 1 ? "s" : ""}`] : []));
  return new Intl.ListFormat("en-GB").format(parts) || "pictures or house rules";
}
