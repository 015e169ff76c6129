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

/** Say whose the campaign's awards to a name are: this character's, another's, or not known. */
export function holderOf(name: string, file: Kept, named = campaignOver(file)?.named ?? {}) {
  const holders = Object.keys(named).filter((origin) => keyOf(named[origin] ?? "") === keyOf(name));
  return holders.includes(originOf(file)) ? "self" : holders.length ? "another" : null;
}

export function originsBeside(file: Kept): Record<string, FileOrigin> {
  const of = (each: Kept) =>
    isReadOnly(each)
      ? { id: each.origin ?? "", dated: each.dated ?? 0 }
      : { id: originOf(each), dated: Math.max(each.changed, each.upheld ?? 0) };
  const texts = filesBeside(file).filter((each) => !each.picture);
  return Object.fromEntries(
    texts.map((each) => [each.path, { ...of(each), base: each.dated ?? 0, name: nameOf(each) }]),
  );
}
