import { signal, type Signal } from "@preact/signals";

/** Give a small value that outlasts a reload, and that tabs share. It is no file, so no backup holds it. */
export function remembered<T>(name: string, first: T): Signal<T> {
  const key = `besmc ${name}`;
  const value = signal(first);
  let stored = first;
  const load = () => (value.value = stored = (JSON.parse(localStorage.getItem(key) ?? "null") as T | null) ?? first);
  tolerantly(load);
  addEventListener("storage", (event) => event.key === key && tolerantly(load));
  value.subscribe((now) => {
    // Writing back what another tab stored could undo its next keystroke.
    if (now !== stored) tolerantly(() => localStorage.setItem(key, JSON.stringify((stored = now))));
  });
  return value;
}

/** Where storage is refused, the value still lasts as long as the page, and the shelf's banner tells of the refusal. */
function tolerantly(work: () => unknown) {
  try {
    work();
  } catch (error) {
    console.warn(error);
  }
}
