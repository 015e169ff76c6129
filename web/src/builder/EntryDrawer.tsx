// All that can be chosen on one entry: its level, name, note and options.
import { useEffect } from "preact/hooks";
import { python, type BuilderRow, type Group, type Offer } from "../engine/python";
import { Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { TextField } from "../ui/TextField";
import { useAnswer } from "../ui/useAnswer";
import { fieldKey, keyOf, purseFor, titleOf, useBuilder } from "./context";
import { Form } from "./Form";
import { RowFacts, RowStepper } from "./Group";
import { Levels } from "./Levels";
import { Mends, problemsAt } from "./Mends";
import { NamingBox } from "./Naming";
import { NeededOptions, Options } from "./Options";
import { Purses } from "./Purses";

interface Props {
  row: BuilderRow;
  group: Group;
  kind: Offer["kind"];
  siblings: BuilderRow[];
}

export function EntryDrawer({ row, group, kind, siblings }: Props) {
  const { session, look, open, reveal } = useBuilder();
  const { address } = row;
  const { value: choices, error } = useAnswer(
    () => python.choices(session.folder, address),
    [session.seen.value?.folder],
  );
  const problems = problemsAt(look, address);
  const wanted = problems.map((problem) => problem.wants);
  // A problem takes room from the list, and must not cover what was just tapped.
  useEffect(
    () => document.activeElement?.closest(".ticks li")?.scrollIntoView({ block: "nearest" }),
    [problems.length],
  );
  const typing = (part: "label" | "note" | "rate" | "gm") => (text: string, box: Element) =>
    session.type(address, { do: part, text }, box);
  async function remove() {
    open(null);
    await session.change(address, { do: "remove" });
    session.offerUndo(`Removed ${titleOf(row)}.`);
    // The row above keeps its address.
    const above = siblings[siblings.indexOf(row) - 1];
    reveal(above ? keyOf(above) : fieldKey(group.address, group.address.length > 1 ? "attribute" : kind));
  }
  const standing = (
    <div class="standing">
      <div class="row">
        <p class="words">
          <b>{row.cost}</b>
          <RowFacts row={row} />
        </p>
        <RowStepper row={row} />
      </div>
    </div>
  );
  const foot = (
    <>
      <Mends problems={problems} within="drawer" />
      <Purses purses={purseFor(group, kind, look)} />
      <button onClick={() => attempt(remove())}>
        <Icon name="trash" />
        Remove
      </button>
      <button class="primary" onClick={() => open(null)}>
        Done
      </button>
    </>
  );
  return (
    <Dialog isDrawer title={row.name} top={standing} foot={foot} onClose={() => open(null)}>
      {!choices ? (
        <Waiting error={error} />
      ) : (
        <>
          <p class="facts">{choices.facts}</p>
          <NeededOptions address={address} ticks={choices.ticks} wanted={wanted} />
          <div class="fields">
            <NamingBox
              box={choices.label_box}
              value={choices.label}
              autofocus={wanted.includes("label")}
              onText={typing("label")}
              onChoose={(text) => session.send(address, { do: "label", text })}
            />
            <TextField
              label="Note"
              help={choices.hidden || "Printed under it"}
              value={choices.note}
              onText={typing("note")}
            />
            {choices.rate !== null && (
              <TextField label="Points per level" kind="number" value={choices.rate} onText={typing("rate")} />
            )}
          </div>
          {choices.levels.length > 0 && (
            <details open={choices.ticks.length === 0 || undefined}>
              <summary>What each level does</summary>
              <Levels
                levels={choices.levels}
                current={row.level}
                onPick={(number) => session.send(address, { do: "level", number })}
              />
            </details>
          )}
          <Options address={address} ticks={choices.ticks} wanted={wanted} takesOwn={choices.takes_own} />
          <Form address={address} form={choices.form} />
          {choices.gm_price !== null && (
            <details open={choices.gm_price !== "" || undefined}>
              <summary>A price from your GM</summary>
              <TextField
                label="Points in all"
                help="In place of what the rules charge. The sheet shows both."
                kind="number"
                value={choices.gm_price}
                onText={typing("gm")}
              />
            </details>
          )}
        </>
      )}
    </Dialog>
  );
}
