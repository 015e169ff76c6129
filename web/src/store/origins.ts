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

export const isSameName = (...two: Pick<Kept, "path" | "summary">[]) =>
  new Set(two.map((file) => nameOf(file).normalize("NFKC").toLowerCase())).size === 1;

export function originsBeside(file: Kept): Record<string, FileOrigin> {
  const of = (each: Kept) =>
    isReadOnly(each) ? { id: each.origin ?? "", dated: each.dated ?? 0 } : { id: originOf(each), dated: each.changed };
  const texts = filesBeside(file).filter((each) => !each.picture);
  return Object.fromEntries(texts.map((each) => [each.path, { ...of(each), name: nameOf(each) }]));
}
