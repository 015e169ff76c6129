// The rows of a sheet, and of each pool or mecha inside it.
import type { BuilderRow, Group, Offer } from "../engine/python";
import { Panel, Stepper } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { capitalised, fieldKey, keyOf, nounOf, titleOf, useBuilder } from "./context";
import { Mends, problemsAt } from "./Mends";
import { drag, shift } from "./moving";
import { Purses } from "./Purses";

export const Sheet = ({ group }: { group: Group }) => (
  <>
    <Panel title="Stats" aside={<small>Tap a figure for its sum</small>}>
      <Stats group={group} />
    </Panel>
    {group.parts.map(({ kind, rows }) => (
      <Panel key={kind} title={`${capitalised(kind)}s`}>
        <div data-group={keyOf(group)}>
          <Rows rows={rows} group={group} />
          <div class="adders">
            {group.addable
              .filter((each) => each === kind || (each === "item" && kind === "attribute"))
              .map((each) => (
                <Adder key={each} group={group} kind={each} title={`Add ${nounOf(each)}`} />
              ))}
          </div>
        </div>
      </Panel>
    ))}
  </>
);

function Stats({ group: { address, stats, figures } }: { group: Group }) {
  const { look, open } = useBuilder();
  const explain = (figure: string) => () => open({ shows: "working", address, figure });
  return (
    <>
      {stats.length > 0 && (
        <div class="stats">
          {stats.map((row) => (
            <div key={row.name}>
              <button class="figure" aria-label={`About ${row.name}`} onClick={explain(row.name)}>
                <b>{row.name}</b>
              </button>
              <RowStepper row={row} />
              <small>{[row.cost, row.origin].filter(Boolean).join(", ")}</small>
            </div>
          ))}
        </div>
      )}
      {figures.length > 0 && (
        <div class="figures">
          {figures.map(({ name, value }) => (
            <button key={name} class="figure" onClick={explain(name)}>
              <small>{name}</small> <b>{value}</b>
            </button>
          ))}
        </div>
      )}
      {address.length > 1 && stats.length > 0 && !figures.length && (
        <p class="empty">Until it has stats, it has no figures and takes no part in a fight.</p>
      )}
      <Mends problems={stats.flatMap((row) => problemsAt(look, row.address))} />
    </>
  );
}

function Adder({ group: { address }, kind, title }: { group: Group; kind: Offer["kind"]; title: string }) {
  const { open } = useBuilder();
  return (
    <button
      class="adder"
      data-place={fieldKey(address, kind)}
      onClick={() => open({ shows: "catalogue", address, kind })}
    >
      <Icon name="plus" />
      {title}
    </button>
  );
}

const Rows = ({ rows, group }: { rows: BuilderRow[]; group: Group }) =>
  rows.length ? (
    <ul class="rows entries">
      {rows.map((row) => (
        <Entry key={keyOf(row) || titleOf(row)} row={row} group={group} />
      ))}
    </ul>
  ) : null;

function Entry({ row, group }: { row: BuilderRow; group: Group }) {
  const { session, look, open } = useBuilder();
  const { address, name, label, cost, contents, gift } = row;
  const title = (
    <>
      {name} {label && <span class="label">“{label}”</span>}
    </>
  );
  const giveUp = async () => {
    await session.change(group.address, { do: "give up", text: gift });
    session.offerUndo(`Gave up ${titleOf(row)}.`);
  };
  return (
    <li data-place={keyOf(row) || undefined}>
      <div class="row">
        <p class="words">
          {address.length ? (
            <button class="opener" onClick={() => open({ shows: "entry", address })}>
              <span class="unseen">Edit </span>
              {title}
            </button>
          ) : (
            <b>{title}</b>
          )}
          <RowFacts row={row} />
          {row.note && <small class="note">{row.note}</small>}
        </p>
        <div class="amount">
          <RowStepper row={row} />
          {address.length > 0 && cost ? (
            <button
              class="figure"
              aria-label={`${cost}: how ${titleOf(row)} is worked out`}
              onClick={() => open({ shows: "working", address })}
            >
              <small>{cost}</small>
            </button>
          ) : (
            <small>{cost}</small>
          )}
          {gift && (
            <button class="figure" aria-label={`Give up ${titleOf(row)}`} onClick={() => attempt(giveUp())}>
              <small>Give up</small>
            </button>
          )}
        </div>
        {address.length > 0 && <Grip row={row} />}
      </div>
      {address.length > 0 && <Mends problems={look.problems.filter(({ spot }) => keyOf(spot) === keyOf(row))} />}
      {contents && <Contents group={contents} name={row.short_name} />}
    </li>
  );
}

function Contents({ group, name }: { group: Group; name: string }) {
  const { open } = useBuilder();
  const kind = group.addable.find((each) => each !== "stat") ?? group.addable[0];
  return (
    <div class="contents" role="group" aria-label={`Inside ${name}`} data-group={keyOf(group)}>
      <Purses
        purses={group.purses}
        onExplain={(figure) => open({ shows: "working", address: group.address, figure })}
      />
      <Stats group={group} />
      <Rows rows={group.parts.flatMap((part) => part.rows)} group={group} />
      <div class="adders">{kind && <Adder group={group} kind={kind} title={`Add to ${name}`} />}</div>
    </div>
  );
}

/** Dragged, or worked with the arrow keys. A tap opens the entry, which has buttons for moving it. */
function Grip({ row }: { row: BuilderRow }) {
  const tools = useBuilder();
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    // Until the last move shows, this row's address may be another's.
    if (!tools.session.isShown) return;
    const moved = shift(tools, row, event.key === "ArrowUp" ? -1 : 1)?.();
    if (moved) attempt(moved.then((address) => tools.reveal(fieldKey(address, "grip"))));
  }
  return (
    <button
      class="grip"
      data-place={fieldKey(row.address, "grip")}
      aria-label={`Move ${titleOf(row)}`}
      aria-description="The up and down arrows move it. Enter offers other places."
      onPointerDown={(event) => drag(tools, row, event)}
      onKeyDown={onKeyDown}
      onClick={() => tools.open({ shows: "move", address: row.address })}
    >
      <Icon name="grip" />
    </button>
  );
}

export const RowFacts = ({ row: { options, does, origin } }: { row: BuilderRow }) => (
  <small>
    {options && <em>{options} · </em>}
    {[does, origin].filter(Boolean).join(" · ")}
  </small>
);

export function RowStepper({ row }: { row: BuilderRow }) {
  const { session } = useBuilder();
  if (row.level === null) return null;
  if (!row.address.length) return <b class="given">{row.level}</b>;
  const onStep = (number: number) => session.send(row.address, { do: "step", number });
  return (
    <Stepper name={titleOf(row)} value={row.level} canLower={row.can_lower} canRaise={row.can_raise} onStep={onStep} />
  );
}
