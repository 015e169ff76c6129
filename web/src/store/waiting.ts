// Waits for Python, but never for one that has failed to load.
import { effect } from "@preact/signals";
import { state } from "../engine/python";
import { pendingCount, settled } from "./pending";

/** Wait until the files hold every edit. With none on its way, that needs no Python. */
export async function settledUnlessFailed() {
  if (pendingCount.value) await unlessFailed(settled());
}

/** Give the result of work that needs Python. It fails, and does not hang, if Python cannot be loaded. */
export function unlessFailed<T>(work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = effect(() => {
      if (state.value === "failed")
        reject(new Error("That needs the rules, which could not be loaded. Tap Try again."));
    });
    void work.then(resolve, reject).finally(stop);
  });
}
