// All that one fighter has: tracks to mark, conditions, and a tap to roll.
import type { ComponentChildren } from "preact";
import type { Kit, Gauge, MoveButton } from "../engine/python";
import { Check, IconButton, Panel, Select, Stepper } from "../ui/controls";
import { TextField } from "../ui/TextField";
import { usesRealDice, type Tabletop } from "./tabletop";

export const NO_TWEAKS = { modifier: 0, edge: 0, needs: "" };
export const signed = (number: number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));

interface Props {
  table: Tabletop;
  card: Kit;
  tweaks: typeof NO_TWEAKS;
  onTweak: (tweaks: typeof NO_TWEAKS) => void;
  onUse: (move: MoveButton) => void;
  onAsk: (what: "harm" | "condition") => void;
  children: ComponentChildren;
}

export function FighterCard({ table, card, tweaks, onTweak, onUse, onAsk, children }: Props) {
  const { send, hasTurns } = table;
  const { id: who, field } = card;
  const moves = (heading: string) => (
    <div class="rolls">
      {card.moves
        .filter((each) => each.heading === heading)
        .map((each) => (
          <button key={each.title} class={each.is_spent ? "spent" : undefined} onClick={() => onUse(each)}>
            <span class="words">
              <b>
                <span class="unseen">{each.figure ? "Roll" : "Use"} </span>
                {each.title}
              </b>{" "}
              <small>{each.about}</small>
            </span>{" "}
            <strong>{each.figure}</strong>
          </button>
        ))}
    </div>
  );
  const form = card.stances.length > 1 && (
    <Select
      label="Form or vehicle"
      value={card.stance}
      choices={card.stances.map(({ id, name }) => ({ value: id, title: name }))}
      onChoose={(name) => send({ do: "as", who, name })}
    />
  );
  const condition = (
    <Panel title="Condition">
      {card.gauges.map((gauge) => (
        <Track
          key={gauge.id}
          gauge={gauge}
          onStep={(by) => send({ do: "mark", who, name: gauge.id, amount: `${by}` })}
        />
      ))}
      {field && (
        <Track gauge={field} onStep={(by) => send({ do: "field", who, amount: `${by}` })}>
          <Check checked={card.is_field_on} onCheck={() => send({ do: "switch field", who })}>
            On
          </Check>
        </Track>
      )}
      {card.conditions.map(({ id, name }) => (
        <div key={id} class="row track">
          <b class="words">{name}</b>
          <IconButton icon="close" label={`End ${id}`} onClick={() => send({ do: "cure", name: id, targets: [who] })} />
        </div>
      ))}
      <div class="adders">
        <button onClick={() => onAsk("harm")}>Take a hit, or heal</button>
        <button onClick={() => onAsk("condition")}>Add a condition</button>
        {hasTurns && (
          <button onClick={() => send({ do: "hide", who })}>
            {card.is_hidden ? "Show to" : "Hide from"} the players
          </button>
        )}
        {children}
      </div>
    </Panel>
  );
  const tweak = (key: "modifier" | "edge", title: string, help: string) => (
    <div class="row">
      <p class="words">
        <b>{title}</b> <small>{help}</small>
      </p>
      <Stepper
        name={key}
        value={signed(tweaks[key])}
        onStep={(by) => onTweak({ ...tweaks, [key]: tweaks[key] + by })}
      />
    </div>
  );
  const isTweaked = JSON.stringify(tweaks) !== JSON.stringify(NO_TWEAKS);
  const headings = [...new Set(card.moves.map(({ heading }) => heading))].filter((each) => each !== "Attacks");
  return (
    <div class="fighter">
      <Panel title={card.name}>
        <div class="about">
          <small>{card.facts}</small>
          {card.notes.map((note) => (
            <small key={note} class="note">
              {note}
            </small>
          ))}
          {form}
        </div>
        {hasTurns && moves("Attacks")}
      </Panel>
      {!hasTurns && condition}
      <details class="panel tweaks" open={isTweaked || !hasTurns || undefined}>
        <summary>
          <h2 class="tab">For the next roll</h2>
        </summary>
        {tweak("modifier", "Modifier", "Above 0 helps")}
        {tweak("edge", "Edges", "One more die each. Below 0, obstacles")}
        {card.is_high_good && (
          <TextField
            label="Target number"
            help="For a roll with no target at the table. Left empty, a check takes the usual one."
            kind="number"
            value={tweaks.needs}
            onText={(needs) => onTweak({ ...tweaks, needs })}
          />
        )}
        <Check checked={usesRealDice.value} onCheck={(isOn) => (usesRealDice.value = isOn)}>
          Ask for real dice
        </Check>
      </details>
      {hasTurns ? condition : <Panel title="Attacks">{moves("Attacks")}</Panel>}
      {headings.map((heading) => (
        <Panel key={heading} title={heading}>
          {moves(heading)}
        </Panel>
      ))}
      <Panel title="How to roll">
        <p class="reminder">{card.reminder.join(" ")}</p>
      </Panel>
    </div>
  );
}

function Track(props: { gauge: Gauge; onStep: (by: number) => void; children?: ComponentChildren }) {
  const { gauge, onStep, children } = props;
  const { name, left, full, share } = gauge;
  if (gauge.is_count) {
    return (
      <div class="row track">
        <b class="words">{name}</b>
        {children}
        <Stepper name={name} value={left} canLower={share > 0} canRaise={share < 1} onStep={onStep} />
      </div>
    );
  }
  return (
    <div class="track">
      <p>
        <b>{name}</b> {gauge.word && <span class="badge alarm">{gauge.word}</span>}{" "}
        <output aria-label={name}>{left}</output> <small>of {full}</small>
      </p>
      <div class="gauge" style={{ "--share": share }} />
      <div class="steps">
        {[-10, -5, -1, 1, 5, 10].map((by) => (
          <button key={by} aria-disabled={by > 0 && share >= 1} onClick={() => (by < 0 || share < 1) && onStep(by)}>
            <span class="unseen">{name} </span>
            {signed(by)}
          </button>
        ))}
      </div>
    </div>
  );
}
