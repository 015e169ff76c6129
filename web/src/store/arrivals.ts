// Takes in sheets, links and copies. Nothing that is here is replaced unless the player says so.
import { python, type Parcel } from "../engine/python";
import { go, route } from "../routes";
import { messageOf, notify, remarks, toast } from "../ui/notices";
import { fromBase64 } from "./bytes";
import {
  add,
  addAll,
  campaignOver,
  campaigns,
  files,
  filesBeside,
  folderOf,
  isCampaign,
  isSheet,
  nameOf,
} from "./folders";
import { withPresent } from "./history";
import { receiveCampaign, update } from "./invitations";
import { isSameName, originOf } from "./origins";
import { reduced } from "./pictures";
import { ageOf, ask } from "./questions";
import { fitting, keepFitting, receiveSheet, sheetsIn } from "./returns";
import { keepAll, latest, newId, type Kept } from "./shelf";
import { settledUnlessFailed, unlessFailed } from "./waiting";

type Loose = Pick<
  Kept,
  "path" | "text" | "picture" | "summary" | "received" | "origin" | "dated" | "base" | "named" | "spent"
>;
/** Files without a folder yet, the one to open first. */
export type Arrival = [Loose, ...Loose[]];

let unfollowed: string | undefined;
route.subscribe(([screen, fragment]) => screen === "link" && (unfollowed = fragment));

export async function followLink(fragment: string) {
  unfollowed = undefined;
  if (!(await receive(await python.follow(fragment)))) go([]);
  // A link that is opened over another's question closes that, and must not be left behind with it.
  const next = unfollowed as string | undefined;
  if (next) go(["link", next]);
}

export async function unwrapped({ texts, pictures, notes, named, is_copy }: Parcel): Promise<Arrival> {
  const remark = (...more: string[]) => (remarks.value = [...remarks.value, ...more]);
  remark(...notes);
  const decoded = Object.entries(pictures).map(async ([path, original]) => {
    const jpeg = await reduced(new Blob([fromBase64(original)])).catch((error: unknown) => {
      remark(`The picture ${path} is kept, but cannot be printed. ${messageOf(error)}`);
      return "";
    });
    return { path, picture: { original, jpeg } };
  });
  const loose = texts.map((file): Loose => ({
    ...file,
    origin: file.origin || undefined,
    dated: file.dated || undefined,
    received: is_copy || undefined,
    ...(is_copy && isCampaign(file) && { named }),
  }));
  return [...loose, ...(await Promise.all(decoded))] as Arrival;
}

/** A sheet goes under the campaign that it came with, if that is here. Gives null if the player gave up. */
export async function receive(parcel: Parcel, known = campaigns.value): Promise<Kept | null> {
  const arrival = await unwrapped(parcel);
  const [lead] = arrival;
  if (isCampaign(lead)) return lead.received ? receiveCampaign(arrival) : place(arrival);
  const theirs = arrival.find(isCampaign);
  const alone = files.value.filter((file) => isSheet(file) && !campaignOver(file) && !theirs);
  const twin =
    (lead.origin && files.value.find((file) => isSheet(file) && originOf(file) === lead.origin)) || undefined;
  const same = known.filter((each) => originOf(each) === theirs?.origin);
  const namesakes = known.filter((each) => theirs && isSameName(each, theirs) && !(each.received && each.origin));
  const own = namesakes.filter((each) => !each.received);
  const [home, ...rivals] = [same, own, namesakes].find((each) => each.length) ?? [];
  const settled = (rivals.length ? undefined : home) ?? (twin && (campaignOver(twin) ?? (theirs ? undefined : twin)));
  const where = settled ?? (known.length ? await ask("place", { arrival }) : "alone");
  if (where === "alone") {
    const identical = arrival.length === 1 && alone.find(({ text }) => text === lead.text);
    if (identical) notify(`You have this version of ${nameOf(identical)} already.`);
    return identical ? show(identical) : place(arrival);
  }
  if (!where) return null;
  const sheets = await sheetsIn(arrival);
  // A sheet that the GM hands back brings the campaign as it now is, with the reasons that only this player may read.
  const rules = arrival.filter((file) => file !== theirs && !isSheet(file) && !sheets.flat().includes(file));
  const isNews =
    theirs && twin && where.received && same.includes(where) && ageOf(theirs.dated, where.dated) === "newer";
  const outcome = isNews ? await update(where, [theirs, ...rules]) : null;
  let first: Kept | null = null;
  toast.value = null;
  for (const sheet of sheets) {
    const kept = await receiveSheet(sheet, where);
    first ??= kept;
  }
  if (outcome?.hadNews) notify([outcome.words, toast.peek()?.text].join(" "));
  return first && show(first);
}

function show(file: Kept): Kept {
  go(["edit", file.id]);
  return file;
}

/** Add files beside what is here: in a folder of their own, or under a campaign. */
export async function place(arrival: Arrival, campaign?: Kept): Promise<Kept> {
  if (campaign) return show(await keepFitting(await fitting(arrival, campaign)));
  if (arrival.some((each) => each.received && isCampaign(each)))
    notify("Checked under the sender's copy of the campaign.");
  return show(addAll(arrival, newId()));
}

/** Give a sheet and the files that are its own, to be placed again as another character. */
async function copyOf(asked: Kept): Promise<Arrival> {
  await settledUnlessFailed();
  const file = latest(asked);
  const beside = filesBeside(file);
  const own = await unlessFailed(python.own_files(folderOf(file, beside)));
  const needed = [file, ...beside.filter(({ id, path }) => id !== file.id && own.includes(path))];
  return needed.map(({ path, text, picture, summary, spent }) => ({ path, text, picture, summary, spent })) as Arrival;
}

/** Move a character into a campaign, with its portrait, marks and history. One of another campaign is copied. */
export async function bring(asked: Kept, campaign: Kept) {
  const own = await copyOf(asked);
  const file = latest(asked);
  if (campaignOver(file)) return place(own, campaign);
  const { files: laid, folder, notes } = await fitting(own, campaign);
  const [{ path, text }, ...rest] = laid;
  const history = withPresent(file, { note: `Before joining ${nameOf(campaign)}` }).map((each) => ({ ...each, path }));
  const left = filesBeside(file).filter(({ id }) => id !== file.id);
  const moved = left.some(isSheet) ? [] : left.filter((each) => own.some(({ path }) => path === each.path));
  for (const each of rest) add({ ...each, folder });
  const whole = { folder, path, text, history, changed: Date.now() };
  keepAll([[file.id, whole], ...moved.map(({ id }): [string, null] => [id, null])]);
  remarks.value = notes;
  return show(file);
}

/** Copy a sheet. The copy is named as one, unless it joins a campaign where nobody has its name. */
export async function makeCopy(file: Kept) {
  const arrival = await copyOf(file);
  const where = campaigns.value.length ? await ask("place", { arrival }) : "alone";
  const [sheet, ...rest] = arrival;
  if (!where) return;
  const campaign = where === "alone" ? undefined : where;
  const taken = (campaign ? filesBeside(campaign) : files.value).map(nameOf);
  const original = nameOf(sheet).replace(/ \(copy( \d+)?\)$/, "");
  let name = nameOf(sheet);
  for (let number = 1; taken.includes(name); number++) name = `${original} (copy${number > 1 ? ` ${number}` : ""})`;
  const copy = isSheet(sheet) && name !== nameOf(sheet) ? await renamed(sheet, name, filesBeside(file)) : sheet;
  await place([copy, ...rest], campaign);
}

async function renamed(sheet: Loose, name: string, beside: Kept[]): Promise<Loose> {
  const folder = folderOf(sheet, [...beside.filter(({ path }) => path !== sheet.path), sheet]);
  const { text } = await python.change(folder, ["0"], { do: "name", text: name });
  return { ...sheet, text, summary: sheet.summary && { ...sheet.summary, name } };
}
