// What every view of an open file shares: the drawers, and the way to a row or a field.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Look } from "../engine/python";
import type { Session } from "../session";
import { Catalogue } from "./Catalogue";
import { Building, rowAt, type Drawer } from "./context";
import { EntryDrawer } from "./EntryDrawer";
import { Mover } from "./Mover";
import { Workings } from "./Workings";

interface Props {
  session: Session;
  look?: Look;
  /** Turn to the builder. */
  onReveal: () => void;
  children: ComponentChildren;
}

export function BuildingTools({ session, look, onReveal, children }: Props) {
  const [drawer, open] = useState<Drawer | null>(null);
  const [wanted, setWanted] = useState<string | null>(null);
  const reveal = (key: string) => {
    onReveal();
    setWanted(key);
  };
  // What was just added or moved is there only once Python has looked at the new text.
  const isReady = wanted !== null && !drawer && session.isShown;
  useLayoutEffect(() => {
    if (!isReady) return;
    setWanted(null);
    bringIntoView(wanted);
  }, [wanted, isReady]);

  const placed = look && drawer ? rowAt(look, drawer.address) : undefined;
  const group = drawer?.address.length === 1 ? look?.page?.group : placed?.row.contents;
  return (
    <Building.Provider value={look ? { session, look, open, reveal } : null}>
      {children}
      {drawer?.shows === "catalogue" && group && <Catalogue group={group} owner={placed?.row} first={drawer.kind} />}
      {drawer?.shows === "entry" && placed && <EntryDrawer {...placed} />}
      {drawer?.shows === "move" && placed && <Mover row={placed.row} />}
      {drawer?.shows === "working" && <Workings address={drawer.address} figure={drawer.figure} row={placed?.row} />}
    </Building.Provider>
  );
}

function bringIntoView(key: string) {
  const place = document.querySelector(`[data-place="${CSS.escape(key)}"]`);
  place?.closest("details")?.setAttribute("open", "");
  const control = place?.matches("button") ? place : place?.querySelector("input, select, textarea, button");
  // Whoever is moving a row by its keys keeps hold of it.
  if (!place?.contains(document.activeElement)) (control as HTMLElement | null)?.focus({ preventScroll: true });
  place?.scrollIntoView({ block: place.matches("li") ? "nearest" : "center" });
  if (!matchMedia("(prefers-reduced-motion)").matches) place?.animate({ backgroundColor: ["#fff1c9", "#fff0"] }, 1600);
}
