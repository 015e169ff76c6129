// What a figure means, and the sum behind it.
import { python, type BuilderRow, type Working } from "../engine/python";
import { Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAnswer } from "../ui/useAnswer";
import { titleOf, useBuilder } from "./context";

/** With no `figure`, all those of the entry at the address. */
export function Workings({ address, figure, row }: { address: string[]; figure?: string; row?: BuilderRow }) {
  const { session, open } = useBuilder();
  const { value, error } = useAnswer(() => python.workings(session.folder, address, figure !== undefined), []);
  const shown = value?.filter(({ name }) => name === (figure ?? name));
  return (
    <Dialog title={[row && titleOf(row), figure].filter(Boolean).join(": ")} onClose={() => open(null)}>
      {shown ? <WorkingList workings={shown} /> : <Waiting error={error} />}
      {shown?.length === 0 && <p>Its figures are not known until a problem is mended.</p>}
    </Dialog>
  );
}

const WorkingList = ({ workings }: { workings: Working[] }) =>
  workings.map(({ name, value, meaning, sums }) => (
    <section key={name} class="working">
      <h3>
        {name} <b>{value}</b>
      </h3>
      {meaning && <p>{meaning}.</p>}
      <ul>
        {sums.map((sum, index) => (
          <li key={index}>{sum}</li>
        ))}
      </ul>
    </section>
  ));
