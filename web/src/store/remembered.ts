import { signal, type Signal } from "@preact/signals";

/** Give a small value that outlasts a reload, and that tabs share. It is no file, so no backup holds it. */
export function remembered<T>(name: string, first: T): Signal<T> {
  const key = `besmc ${name}`;
  const value = signal(first);
  const load = () => (value.value = (JSON.parse(localStorage.getItem(key) ?? "null") as T | null) ?? first);
  tolerantly(load);
  addEventListener("storage", (event) => event.key === key && tolerantly(load));
  value.subscribe((now) =>
    tolerantly(() => (now === first ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(now)))),
  );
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
