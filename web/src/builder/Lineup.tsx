// An encounter's two sides, and how hard it is.
import { useEffect, useState } from "preact/hooks";
import { python, type Estimate, type LineupRow, type Recast } from "../engine/python";
import { settled } from "../store/pending";
import { IconButton, Panel, Select, Stepper, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { attempt, messageOf } from "../ui/notices";
import { TextField } from "../ui/TextField";
import { useAnswer } from "../ui/useAnswer";
import { useBuilder } from "./context";

/** One that is not current stays in view, faded, until the next comes. */
type Sized = Estimate & { isCurrent: boolean };
type Send = (does: Recast["do"], line: number, text?: string | number) => Promise<unknown>;

export function Lineup() {
  const { session } = useBuilder();
  const folder = session.seen.value?.folder;
  const { value: rows, error } = useAnswer(() => python.lineup(session.folder), [folder]);
  const estimate = useEstimate();
  const [adding, setAdding] = useState<number | null>(null);
  const [opened, open] = useState<number | null>(null);
  const send: Send = (does, line, text = "") =>
    session.edit((now) => python.recast(now, { do: does, line, text: `${text}` }));
  if (!rows) return <Waiting error={error} />;
  const row = rows.find(({ line }) => line === opened);
  async function remove({ line, name }: LineupRow) {
    await send("remove", line);
    session.offerUndo(`Removed ${name}.`);
  }
  return (
    <>
      <Difficulty estimate={estimate} />
      {["Allies", "Foes"].map((title, side) => (
        <Panel key={title} title={title}>
          <ul class="rows">
            {rows
              .filter(({ is_foe }) => Number(is_foe) === side)
              .map((each) => (
                <li key={each.line} class="row">
                  <p class="words">
                    <button class="opener" onClick={() => open(each.line)}>
                      <span class="unseen">Edit </span>
                      {each.name}
                    </button>
                    <small>{captionOf(each)}</small>
                  </p>
                  {each.most > 1 && (
                    <Stepper
                      name={each.name}
                      value={each.copies}
                      canLower={each.copies > 1}
                      canRaise={each.copies < each.most}
                      onStep={(by) => attempt(send("step", each.line, by))}
                    />
                  )}
                  <IconButton icon="trash" label={`Remove ${each.name}`} onClick={() => attempt(remove(each))} />
                </li>
              ))}
          </ul>
          <div class="adders">
            <button class="adder" onClick={() => setAdding(side)}>
              <Icon name="plus" />
              {side ? "Add a foe" : "Add an ally"}
            </button>
          </div>
        </Panel>
      ))}
      {adding !== null && (
        <Recruits side={adding} rows={rows} estimate={estimate} send={send} onClose={() => setAdding(null)} />
      )}
      {row && <Member row={row} send={send} onClose={() => open(null)} />}
    </>
  );
}

const captionOf = ({ stance, stances, from_round, note, caption }: LineupRow) =>
  [
    stances.length > 0 && `as ${stances.find(({ value }) => value === stance)?.title}`,
    from_round > 1 && `from round ${from_round}`,
    note || caption,
  ]
    .filter(Boolean)
    .join(" · ");

/** The fight is played a moment at a time, and a tap goes before the next. */
function useEstimate() {
  const { session } = useBuilder();
  const [estimate, setEstimate] = useState<Estimate & { of: unknown }>();
  const folder = session.seen.value?.folder;
  useEffect(() => {
    const stop = new AbortController();
    const refine = async () => {
      await settled();
      const now = folder === session.folder && !stop.signal.aborted ? await python.size(folder) : null;
      if (!now || stop.signal.aborted) return;
      setEstimate({ ...now, of: folder });
      if (!now.is_final) await refine();
    };
    refine().catch((error: unknown) =>
      setEstimate({ difficulty: "", lines: [messageOf(error)], is_final: true, of: folder }),
    );
    return () => stop.abort();
  }, [folder]);
  return estimate && { ...estimate, isCurrent: estimate.of === folder && session.isShown };
}

const Difficulty = ({ estimate, isBrief }: { estimate?: Sized; isBrief?: boolean }) => (
  <section
    class={isBrief ? "difficulty brief" : "difficulty"}
    aria-label="Difficulty"
    aria-busy={!(estimate?.is_final && estimate.isCurrent)}
    data-current={String(estimate?.isCurrent)}
  >
    <b>{estimate?.difficulty}</b>{" "}
    <small>{estimate?.lines.slice(0, isBrief ? 1 : undefined).join(" ") ?? "Sizing it…"}</small>
  </section>
);

function Recruits(props: { side: number; rows: LineupRow[]; estimate?: Sized; send: Send; onClose: () => void }) {
  const { side, rows, estimate, send, onClose } = props;
  const { session } = useBuilder();
  const { value: all, error } = useAnswer(() => python.recruits(session.folder), []);
  const [search, setSearch] = useState("");
  const found =
    all?.filter(({ name, about }) => `${name} ${about}`.toLowerCase().includes(search.trim().toLowerCase())) ?? [];
  const headings = [
    ...new Set(
      found.toSorted((a, b) => side * (Number(a.is_players) - Number(b.is_players))).map(({ heading }) => heading),
    ),
  ];
  const countOf = (name: string) => rows.reduce((sum, row) => sum + (row.name === name ? row.copies : 0), 0);
  const foot = (
    <>
      <Difficulty estimate={estimate} isBrief />
      <button class="primary" onClick={onClose}>
        Done
      </button>
    </>
  );
  return (
    <Dialog title={side ? "Add foes" : "Add allies"} isDrawer foot={foot} onClose={onClose}>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search, such as mook or boss"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {!all && <Waiting error={error} />}
      {headings.map((heading) => (
        <section key={heading} class="recruits">
          <h2>{heading}</h2>
          <ul class="rows">
            {found
              .filter((each) => each.heading === heading)
              .map(({ name, about, text, is_players }) => (
                <li key={text} class="row">
                  <p class="words">
                    <b>
                      {name} {countOf(name) > 0 && <span class="badge">{countOf(name)} in the fight</span>}
                    </b>
                    <small>{about}</small>
                  </p>
                  <IconButton
                    icon="plus"
                    label={`Add ${name}`}
                    disabled={is_players && countOf(name) > 0}
                    onClick={() => attempt(send("add", side, text))}
                  />
                </li>
              ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}

function Member({ row, send, onClose }: { row: LineupRow; send: Send; onClose: () => void }) {
  const { line, name, stance, stances, from_round, note } = row;
  const done = (
    <button class="primary" onClick={onClose}>
      Done
    </button>
  );
  return (
    <Dialog title={name} foot={done} onClose={onClose}>
      {stances.length > 0 && (
        <Select
          label="Starts as"
          value={stance}
          choices={stances}
          onChoose={(text) => attempt(send("as", line, text))}
        />
      )}
      <div class="row">
        <p class="words">
          <b>From round</b> <small>The players do not see it until then.</small>
        </p>
        <Stepper
          name="first round"
          value={from_round}
          canLower={from_round > 1}
          onStep={(by) => attempt(send("delay", line, by))}
        />
      </div>
      <TextField label="Note" value={note} onText={(text) => send("note", line, text)} />
    </Dialog>
  );
}
