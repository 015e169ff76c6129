// Where the player is. An open dialog has a step of history to itself, so that Back closes it.
import { signal } from "@preact/signals";

const parts = (hash: string) => hash.replace(/^#\/?/, "").split("/");

/** The fragment's parts, such as ["edit", id, "write"]. Nothing in it reaches a server. */
export const route = signal(parts(location.hash));

export const href = (...to: string[]) => `#/${to.join("/")}`;

const DIALOG = "dialog";
const closers: (() => void)[] = [];
let wanted: { hash: string; replaces: boolean } | null = null;
let isLeavingStep = false;
let wasOnStep = false;

export function go(to: string[], replaces = route.peek()[0] === "link" || route.peek()[0] === "new") {
  wanted = { hash: href(...to), replaces: wanted?.replaces === false ? false : replaces };
  route.value = parts(wanted.hash);
  catchUp();
}

/** Have Back call `close`, until the function that this gives is called. */
export function closeOnBack(close: () => void) {
  closers.push(close);
  queueMicrotask(catchUp);
  return () => {
    closers.splice(closers.indexOf(close), 1);
    // One dialog often takes the place of another.
    setTimeout(catchUp);
  };
}

/** Bring the browser's history into line. Going back takes a moment, and all else waits for it. */
function catchUp() {
  if (isLeavingStep) return;
  if (history.state === DIALOG && (wanted ?? !closers.length)) {
    isLeavingStep = true;
    history.back();
    return;
  }
  if (wanted) history[wanted.replaces ? "replaceState" : "pushState"](null, "", wanted.hash);
  wanted = null;
  if (closers.length && history.state !== DIALOG) history.pushState(DIALOG, "");
  wasOnStep = history.state === DIALOG;
}

addEventListener("popstate", () => {
  if (wasOnStep && !isLeavingStep) closers.at(-1)?.();
  isLeavingStep = wasOnStep = false;
  if (!wanted && parts(location.hash).join("/") !== route.peek().join("/")) route.value = parts(location.hash);
  setTimeout(catchUp);
});

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a[href^='#/']");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(parts(link.getAttribute("href") ?? ""), false);
});

catchUp();
