// Takes in a sheet: as a new version of one that is here, or as a newcomer.
import { python, type LineGroup } from "../engine/python";
import { notify, remarks } from "../ui/notices";
import type { Arrival } from "./arrivals";
import {
  add,
  campaignOver,
  editedAt,
  filesBeside,
  folderNow,
  folderOf,
  homeFor,
  isCampaign,
  isSheet,
  nameOf,
} from "./folders";
import { lastSent, markSent, rewrite } from "./history";
import { moveMarks } from "./marks";
import { isGms, isSameName, originOf } from "./origins";
import { baseName, freePath, parentOf, stemOf } from "./paths";
import { ageOf, ask, type Age } from "./questions";
import { followRename } from "./renaming";
import { keep, latest, shelf, type Kept } from "./shelf";

/** A sheet as it would be kept, with the files of its own that are not here yet. */
export interface Fitting {
  folder: string;
  files: Arrival;
  old?: Kept;
  age: Age;
  /** The old version has an edit that the sender never took. */
  isForked: boolean;
  changes: LineGroup[];
  notes: string[];
}

/** Part what arrived into its sheets, each with its own files. The sender's copy of the campaign stays behind. */
export async function sheetsIn(arrival: Arrival): Promise<Arrival[]> {
  const sheets = arrival.filter(isSheet);
  const needs = await Promise.all(sheets.map((sheet) => python.own_files(folderOf(sheet, arrival))));
  const parted = sheets.map((sheet, at): Arrival => [
    sheet,
    ...arrival.filter((file) => file !== sheet && needs[at]?.includes(file.path) && !isCampaign(file)),
  ]);
  const tops = parted.filter(([sheet]) => !parted.some((other) => other.indexOf(sheet) > 0));
  if (!tops.length) throw new Error("There is no sheet there to add to a campaign.");
  return tops;
}

/** Give a sheet's files their paths: those of its old version if nothing else is in the way, or else new ones. */
function laidOut(own: Arrival, beside: Kept, old?: Kept): Arrival {
  const [sheet, ...rest] = own;
  const top = own.every(({ path }) => path.startsWith(parentOf(sheet.path))) ? parentOf(sheet.path) : "";
  const under = (parent: string) => (file: Arrival[0]) => ({ ...file, path: parent + file.path.slice(top.length) });
  const free = (path: string) => freePath(path, beside.folder, shelf.value);
  const isHere = ({ path, text, picture }: Arrival[0]) =>
    filesBeside(beside).some(
      (it) => it.path === path && it.text === text && it.picture?.original === picture?.original,
    );
  if (old && (top === parentOf(sheet.path) || !rest.length)) {
    const fresh = rest.map(under(parentOf(old.path))).filter((file) => !isHere(file));
    if (fresh.every(({ path }) => free(path) === path)) return [{ ...sheet, path: old.path }, ...fresh];
  }
  const home = (isCampaign(beside) ? homeFor(sheet.summary?.kind, beside) : "") + baseName(sheet.path);
  return rest.length ? (own.map(under(`${free(stemOf(home))}/`)) as Arrival) : [{ ...sheet, path: free(home) }];
}

/** Work out what would come of keeping a sheet in the folder of another file. */
export async function fitting(own: Arrival, beside: Kept, old?: Kept): Promise<Fitting> {
  const [sheet, ...rest] = laidOut(own, beside, old);
  const others = [...filesBeside(beside).filter(({ id }) => id !== old?.id), ...rest];
  const before = old ? folderNow(old) : null;
  const { text, notes } = await python.fitted(folderOf(sheet, [...others, sheet]), before);
  const changes = before ? await python.changes(before, folderOf(sheet, [...others, { ...sheet, text }])) : [];
  const isOneLine = old && sheet.origin === originOf(old);
  const age = ageOf(sheet.dated, isOneLine ? lastShared(old) : 0);
  const isForked = Boolean(isOneLine && age === "newer" && old.changed > Math.max(old.dated ?? 0, sheet.base ?? 0));
  return { folder: beside.folder, files: [{ ...sheet, text }, ...rest], old, age, isForked, changes, notes };
}

/** The date of the latest version that was received or sent. */
export const lastShared = (file: Kept) => Math.max(file.dated ?? 0, lastSent(file)?.at ?? 0) || file.changed;

export async function keepFitting({ folder, files: [sheet, ...rest], old, notes }: Fitting): Promise<Kept> {
  for (const file of rest) add({ ...file, folder });
  if (!old) {
    remarks.value = [...remarks.value, ...notes];
    return add({ ...sheet, folder });
  }
  const { text, path, summary, dated, origin = old.origin } = sheet;
  await replace(
    old,
    { text, path, summary, dated, origin, changed: editedAt(sheet) },
    "Before a new version was accepted",
  );
  return latest(old);
}

/** Put another version in a sheet's place. Its awards and its marks go along. */
export async function replace(old: Kept, version: Partial<Kept>, note: string) {
  const before = folderNow(old);
  rewrite(old, { ...version, called: isSheet(old) ? (old.called ?? nameOf(old)) : undefined }, note);
  await followRename(old);
  await moveMarks(old, before, folderNow(old));
}

/** Keep a sheet among those beside a file, once it is known who it is. Gives null if the player gave up. */
export async function receiveSheet(own: Arrival, beside: Kept): Promise<Kept | null> {
  const [sheet] = own;
  const isPlayers = sheet.summary?.kind === "character";
  const kin = filesBeside(beside).filter((file) => isSheet(file) && (file.summary?.kind === "character") === isPlayers);
  const twins = kin.filter((file) => originOf(file) === sheet.origin);
  const namesakes = kin.filter((file) => isSameName(file, sheet));
  // Two with their own origins are two characters, or one that was made twice.
  const [only, ...more] = twins.length ? twins : namesakes;
  const likely =
    !more.length && (twins.length || !(sheet.origin && only && (only.origin ?? !isGms(only)))) ? only : undefined;
  const fit = (old?: Kept) => fitting(own, beside, old);
  // A player who has a character may have been sent another player's by mistake.
  const isNewcomer = !only && (!isPlayers || kin.every((file) => isGms(file) && file.origin && sheet.origin));
  if (likely) {
    const [fitted, ...fresh] = (await fit(likely)).files;
    const wasHad = sheet.dated && [likely.dated, lastShared(likely)].includes(sheet.dated) && twins.length;
    if (!fresh.length && (wasHad || fitted.text === likely.text)) {
      const isSame = fitted.text === likely.text;
      notify(
        `You have ${isSame ? "" : "had "}this version of ${nameOf(likely)} already.${isSame ? "" : " Yours stays."}`,
      );
      return likely;
    }
  }
  const chosen = await (isNewcomer ? fit() : ask("version", { sheet, kin, likely, fit }));
  if (!chosen && likely && isGms(likely)) {
    keep(likely.id, { upheld: Date.now() });
    notify(`Your ${nameOf(likely)} is as it was. To give the player your version, share a link from this sheet.`);
  }
  if (!chosen) return likely ?? null;
  const kept = await keepFitting(await fit(chosen.old && latest(chosen.old)));
  const campaign = campaignOver(kept);
  if (campaign?.received) markSent(kept);
  else if (campaign && !chosen.old && only) keep(campaign.id, { named: { [originOf(only)]: nameOf(only) } });
  notify(chosen.old ? `${nameOf(kept)} is updated. History has the old version.` : `${nameOf(kept)} has joined.`);
  return kept;
}
