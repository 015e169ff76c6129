import { createHash } from "node:crypto";
import { cpSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { version } from "pyodide";
import { defineConfig, type Plugin } from "vite";

// Every file but the page has its version in its name, so that two versions can never meet.
const PYODIDE = `assets/pyodide-${version}/`;
const RUNTIME = ["pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"];
const DOWNLOADS = [
  ...RUNTIME.slice(1).map((name) => `node_modules/pyodide/${name}`),
  "generated/stdlib.zip",
  "generated/besmc.zip",
];
const NOTICES = "besmc-notices.txt";

const read = (path: string) => readFileSync(path, "utf8");
const digest = (text: string) => createHash("sha256").update(text).digest("base64");

/** `import "file?download"` gives the file's address and its size, by which a download is known to be whole. */
const downloads = (): Plugin => ({
  name: "downloads",
  enforce: "pre",
  load(id) {
    const [path = "", query] = id.split("?");
    if (query !== "download") return null;
    return `import url from ${JSON.stringify(`${path}?url`)}; export default { url, size: ${statSync(path).size} };`;
  },
});

/** Adds Pyodide, the notices, and a service worker that knows every file. */
const finish: Plugin = {
  name: "finish",
  writeBundle() {
    for (const name of RUNTIME) cpSync(`node_modules/pyodide/${name}`, `dist/${PYODIDE}${name}`);
    const notices = [read("tools/notices.txt"), read(`dist/${NOTICES}`), read("generated/notices.txt")];
    writeFileSync(`dist/${NOTICES}`, notices.join("\n\n"));
    const files = readdirSync("dist", { recursive: true, encoding: "utf8" })
      .map((name) => name.replaceAll("\\", "/"))
      // The Noto fonts, for emoji and other scripts, are kept once a sheet has needed them.
      .filter((name) => statSync(`dist/${name}`).isFile() && !/\/Noto|^sw\.js$/.test(name))
      .sort();
    const page = `sha256-${digest(read("dist/index.html"))}`;
    const site = { version: digest(page + files.join()), page, files };
    writeFileSync("dist/sw.js", `const SITE = ${JSON.stringify(site)};\n${read("dist/sw.js")}`);
  },
};

export default defineConfig({
  base: "./",
  plugins: [downloads(), finish],
  define: {
    PYODIDE_FOLDER: JSON.stringify(`../${PYODIDE}`),
    DOWNLOAD_BYTES: DOWNLOADS.reduce((sum, path) => sum + statSync(path).size, 0),
  },
  worker: { format: "es" },
  build: {
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
    license: { fileName: NOTICES },
    rolldownOptions: {
      input: { index: "index.html", sw: "src/sw.ts" },
      output: { entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
});
