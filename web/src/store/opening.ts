// Opens what a player chose or dropped. Each zip and each folder arrives by itself, so that none overwrites another.
import { python, state, type Parcel } from "../engine/python";
import { go } from "../routes";
import { messageOf, notify } from "../ui/notices";
import { place, receive, unwrapped } from "./arrivals";
import { MANIFEST } from "./backup-format";
import { backupInFolder, backupInZip, restoreBackup } from "./backups";
import { toBase64 } from "./bytes";
import { campaignOver, campaigns, files, nameOf, namesOf } from "./folders";
import { baseName } from "./paths";
import { sync, type Kept } from "./shelf";

const MOST_FILES = 200;
const MOST_BYTES = 60_000_000;

type Chosen = [path: string, data: Blob];
/** One zip, or files that belong together. */
type Bundle = [Chosen, ...Chosen[]];

const isZip = (path: string) => /\.zip$/i.test(path);
const topOf = (path: string) => path.slice(0, path.indexOf("/") + 1);

export async function openFiles(chosen: Chosen[]) {
  if (!chosen.length) throw new Error("There is no file there.");
  await sync([]);
  // A campaign that arrives now has no claim on a sheet that only came at the same time.
  const known = campaigns.value;
  const bundles = bundled(chosen);
  const opened: Kept[] = [];
  const failures: string[] = [];
  for (const bundle of bundles) {
    const [[path, data]] = bundle;
    const name = (!isZip(path) && topOf(path).slice(0, -1)) || baseName(path);
    try {
      const backup = await (isZip(path) ? backupInZip(name, data) : backupInFolder(name, bundle));
      const file = await (backup ? restoreBackup(backup) : receive(await parcelOf(bundle), known));
      if (file) opened.push(file);
    } catch (error) {
      const reason = messageOf(error);
      failures.push(bundles.length > 1 && !reason.includes(name) ? `${name}: ${reason}` : reason);
    }
  }
  if (opened.length > 1) {
    go([]);
    notify(`Opened ${namesOf(opened)}.`);
  }
  if (failures.length) throw new Error(failures.join("\n"));
}

/** Go to an example, which is fetched unless it is here already under its own name. */
export async function openExample(name: string, url: string) {
  const isIt = (file: Kept) => nameOf(file) === name && !file.received && (campaignOver(file) ?? file) === file;
  const here = files.value.find(isIt);
  if (here) go(["edit", here.id]);
  else await place(await unwrapped(await parcelOf([["example.zip", await fetched(url)]])));
}

async function fetched(url: string): Promise<Blob> {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) throw new Error("That example could not be fetched. Check your connection.");
  return response.blob();
}

function bundled(chosen: Chosen[]): Bundle[] {
  const bundles: Bundle[] = [];
  for (const file of chosen) {
    const [path] = file;
    const fits = (bundle: Bundle) =>
      !isZip(bundle[0][0]) && topOf(bundle[0][0]) === topOf(path) && bundle.every(([other]) => other !== path);
    const bundle = isZip(path) ? undefined : bundles.find(fits);
    if (bundle) bundle.push(file);
    else bundles.push([file]);
  }
  return bundles;
}

async function parcelOf(bundle: Bundle): Promise<Parcel> {
  if (bundle.length > MOST_FILES || bundle.reduce((sum, [, data]) => sum + data.size, 0) > MOST_BYTES) {
    throw new Error(`That is more than ${MOST_FILES} files or ${MOST_BYTES / 1e6} MB. Open fewer at a time.`);
  }
  if (state.value === "failed") notify("That will open once the rules have loaded.");
  const encoded = await Promise.all(bundle.map(async ([path, data]) => [path, await toBase64(data)] as const));
  return python.unpack(Object.fromEntries(encoded));
}

/** List what was dropped on the page, with all that is in its folders. */
export async function dropped(transfer: DataTransfer): Promise<Chosen[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files].map((file) => [file.name, file]);
  return (await Promise.all(entries.map((entry) => filesAt(entry, [], false)))).flat();
}

/** Only a backup is listed whole. Elsewhere hidden files are passed over, and the search ends past the limit. */
async function filesAt(entry: FileSystemEntry, found: Chosen[], inBackup: boolean): Promise<Chosen[]> {
  if (!inBackup && (entry.name.startsWith(".") || found.length > MOST_FILES)) return found;
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    found.push([entry.fullPath.slice(1), file]);
    return found;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const more = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
  const inside: FileSystemEntry[] = [];
  for (let batch = await more(); batch.length; batch = await more()) inside.push(...batch);
  const isBackup = inBackup || inside.some(({ name }) => name === MANIFEST);
  for (const each of inside) await filesAt(each, found, isBackup);
  return found;
}
