// Asks the browser never to clear the site's data by itself.
import { effect, signal } from "@preact/signals";
import { files } from "./folders";

/** Null until the browser has said. */
export const isPromised = signal<boolean | null>(null);

// A page that is not served securely has no `storage`. That, and a failure, are both a no.
const ask = async (question: "persist" | "persisted") =>
  "storage" in navigator && navigator.storage[question]().catch(() => false);

export async function askToPersist() {
  isPromised.value = await ask("persisted");
  // Firefox puts the question to the player, so it waits until there is something to keep.
  let isAsked = isPromised.value;
  effect(() => {
    if (isAsked || !files.value.length) return;
    isAsked = true;
    void ask("persist").then((answer) => (isPromised.value = answer));
  });
}
