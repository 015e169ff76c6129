// What the page is downloading, and when to try again what was cut off.
import { signal } from "@preact/signals";
import { CutOff, downloadAll, type SiteFile } from "./download";

const RETRY_MS = 10_000;

/** Each thing on its way: its name for a player, and how much of it has come, from 0 to 1. */
export const arriving = signal<ReadonlyMap<object, { what: string; share: number }>>(new Map());

/** Download files while the page shows how far they are. */
export async function fetchShown(what: string, files: SiteFile[]): Promise<Uint8Array<ArrayBuffer>[]> {
  let isOver = false;
  try {
    return await downloadAll(files, (share) => {
      if (isOver || arriving.peek().get(files)?.share === share) return;
      arriving.value = new Map(arriving.peek()).set(files, { what, share });
    });
  } catch {
    throw cutOff(what);
  } finally {
    isOver = true;
    arriving.value = new Map([...arriving.peek()].filter(([key]) => key !== files));
  }
}

export const cutOff = (what: string) =>
  new CutOff(`Could not download ${what}. Check your connection: it is needed only once.`);

/** Retry when the network returns, or else in a while, as a browser does not always know. Gives a way to cancel. */
export function retryLater(retry: () => void): () => void {
  const run = () => {
    cancel();
    retry();
  };
  const timer = setTimeout(run, RETRY_MS);
  const cancel = () => {
    clearTimeout(timer);
    removeEventListener("online", run);
  };
  addEventListener("online", run);
  return cancel;
}
