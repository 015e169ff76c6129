// Fetches the files that Python starts without: what prints a PDF, and each font.
import { fetchShown } from "./connection";
import type { SiteFile } from "./download";
import { PRINTING, type Question } from "./messages";

type Files = NonNullable<Question["files"]>;

const PARTS = Object.entries(
  import.meta.glob<SiteFile>(["../../generated/printing.pack", "../../generated/fonts/*"], {
    query: "?download",
    import: "default",
    eager: true,
  }),
).map(([path, file]) => ({ ...file, name: path.replace(/.*\//, "") }));

/** The Noto fonts, for emoji and other scripts, are large. Every PDF needs all of the other parts. */
const isRare = (name: string) => name.startsWith("Noto");
const underWay = new Map<string, Promise<Files>>();

/** Give a part, with any that always go with it. Calls that need the same part share its download. */
export function fetchPart(name: string): Promise<Files> {
  const first = isRare(name) ? name : PRINTING;
  const fetching = underWay.get(first) ?? fetchWith(first).finally(() => underWay.delete(first));
  underWay.set(first, fetching);
  return fetching;
}

async function fetchWith(first: string): Promise<Files> {
  const parts = PARTS.filter(({ name }) => (isRare(first) ? name === first : !isRare(name)));
  const contents = await fetchShown(isRare(first) ? "a font for this sheet" : "the sheet's layout", parts);
  const files = parts.map(({ name, url }, index) => {
    const data = contents[index] as Uint8Array<ArrayBuffer>;
    if (isRare(name)) keepFont(url, data).catch(console.warn);
    return [name, data] as const;
  });
  return Object.fromEntries(files);
}

/** The service worker serves it from then on, through every update. */
async function keepFont(url: string, data: BodyInit) {
  if (!isSecureContext) return;
  const cache = await caches.open(`fonts ${new URL(".", location.href).href}`);
  if (!(await cache.match(url))) await cache.put(url, new Response(data));
}
