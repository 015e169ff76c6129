// Keeps what the cards say true. A file is checked again on each visit, and whenever anything beside it changes.
import { computed, signal } from "@preact/signals";
import { python } from "../engine/python";
import { messageOf } from "../ui/notices";
import { files, filesBeside, folderOf } from "./folders";
import { keep, shelf, type Kept } from "./shelf";

/** The first error of each file that has any, or why it could not be checked, by its id. */
export const causes = signal<Record<string, string>>({});
/** Differs once any file has been edited, added or deleted. */
export const revision = computed(() => files.value.map(({ id, changed }) => `${id} ${changed}`).join());
/** What each file's last check was made from. */
const checked = new Map<string, unknown[]>();

const inputsOf = (file: Kept) =>
  filesBeside(file)
    .toSorted((a, b) => a.id.localeCompare(b.id))
    .flatMap(({ path, text }) => [path, text]);

function isChecked(file: Kept) {
  const [then, now] = [checked.get(file.id), inputsOf(file)];
  return then?.length === now.length && now.every((input, index) => input === then[index]);
}

/** Check files one at a time, so that a tap never waits behind them all. */
export async function check(shown: Kept[], stop: AbortSignal) {
  for (const { id } of shown) {
    const file = shelf.peek().get(id);
    if (!file || file.deleted || isChecked(file)) continue;
    const [inputs, folder] = [inputsOf(file), folderOf(file, filesBeside(file))];
    try {
      const summary = await python.summary(folder);
      const problems = summary.errors && !stop.aborted ? await python.questions(folder) : [];
      if (stop.aborted) return;
      checked.set(id, inputs);
      causes.value = { ...causes.peek(), [id]: problems.find((each) => each.is_error)?.message ?? "" };
      if (JSON.stringify(summary) !== JSON.stringify(file.summary)) keep(id, { summary });
    } catch (error) {
      if (stop.aborted) return;
      causes.value = { ...causes.peek(), [id]: `It could not be checked. ${messageOf(error)}` };
    }
  }
}
