// Deleted files wait here until they are restored or erased.
import { computed } from "@preact/signals";
import { notify, toast } from "../ui/notices";
import { campaignOver, filesBeside, isCampaign, nameOf } from "./folders";
import { baseName } from "./paths";
import { keepAll, shelf, type Kept } from "./shelf";

const binned = computed(() => [...shelf.value.values()].filter((file) => file.deleted));
const deletedWith = ({ folder, deleted }: Kept) =>
  binned.value.filter((other) => other.folder === folder && other.deleted === deleted);

/** One file for each deletion. */
export const deletions = computed(() =>
  binned.value.filter((file) => {
    const together = deletedWith(file).filter((other) => !other.picture);
    return file === (together.find(isCampaign) ?? together[0]);
  }),
);

/** List the other texts that go, or went, to the bin with a file. */
export function companionsOf(file: Kept): Kept[] {
  const together = file.deleted ? deletedWith(file) : goingWith(file);
  return together
    .filter((other) => other.id !== file.id && !other.picture)
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
}

export const deletedCampaignOf = (file: Kept) =>
  campaignOver(file) ? undefined : campaignOver(file, binned.value.filter(isCampaign));

function goingWith(file: Kept): Kept[] {
  const beside = filesBeside(file);
  const isLast = !beside.some((other) => other.id !== file.id && !other.picture);
  return beside.filter((other) => isLast || other.id === file.id || campaignOver(other)?.id === file.id);
}

export function remove(file: Kept) {
  const deleted = Date.now();
  keepAll(goingWith(file).map(({ id }) => [id, { deleted }]));
  notify(`Deleted ${nameOf(file)}.`, { label: "Undo", run: () => restore({ ...file, deleted }) });
}

/** A portrait may have gone to the bin apart from its sheet, so it follows any text that mentions its name. */
const isMentioned = (file: Kept, among: Kept[]) =>
  file.picture && among.some(({ folder, text }) => folder === file.folder && text?.includes(baseName(file.path)));

export function restore(file: Kept) {
  const together = deletedWith(file);
  const back = binned.value.filter((each) => together.includes(each) || isMentioned(each, together));
  keepAll(back.map(({ id }) => [id, { deleted: undefined }]));
  toast.value = null;
}

export function erase(file: Kept) {
  const together = deletedWith(file);
  const beside = [...shelf.value.values()].filter(({ folder }) => folder === file.folder);
  const staying = beside.filter((each) => !together.includes(each));
  const gone = beside.filter((each) => together.includes(each) || isMentioned(each, together));
  keepAll(gone.filter((each) => !isMentioned(each, staying)).map(({ id }) => [id, null]));
  // It may be offering an Undo.
  toast.value = null;
}
