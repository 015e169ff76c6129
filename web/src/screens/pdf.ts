// Draws a PDF's pages with pdf.js, which is loaded apart from the rest, as it is large.
import type * as PdfJs from "pdfjs-dist";
import libraryFile from "pdfjs-dist/legacy/build/pdf.min.mjs?download";
import workerFile from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?download";
import { cutOff, fetchShown } from "../engine/connection";
import { firstRest } from "../engine/python";

const MOST_PAGES = 20;
const WHAT = "the preview";

let started: ReturnType<typeof start> | null = null;
let failures = 0;

async function start() {
  // On a later visit, every file is here already.
  if (!("serviceWorker" in navigator && navigator.serviceWorker.controller)) await firstRest;
  // An import shows no progress and never gives up, so the browser's cache is filled first.
  await fetchShown(WHAT, [libraryFile, workerFile]);
  try {
    // A browser remembers an import that failed, so the next one has another address.
    const suffix = failures ? `?${failures}` : "";
    const library = (await import(/* @vite-ignore */ libraryFile.url + suffix)) as typeof PdfJs;
    library.GlobalWorkerOptions.workerSrc = workerFile.url + suffix;
    const worker = new library.PDFWorker();
    await worker.promise;
    return { library, worker };
  } catch (error) {
    console.warn(error);
    failures++;
    throw cutOff(WHAT);
  }
}

/** Start pdf.js, unless it runs already. */
export function startDrawing() {
  return (started ??= start().catch((error: unknown) => {
    started = null;
    throw error;
  }));
}

export async function* canvasesOf(data: Uint8Array, width: number, signal: AbortSignal) {
  const { library, worker } = await startDrawing();
  signal.throwIfAborted();
  const loading = library.getDocument({ data, worker, isEvalSupported: false, useWasm: false, verbosity: 0 });
  try {
    const pdf = await loading.promise;
    const count = Math.min(pdf.numPages, MOST_PAGES);
    for (let number = 1; number <= count; number++) {
      const page = await pdf.getPage(number);
      // Small type needs more than one dot for each pixel.
      const scale = (width * Math.max(1.5, Math.min(devicePixelRatio, 3))) / page.getViewport({ scale: 1 }).width;
      const viewport = page.getViewport({ scale });
      const canvas = Object.assign(document.createElement("canvas"), {
        width: viewport.width,
        height: viewport.height,
      });
      Object.assign(canvas, { role: "img", ariaLabel: `Page ${number} of ${pdf.numPages}` });
      await page.render({ canvas, viewport }).promise;
      signal.throwIfAborted();
      yield { canvas, count };
    }
  } finally {
    void loading.destroy();
  }
}
