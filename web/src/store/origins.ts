// Which character or campaign a file is a copy of, so that a later link finds it.
import type { FileOrigin } from "../engine/python";
import { campaignOver, filesBeside, isSheet, nameOf } from "./folders";
import type { Kept } from "./shelf";

export const originOf = (file: Kept) => file.origin ?? file.id;

/** A GM's rules, in a player's browser. */
export const isReadOnly = (file: Kept) => !isSheet(file) && Boolean(campaignOver(file)?.received);

/** A campaign that is run from this browser, or a sheet under one. */
export function isGms(file: Kept) {
  const campaign = campaignOver(file);
  return campaign !== undefined && !campaign.received;
}

const keyOf = (name: string) => name.normalize("NFKC").toLowerCase();

export const isSameName = (...two: Pick<Kept, "path" | "summary">[]) => new Set(two.map(nameOf).map(keyOf)).size === 1;

/** Whether what the campaign gives to a name is for a character other than this one. */
export function isAnothers(name: string, file: Kept, named = campaignOver(file)?.named ?? {}) {
  const holders = Object.keys(named).filter((origin) => keyOf(named[origin] ?? "") === keyOf(name));
  return holders.length > 0 && !holders.includes(originOf(file));
}

export function originsBeside(file: Kept): Record<string, FileOrigin> {
  const of = (each: Kept) =>
    isReadOnly(each) ? { id: each.origin ?? "", dated: each.dated ?? 0 } : { id: originOf(each), dated: each.changed };
  const texts = filesBeside(file).filter((each) => !each.picture);
  return Object.fromEntries(texts.map((each) => [each.path, { ...of(each), name: nameOf(each) }]));
}
