// The way to the bin, and back out of it.
import { signal } from "@preact/signals";
import { go, route } from "../routes";
import { companionsOf, deletions, erase, remove, restore } from "../store/bin";
import { nameOf, namesOf } from "../store/folders";
import type { Kept } from "../store/shelf";
import { Dialog } from "../ui/Dialog";

const doomed = signal<Kept | null>(null);

/** Delete a file at once, unless others would go with it. */
export function askToDelete(file: Kept) {
  if (companionsOf(file).length) doomed.value = file;
  else deleteNow(file);
}

function deleteNow(file: Kept) {
  doomed.value = null;
  if (route.value[1] === file.id) go([]);
  remove(file);
}

export function Deleting() {
  const file = doomed.value;
  if (!file) return null;
  const close = () => (doomed.value = null);
  const foot = (
    <>
      <button onClick={close}>Keep them</button>
      <button class="primary" onClick={() => deleteNow(file)}>
        Delete them all
      </button>
    </>
  );
  return (
    <Dialog title={`Delete ${nameOf(file)}?`} onClose={close} foot={foot}>
      <p>
        With the campaign, you also delete <b>{namesOf(companionsOf(file))}</b>.
      </p>
      <p>They wait together under Deleted, on the start screen, until you restore or erase them.</p>
    </Dialog>
  );
}

export const Deleted = () => (
  <details class="panel">
    <summary>
      <h2 class="tab">Deleted</h2>
    </summary>
    <ul class="rows">
      {deletions.value.map((file) => (
        <Deletion key={file.id} file={file} />
      ))}
    </ul>
  </details>
);

function Deletion({ file }: { file: Kept }) {
  const others = companionsOf(file);
  const eraseIfSure = () => {
    if (confirm(`Erase ${namesOf([file, ...others])} for good? This cannot be undone.`)) erase(file);
  };
  return (
    <li class="row">
      <span class="words">
        <b>{nameOf(file)}</b> {others.length > 0 && <small>with {namesOf(others)}</small>}
      </span>
      <button aria-label={`Restore ${nameOf(file)}`} onClick={() => restore(file)}>
        Restore
      </button>
      <button aria-label={`Erase ${nameOf(file)}`} onClick={eraseIfSure}>
        Erase
      </button>
    </li>
  );
}
