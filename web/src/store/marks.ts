import { python, type Folder } from "../engine/python";
import { keep, shelf, type Kept } from "./shelf";

let moving = Promise.resolve();

/** Keep wounds and spent shots on a companion or a weapon that an edit has renamed or moved. */
export function moveMarks({ id }: Kept, before: Folder, after: Folder): Promise<void> {
  const move = async () => {
    const { spent } = shelf.peek().get(id) ?? {};
    if (!spent || !Object.values(spent).some(Boolean)) return;
    const moved = await python.marks_after(before, after, spent);
    if (Object.keys(spent).some((key) => !(key in moved))) keep(id, { spent: moved });
  };
  // Each edit starts from the marks that the last one left.
  return (moving = moving.then(move, move));
}
