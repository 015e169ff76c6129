import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const NOTICES = "besmc-notices.txt";
// The oldest iPhone that can run Pyodide has iOS 16.4, and the others are of its age.
const BROWSERS = ["ios16.4", "safari16.4", "chrome111", "firefox114"];

const read = (path: string) => readFileSync(path, "utf8");
const digest = (data: string | Buffer) => createHash("sha256").update(data).digest("base64");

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

/** Adds the notices, and a service worker that knows every file. */
const finish: Plugin = {
  name: "finish",
  writeBundle() {
    const pdfJs = `## pdf.js\n\n${read("node_modules/pdfjs-dist/LICENSE")}`;
    const notices = [read("tools/notices.txt"), pdfJs, read(`dist/${NOTICES}`), read("generated/notices.txt")];
    writeFileSync(`dist/${NOTICES}`, notices.join("\n\n"));
    const names = readdirSync("dist", { recursive: true, encoding: "utf8" })
      .map((name) => name.replaceAll("\\", "/"))
      // The Noto fonts, for emoji and other scripts, are kept once a sheet has needed them.
      .filter((name) => statSync(`dist/${name}`).isFile() && !/\/Noto|^sw\.js$/.test(name))
      .sort();
    const files = Object.fromEntries(names.map((name) => [name, `sha256-${digest(readFileSync(`dist/${name}`))}`]));
    const site = { version: digest(JSON.stringify(files)), files };
    writeFileSync("dist/sw.js", `const SITE = ${JSON.stringify(site)};\n${read("dist/sw.js")}`);
  },
};

// Every asset has its version in its name, so that two versions can never meet. Some hosts have no type for .mjs.
const assetFileNames = ({ names }: { names: string[] }) =>
  `assets/[name]-[hash]${names[0]?.endsWith(".mjs") ? ".js" : "[extname]"}`;

export default defineConfig({
  base: "./",
  plugins: [downloads(), finish],
  worker: { format: "es", plugins: () => [downloads()], rolldownOptions: { output: { assetFileNames } } },
  build: {
    target: BROWSERS,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 600,
    license: { fileName: NOTICES },
    rolldownOptions: {
      input: { index: "index.html", sw: "src/sw.ts" },
      output: { assetFileNames, entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
});
