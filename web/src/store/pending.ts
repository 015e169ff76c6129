// Edits that are on their way through Python, and so are not in any file yet.
import { signal } from "@preact/signals";

export const pendingCount = signal(0);
const pending = new Set<Promise<unknown>>();

export function track<T>(edit: Promise<T>): Promise<T> {
  const done = () => (pendingCount.value = (pending.delete(edit), pending.size));
  pendingCount.value = pending.add(edit).size;
  edit.then(done, done);
  return edit;
}

/** Wait until the files hold all that the fields show. Whatever saves, prints or sends a file starts with this. */
export async function settled() {
  while (pending.size) await Promise.allSettled(pending);
}
