// Packs Python inside Pyodide, since bytecode and caches must come from the Python that will use them.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadPyodide, version } from "pyodide";

const read = (path) => readFileSync(path, "utf8");

/** Do a step in a new Python, unless its inputs are what they were the last time. */
async function step(name, inputs, work) {
  const hash = createHash("sha256").update(version);
  const every = ["tools/precompile.js", "tools/packing.py", "generated/stdlib.zip", ...inputs];
  for (const path of every) hash.update(readFileSync(path));
  const [stamp, receipt] = [hash.digest("hex"), `generated/${name}.stamp`];
  if (existsSync(receipt) && read(receipt) === stamp) return;
  rmSync(receipt, { force: true });
  // It has only the library that the site will have. The option leaves columns out of the bytecode.
  const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const python = await loadPyodide({ env, stdLibURL: "generated/stdlib.zip" });
  python.mountNodeFS("/generated", "generated");
  python.FS.writeFile("packing.py", read("tools/packing.py"));
  work(python);
  writeFileSync(receipt, stamp);
}

await step("stdlib", [], (python) =>
  python.runPython(`
from packing import files_in, pack
pack("/generated/stdlib.pack", "/lib/python.zip", files_in("/generated/stdlib.zip"), set())`),
);

const scripts = ["src/engine/boot.py", "tools/precompile.py"];
const archives = ["besmc.zip", "printing.zip", "cards.zip"];
await step("besmc", [...scripts, ...archives.map((name) => `generated/${name}`)], (python) => {
  for (const name of archives) python.FS.writeFile(`/${name}`, readFileSync(`generated/${name}`));
  python.FS.symlink("/generated/fonts", "/fonts");
  for (const script of scripts) python.runPython(read(script));
});
