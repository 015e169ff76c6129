// Serves one whole version of the site from a cache. A newer one waits until every tab can change to it at once.

/** `files` gives the digest of each. */
declare const SITE: { version: string; files: Record<string, string> };

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};
const { scope } = worker.registration;
const CACHE = `${scope} ${SITE.version}`;
// Fonts that the page has fetched on demand outlast an update. Their names hold their versions.
const FONTS = `fonts ${scope}`;
const PAUSES_MS = [1000, 5000, 20_000];

/** What has come stays in the cache, so an install that was cut off goes on from there at the next visit. */
async function install() {
  // The page holds this until its first sheet is checked.
  await navigator.locks.request("besmc first sheet", () => null);
  const cache = await caches.open(CACHE);
  const keep = async ([file, digest]: [string, string]) => {
    if (await cache.match(file)) return;
    const isAsset = file.startsWith("assets/");
    // The check refuses a broken download, and the page of another version, which a host may still be serving.
    const integrity = isAsset || file === "index.html" ? digest : "";
    const add = (mode: RequestCache) => cache.add(new Request(file, { cache: mode, integrity }));
    let adding = add(isAsset ? "default" : "reload");
    for (const pause of PAUSES_MS)
      adding = adding.catch(() => new Promise((resolve) => setTimeout(resolve, pause)).then(() => add("reload")));
    await adding;
  };
  await Promise.all(Object.entries(SITE.files).map(keep));
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(`${scope} `) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function answer(request: Request): Promise<Response> {
  const url = request.url.replace(/[?#].*/, "");
  const cache = await caches.open(url.includes("/Noto") ? FONTS : CACHE);
  const kept = await cache.match(url === scope ? "index.html" : url, { ignoreVary: true });
  // A host may redirect index.html, and a browser will not navigate to a response that was redirected.
  if (kept) return kept.redirected ? new Response(kept.body, kept) : kept;
  return fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
worker.addEventListener("message", () => void worker.skipWaiting());
