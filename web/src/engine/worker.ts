// Runs Python, and answers calls to besm_dsl/browser/api.py one at a time.
import { loadPyodide } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import scriptFile from "pyodide/pyodide.asm.mjs?download";
import wasmFile from "pyodide/pyodide.asm.wasm?download";
import archiveFile from "../../generated/besmc.pack?download";
import libraryFile from "../../generated/stdlib.pack?download";
import boot from "./boot.py?raw";
import { downloadAll } from "./download";
import { FAULT, PRINTING, type Answer, type Question, type Report } from "./messages";

type Options = NonNullable<Parameters<typeof loadPyodide>[0]>;

const WASM = { "Content-Type": "application/wasm" };

const report = (message: Report) => postMessage(message);

async function unpacked(pack: Uint8Array<ArrayBuffer>) {
  const stream = new Response(pack).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Give the offline copy as it is fetched, since only then does Chromium reuse the code compiled from it. */
async function keptWasm() {
  const kept = isSecureContext ? await caches.match(wasmFile.url, { ignoreVary: true }).catch(() => null) : null;
  return kept?.headers.get("Content-Type") === WASM["Content-Type"] ? fetch(wasmFile.url) : null;
}

async function load() {
  const kept = await keptWasm();
  // The script is among these to have it in the browser's cache, as an import shows no progress.
  const [library, archive, , wasm] = await downloadAll(
    [libraryFile, archiveFile, scriptFile, ...(kept ? [] : [wasmFile])],
    (progress) => report({ progress }),
  );
  // Pyodide takes these two only by fetching them, and waits for ever if that fails.
  self.fetch = async (url) =>
    (url as URL).pathname.endsWith(".wasm")
      ? (kept ?? new Response(wasm, { headers: WASM }))
      : new Response(await unpacked(library));
  const script = (await import(/* @vite-ignore */ scriptFile.url)) as { default: Options["createPyodideModule"] };
  const lockFileContents = JSON.stringify({ info, packages: {} });
  return Promise.all([
    loadPyodide({ indexURL: "./", lockFileContents, createPyodideModule: script.default }),
    unpacked(archive),
  ]);
}

async function start() {
  const [python, archive] = await load();
  const disk = python.FS as { mkdir(path: string): void; writeFile(path: string, data: Uint8Array): void };
  disk.mkdir("/fonts");
  disk.writeFile("/besmc.zip", archive);
  python.runPython(boot);
  const call = python.runPython("call") as (name: string, parameters: string) => string;
  let canPrint = false;

  async function addPrinting(data: Uint8Array<ArrayBuffer>) {
    const printing = await unpacked(data);
    if (canPrint) return;
    disk.writeFile("/printing.zip", printing);
    python.runPython("add_printing()");
    canPrint = true;
  }

  return async function answer({ name, parameters, files = {} }: Question): Promise<Answer> {
    for (const [file, data] of Object.entries(files))
      if (file === PRINTING) await addPrinting(data);
      else disk.writeFile(`/fonts/${file}`, data);
    try {
      return JSON.parse(call(name, parameters)) as Answer;
    } catch (error) {
      // Python outlives its own exceptions. Anything else has killed it.
      if (!(error instanceof python.ffi.PythonError)) throw error;
      if (error.type === "ModuleNotFoundError" && !canPrint) return { needs: PRINTING };
      console.error(error.message);
      return { refusal: FAULT };
    }
  };
}

const started = start();
const fail = (error: unknown, id?: number) => report({ fault: String(error), id });
started.then(() => report({ ready: true }), fail);

onmessage = async ({ data }: MessageEvent<Question>) => {
  // A failure to start has been reported already.
  const answer = await started.catch(() => null);
  answer?.(data).then(
    (reply) => report({ id: data.id, answer: reply }),
    (error: unknown) => fail(error, data.id),
  );
};
