// Moves a row: by its keys, by a button, or by dragging its grip.
import type { BuilderRow } from "../engine/python";
import { attempt } from "../ui/notices";
import { keyOf, rowAt, titleOf, type useBuilder } from "./context";

type Tools = ReturnType<typeof useBuilder>;

const EDGE_PX = 56;
const SCROLL_PX = 9;

export async function move({ session }: Tools, row: BuilderRow, into: string[], before: string[] | null) {
  const { address, note } = await session.change(row.address, { do: "move", into, before });
  if (keyOf({ address: into }) !== keyOf({ address: row.address.slice(0, -1) }))
    session.offerUndo(`Moved ${titleOf(row)}. ${note}`);
  return address;
}

/** Give a way to move a row one place up or down, if it can go that way. */
export function shift(tools: Tools, row: BuilderRow, by: -1 | 1) {
  const siblings = rowAt(tools.look, row.address)?.siblings ?? [];
  const place = siblings.findIndex((each) => keyOf(each) === keyOf(row));
  const before = siblings[by < 0 ? place - 1 : place + 2]?.address ?? null;
  return siblings[place + by] && (() => move(tools, row, row.address.slice(0, -1), before));
}

/** Follow a pointer from a grip. A row is dropped beside the row under it, or into the list under it. */
export function drag(tools: Tools, row: BuilderRow, start: PointerEvent & { currentTarget: HTMLElement }) {
  const grip = start.currentTarget;
  const [item, pane] = [grip.closest("li") as HTMLElement, grip.closest("main") as HTMLElement];
  const listening = new AbortController();
  let at: PointerEvent = start;
  let target: HTMLElement | null | undefined;

  const mark = () => {
    if (listening.signal.aborted) return;
    requestAnimationFrame(mark);
    if (!item.classList.contains("dragged")) return;
    const { top, bottom } = pane.getBoundingClientRect();
    pane.scrollTop += SCROLL_PX * (Number(at.clientY > bottom - EDGE_PX) - Number(at.clientY < top + EDGE_PX));
    delete target?.dataset.drop;
    target = document.elementFromPoint(at.clientX, at.clientY)?.closest<HTMLElement>("li[data-place], [data-group]");
    if (!target || item.contains(target)) return void (target = null);
    const box = target.getBoundingClientRect();
    target.dataset.drop = target.dataset.group
      ? "inside"
      : at.clientY < box.top + Math.min(box.height, 64) / 2
        ? "above"
        : "below";
  };

  const end = ({ type }: Event) => {
    listening.abort();
    item.classList.remove("dragged");
    const { drop, group, place } = target?.dataset ?? {};
    delete target?.dataset.drop;
    if (type !== "pointerup" || !drop) return;
    const address = (group ?? place ?? "").split("/");
    const siblings = rowAt(tools.look, address)?.siblings ?? [];
    const next = siblings[siblings.findIndex((each) => keyOf(each) === place) + Number(drop === "below")];
    const moved = group
      ? move(tools, row, address, null)
      : move(tools, row, address.slice(0, -1), next?.address ?? null);
    attempt(moved.then((address) => tools.reveal(keyOf({ address }))));
  };

  const follow = (event: PointerEvent) => {
    at = event;
    if (Math.abs(event.clientY - start.clientY) > 6) item.classList.add("dragged");
  };
  addEventListener("pointermove", follow, listening);
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, listening);
  mark();
}
