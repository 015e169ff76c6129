// Takes in sheets, links and copies. What arrives is always added beside what is here, never over it.
import { signal } from "@preact/signals";
import { python, type Parcel } from "../engine/python";
import { go } from "../routes";
import { messageOf, notify, remarks } from "../ui/notices";
import { fromBase64 } from "./bytes";
import { add, campaigns, files, filesBeside, folderOf, isCampaign, isSheet, nameOf } from "./folders";
import { baseName, freePath, parentOf, stemOf } from "./paths";
import { reduced } from "./pictures";
import { latest, newId, shelf, type Kept } from "./shelf";
import { settledUnlessFailed, unlessFailed } from "./waiting";

/** Files without a folder yet, the one to open first. */
export type Arrival = Pick<Kept, "path" | "text" | "picture" | "summary" | "received">[];

export interface Undecided {
  arrival: Arrival;
  /** Takes a campaign, "alone", or null to give up. */
  decide: (where: Kept | "alone" | null) => void;
}

/** Sheets that wait, in turn, for the player to say which campaign they belong to. */
export const undecided = signal<Undecided[]>([]);

function ask(arrival: Arrival): Promise<Kept | "alone" | null> {
  return new Promise((resolve) => {
    const decide: Undecided["decide"] = (where) => {
      undecided.value = undecided.value.filter((each) => each.arrival !== arrival);
      resolve(where);
    };
    undecided.value = [...undecided.value, { arrival, decide }];
  });
}

export async function followLink(fragment: string) {
  const arrival = (await unwrapped(await python.follow(fragment))).map((file) => ({ ...file, received: true }));
  if (arrival[0] && isCampaign(arrival[0])) {
    const isSame = (campaign: Kept) =>
      arrival.every(({ path, text }) => filesBeside(campaign).some((file) => file.path === path && file.text === text));
    go(["new", "character", (campaigns.value.find(isSame) ?? addAll(arrival, newId(), (path) => path)).id], true);
  } else if (!(await receive(arrival))) go([]);
}

export async function unwrapped({ texts, pictures, notes }: Parcel): Promise<Arrival> {
  const remark = (...more: string[]) => (remarks.value = [...remarks.value, ...more]);
  remark(...notes);
  const decoded = Object.entries(pictures).map(async ([path, original]) => {
    const jpeg = await reduced(new Blob([fromBase64(original)])).catch((error: unknown) => {
      remark(`The picture ${path} is kept, but cannot be printed. ${messageOf(error)}`);
      return "";
    });
    return { path, picture: { original, jpeg } };
  });
  return [...texts, ...(await Promise.all(decoded))];
}

/**
 * A sheet that names one of this GM's campaigns goes under it. With other campaigns here, the GM is asked.
 * Gives null if they gave up.
 */
export async function receive(arrival: Arrival, known = campaigns.value): Promise<Kept | null> {
  const named = arrival.find(isCampaign);
  const own = known.filter((each) => !each.received && named && nameOf(each) === nameOf(named));
  if (named === arrival[0] || !known.length) return place(arrival);
  const where = own.length === 1 ? own[0] : await ask(arrival);
  return where ? place(arrival, where === "alone" ? undefined : where) : null;
}

export async function place(arrival: Arrival, campaign?: Kept): Promise<Kept> {
  const file = campaign ? await addUnder(campaign, arrival) : addAll(arrival, newId(), (path) => path);
  go(["edit", file.id]);
  if (campaign) notify(`Checked under ${campaign.received ? "" : "your campaign "}${nameOf(campaign)}.`);
  else if (arrival.some((each) => each.received && isCampaign(each)))
    notify("Checked under the sender's copy of the campaign.");
  return file;
}

/** The sender's copy of the campaign stays behind, so that only the GM's own rules count. */
async function addUnder(campaign: Kept, arrival: Arrival): Promise<Kept> {
  const sheets = arrival.filter(isSheet);
  const needed = (await Promise.all(sheets.map((sheet) => python.own_files(folderOf(sheet, arrival))))).flat();
  const own = arrival.filter((file) => needed.includes(file.path) && !isCampaign(file));
  const [first] = own;
  if (!first) throw new Error("There is no sheet there to add to a campaign.");
  const home = homeFor(first.summary?.kind, campaign) + baseName(first.path);
  const top = own.every(({ path }) => path.startsWith(parentOf(first.path))) ? parentOf(first.path) : "";
  const free = freePath(own.length > 1 ? stemOf(home) : home, campaign.folder, shelf.value);
  return addAll(own, campaign.folder, (path) => (own.length > 1 ? `${free}/${path.slice(top.length)}` : free));
}

/** Give a sheet and the files that are its own, to be placed again. */
export async function copyOf(asked: Kept): Promise<Arrival> {
  await settledUnlessFailed();
  const file = latest(asked);
  const beside = filesBeside(file);
  const own = await unlessFailed(python.own_files(folderOf(file, beside)));
  const needed = [file, ...beside.filter(({ id, path }) => id !== file.id && own.includes(path))];
  return needed.map((each) => ({ ...each, backedUp: undefined }));
}

/** Copy a sheet. The copy is named as one, unless it joins a campaign where nobody has its name. */
export async function makeCopy(file: Kept) {
  const arrival = await copyOf(file);
  const where = campaigns.value.length ? await ask(arrival) : "alone";
  const [sheet, ...rest] = arrival;
  if (!where || !sheet) return;
  const campaign = where === "alone" ? undefined : where;
  const taken = (campaign ? filesBeside(campaign) : files.value).map(nameOf);
  const original = nameOf(sheet).replace(/ \(copy( \d+)?\)$/, "");
  let name = nameOf(sheet);
  for (let number = 1; taken.includes(name); number++) name = `${original} (copy${number > 1 ? ` ${number}` : ""})`;
  const copy = isSheet(sheet) && name !== nameOf(sheet) ? await renamed(sheet, name, filesBeside(file)) : sheet;
  await place([copy, ...rest], campaign);
}

async function renamed(sheet: Arrival[0], name: string, beside: Kept[]): Promise<Arrival[0]> {
  const folder = folderOf(sheet, [...beside.filter(({ path }) => path !== sheet.path), sheet]);
  const { text } = await python.change(folder, ["0"], { do: "name", text: name });
  return { ...sheet, text, summary: sheet.summary && { ...sheet.summary, name } };
}

export const homeFor = (kind: string | undefined, campaign: Kept) =>
  parentOf(campaign.path) + (kind === "character" ? "players/" : "npcs/");

function addAll(arrival: Arrival, folder: string, moved: (path: string) => string): Kept {
  return arrival.map((file) => add({ ...file, folder, path: moved(file.path) }))[0] as Kept;
}
