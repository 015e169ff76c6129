import { python, state } from "../engine/python";
import { notify } from "../ui/notices";
import { download, fromBase64 } from "./bytes";
import { isEncounter } from "./fights";
import { filesBeside, folderNow } from "./folders";
import { isGms, isReadOnly, originsBeside } from "./origins";
import { ask } from "./questions";
import { latest, type Kept } from "./shelf";
import { settledUnlessFailed, unlessFailed } from "./waiting";

/** A GM is asked whom it is for. */
export async function saveFile(file: Kept) {
  const mayBeShared = !isEncounter(file) && (isGms(file) || file.summary?.kind === "npc");
  const audience = mayBeShared ? await ask("audience", { file }) : "owner";
  if (audience) await saveFor(file, audience === "player" || isReadOnly(file));
}

/** Download a file with all that it needs to build, or fail. It is never a part of that. */
export async function saveFor(asked: Kept, isForPlayer: boolean) {
  if (state.value === "loading") notify("The file will be saved once the rules have loaded.");
  await settledUnlessFailed();
  const file = latest(asked);
  const pictures = filesBeside(file).flatMap(({ path, picture }) =>
    picture ? [[path, picture.original] as const] : [],
  );
  const saving = python.save(folderNow(file), Object.fromEntries(pictures), originsBeside(file), isForPlayer);
  const { name, data, left_out } = await unlessFailed(saving);
  download(name, fromBase64(data));
  if (left_out) notify(`Left out of the file: ${left_out}.`);
}
