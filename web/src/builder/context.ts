import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { BuilderRow, Group, Look, Offer, Purse } from "../engine/python";
import type { Session } from "../session";

/** What is open about the entry or the group at an address. */
export type Drawer = { address: string[] } & (
  { shows: "entry" | "move" } | { shows: "catalogue"; kind: Offer["kind"] } | { shows: "working"; figure?: string }
);

interface Tools {
  session: Session;
  look: Look;
  open: (drawer: Drawer | null) => void;
  /** Bring an entry or a field into view, and give it the focus. */
  reveal: (key: string) => void;
}

export const Building = createContext<Tools | null>(null);
export const useBuilder = () => useContext(Building) as Tools;

export const keyOf = ({ address }: { address: string[] }) => address.join("/");
export const fieldKey = (address: string[], field: string) => `${address.join("/")}:${field}`;
export const titleOf = ({ name, label }: BuilderRow) => (label ? `${name} “${label}”` : name);
export const nounOf = (kind: Offer["kind"]) => (kind === "item" ? "gear or power" : kind);
export const capitalised = (text: string) => text.replace(/^(?!besmc)./, (first) => first.toUpperCase());
export const sentence = (text: string) => capitalised(text).replace(/[^.?!”]$/, "$&.");

/** Give the points that pay for something in a group: its own budget if it has one, else the sheet's. */
export function purseFor(group: Group, kind: Offer["kind"] | undefined, look: Look): HeldPurse[] {
  const payer = group.purses.some((purse) => purse.available) ? group : (look.page?.group ?? group);
  const holder = rowAt(look, payer.address)?.row;
  const purses = payer.purses.map((purse) => ({ ...purse, holder: holder && (holder.label || holder.name) }));
  return kind === "skill" ? purses.slice(-1) : purses.slice(0, 1);
}

/** `holder` is the container whose points these are. */
export type HeldPurse = Purse & { holder?: string };

interface Placed {
  row: BuilderRow;
  group: Group;
  kind: Offer["kind"];
  /** Those of its kind in its group that have lines, itself too. */
  siblings: BuilderRow[];
}

/** List the rows at every depth, each with what lies around it. */
export const rowsIn = (group: Group | null | undefined): Placed[] =>
  group?.parts.flatMap(({ kind, rows }) => {
    const siblings = rows.filter(({ address }) => address.length);
    return siblings.flatMap((row) => [{ row, group, kind, siblings }, ...rowsIn(row.contents)]);
  }) ?? [];

export const rowAt = (look: Look, address: string[]) =>
  rowsIn(look.page?.group).find(({ row }) => keyOf(row) === keyOf({ address }));
