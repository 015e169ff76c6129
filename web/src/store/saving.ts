import { python, state } from "../engine/python";
import { notify } from "../ui/notices";
import { download, fromBase64 } from "./bytes";
import { filesBeside, folderOf } from "./folders";
import { latest, type Kept } from "./shelf";
import { settledUnlessFailed, unlessFailed } from "./waiting";

/** Download a file with all that it needs to build, or fail. It is never a part of that. */
export async function saveFile(asked: Kept) {
  if (state.value === "loading") notify("The file will be saved once the rules have loaded.");
  await settledUnlessFailed();
  const file = latest(asked);
  const beside = filesBeside(file);
  const originals = beside.flatMap(({ path, picture }) => (picture ? [[path, picture.original] as const] : []));
  const saved = await unlessFailed(python.save(folderOf(file, beside), Object.fromEntries(originals)));
  download(saved.name, fromBase64(saved.data));
}
