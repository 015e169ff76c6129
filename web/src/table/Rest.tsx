import { partyOf } from "../store/fights";
import { namesOf } from "../store/folders";
import { keepAll, type Kept } from "../store/shelf";
import { notify } from "../ui/notices";

/** It shows only while one of the party beside `file` is the worse for a fight. */
export function Rest({ file }: { file: Kept }) {
  const worn = partyOf(file).filter(({ spent = {} }) => Object.values(spent).some(Boolean));
  function rest() {
    keepAll(worn.map(({ id }) => [id, { spent: undefined }]));
    notify("The party has rested.", {
      label: "Undo",
      run: () => keepAll(worn.map(({ id, spent }) => [id, { spent }])),
    });
  }
  return worn.length ? (
    <div class="row rest">
      <p class="words">Not rested since the last fight: {namesOf(worn)}.</p>
      <button onClick={rest}>The party rests</button>
    </div>
  ) : null;
}
