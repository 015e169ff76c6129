// Fetches a file of the site whole, over a connection that may be slow, stall or break.

/** What `import "file?download"` gives. */
export interface SiteFile {
  url: string;
  size: number;
}

/** A download gave up. The same thing may work once the connection is back. */
export class CutOff extends Error {}

const STALL_MS = 10_000;
/** After each try in a row that brought nothing new. */
const PAUSES_MS = [300, 1500];

/** `onBytes` hears how much has come, and hears it again at each new try. */
export async function download(file: SiteFile, onBytes: (count: number) => void): Promise<Uint8Array<ArrayBuffer>> {
  const data = new Uint8Array(file.size);
  let count = 0;

  async function fetchRest(cache: RequestCache) {
    const stall = new AbortController();
    const wait = () => setTimeout(() => stall.abort(), STALL_MS);
    let timer = wait();
    try {
      const headers: HeadersInit = count ? { Range: `bytes=${count}-` } : {};
      const response = await fetch(file.url, { cache, headers, signal: stall.signal });
      // No download is a page, but a hotel's network may answer with its own.
      if (!response.ok || !response.body || response.headers.get("Content-Type")?.startsWith("text/html"))
        throw new Error(`the answer is ${response.status} ${response.headers.get("Content-Type") ?? ""}`);
      if (response.status !== 206) count = 0;
      const reader = response.body.getReader();
      for (let chunk; (chunk = (await reader.read()).value);) {
        clearTimeout(timer);
        timer = wait();
        data.set(chunk, count);
        onBytes((count += chunk.length));
      }
    } finally {
      clearTimeout(timer);
      stall.abort();
    }
  }

  for (let most = 0, failures = 0, cache: RequestCache = "default"; ; cache = "reload") {
    onBytes(count);
    await fetchRest(cache).catch((error: unknown) => console.warn(file.url, error));
    if (count === file.size) return data;
    if (count > most) [most, failures] = [count, 0];
    const pause = PAUSES_MS[failures++];
    if (pause === undefined) throw new CutOff(`${file.url} could not be downloaded`);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Download several files at once. `onShare` hears how much of them has come, in hundredths. */
export function downloadAll<Files extends SiteFile[]>(files: [...Files], onShare: (share: number) => void) {
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const counts = files.map(() => 0);
  const total = sum(files.map(({ size }) => size));
  const downloads = files.map((file, index) =>
    download(file, (count) => {
      counts[index] = count;
      onShare(Math.floor((100 * sum(counts)) / total) / 100);
    }),
  );
  return Promise.all(downloads) as Promise<{ [Index in keyof Files]: Uint8Array<ArrayBuffer> }>;
}
