import { python, type Folder } from "../engine/python";
import { isEncounter, withMovedMarks } from "./fights";
import { filesBeside, folderNow } from "./folders";
import { keep, keepAll, shelf, type Kept } from "./shelf";

let moving = Promise.resolve();

/** Keep wounds and spent shots on a companion or a weapon that an edit has renamed or moved. */
export function moveMarks(file: Kept, before: Folder, after: Folder): Promise<void> {
  const move = async () => {
    const { spent = {} } = shelf.peek().get(file.id) ?? {};
    if (!Object.values(spent).some(Boolean) && !filesBeside(file).some((each) => each.fight ?? isEncounter(each)))
      return;
    const { ids, texts } = await python.moved_marks(before, after);
    if (Object.keys(ids).length && shelf.peek().has(file.id)) keepAll(withMovedMarks(file, ids));
    for (const { id, path, text } of filesBeside(file))
      if (path in texts && text === after.texts[path]) keep(id, { text: texts[path], changed: Date.now() });
  };
  // Each edit starts from the marks that the last one left.
  return (moving = moving.then(move, move));
}

/** Move any marks that were stored under other keys, before they are used. */
export async function refreshMarks(file: Kept) {
  const { id, spent = {} } = file;
  const moved = Object.keys(spent).length ? await python.marks(folderNow(file), spent) : spent;
  if (Object.keys(spent).some((key) => !(key in moved))) keep(id, { spent: moved });
}
