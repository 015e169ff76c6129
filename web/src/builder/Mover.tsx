// Moves an entry with no dragging.
import { python, type BuilderRow } from "../engine/python";
import { Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { useAnswer } from "../ui/useAnswer";
import { keyOf, titleOf, useBuilder } from "./context";
import { move, shift } from "./moving";

export function Mover({ row }: { row: BuilderRow }) {
  const tools = useBuilder();
  const { value, error } = useAnswer(() => python.homes(tools.session.folder, row.address), []);
  const way = (title: string, run?: () => Promise<string[]>) =>
    run && (
      <button
        key={title}
        onClick={() => {
          tools.open(null);
          attempt(run().then((address) => tools.reveal(keyOf({ address }))));
        }}
      >
        {title}
      </button>
    );
  return (
    <Dialog title={`Move ${titleOf(row)}`} onClose={() => tools.open(null)}>
      <div class="menu">
        {way("Up", shift(tools, row, -1))}
        {way("Down", shift(tools, row, 1))}
        {value?.map(({ address, title }) => way(`To ${title}`, () => move(tools, row, address, null)))}
      </div>
      {!value && <Waiting error={error} />}
      {value?.length === 0 && <p>There is no other place on this sheet that can hold it.</p>}
      <small>You can also drag a row by its grip.</small>
    </Dialog>
  );
}
