// Files lie in folders, as they would on a disk: one for each campaign, and one for each character without one.
import { computed } from "@preact/signals";
import type { Folder } from "../engine/python";
import { baseName, parentOf } from "./paths";
import { keep, latest, newId, shelf, type Kept } from "./shelf";

/** All that is not deleted, the latest first. */
export const files = computed(() =>
  [...shelf.value.values()].filter((file) => !file.deleted).sort((a, b) => b.changed - a.changed),
);
export const campaigns = computed(() => files.value.filter(isCampaign));

export const nameOf = (file: Pick<Kept, "path" | "summary">) => file.summary?.name || baseName(file.path);
export const namesOf = (files: Pick<Kept, "path" | "summary">[]) =>
  new Intl.ListFormat("en-GB").format(files.map(nameOf));
export const filesBeside = (file: Kept) => files.value.filter((other) => other.folder === file.folder);

export function isCampaign(file: { path: string }) {
  return baseName(file.path).toLowerCase() === "campaign.besm";
}

/** Pictures, campaigns and house rules are not: they serve the sheets beside them. */
export const isSheet = (file: Pick<Kept, "path" | "picture" | "summary">) =>
  !file.picture && !isCampaign(file) && file.summary?.kind !== "" && file.summary?.kind !== "campaign";

export function campaignOver(file: Kept, among = campaigns.value): Kept | undefined {
  return among.find((each) => each.folder === file.folder && file.path.startsWith(parentOf(each.path)));
}

/** Give a file and its neighbours in the form that Python takes. */
export function folderOf(file: Pick<Kept, "path">, among: Pick<Kept, "path" | "text" | "picture">[]) {
  const folder: Folder = { path: file.path, texts: {}, pictures: {} };
  for (const { path, text, picture } of among.toSorted((a, b) => a.path.localeCompare(b.path))) {
    if (picture) folder.pictures[path] = picture.jpeg;
    else folder.texts[path] = text ?? "";
  }
  return folder;
}

/** A copy is as old as its last edit, wherever that was made, so that one sent back unchanged is not newer. */
export const editedAt = ({ dated = Infinity }: Pick<Kept, "dated">) => Math.min(dated, Date.now());

export function add(file: Omit<Kept, "id" | "changed">): Kept {
  const whole = { ...file, id: newId(), changed: editedAt(file) };
  keep(whole.id, whole);
  return whole;
}

/** Gives the first. A second copy of what is here has no claim to its origin. */
export function addAll(arrival: Omit<Kept, "id" | "changed" | "folder">[], folder: string): Kept {
  const taken = new Set(files.value.map(({ id, origin = id }) => origin));
  const added = arrival.map(({ origin = "", ...file }) =>
    add({ ...file, folder, ...(origin && !taken.has(origin) && { origin }) }),
  );
  return added[0] as Kept;
}

export const folderNow = (file: Kept) => folderOf(latest(file), filesBeside(latest(file)));

export const homeFor = (kind: string | undefined, campaign: Kept) =>
  parentOf(campaign.path) + (kind === "character" ? "players/" : "npcs/");
