// What the table asks before it acts: at whom, how much, and what the real dice show.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Deed, Face, MoveButton, Screen } from "../engine/python";
import { Check, Chips, Stepper } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { FormDialog } from "../ui/FormDialog";
import { TextField } from "../ui/TextField";
import { useAnswer } from "../ui/useAnswer";
import { signed } from "./FighterCard";
import type { Tabletop } from "./tabletop";

interface Props {
  table: Tabletop;
  screen: Screen;
  onClose: () => void;
}

const present = ({ turns }: Screen) => turns.filter(({ awaited }) => !awaited);
const facesOf = (screen: Screen) => screen.turns.flatMap(({ faces }) => faces);
const nameIn = (screen: Screen, who?: string) => facesOf(screen).find(({ id }) => id === who)?.name ?? "";
const toggled = (all: string[], one: string, isOn: boolean) =>
  isOn ? [...all, one] : all.filter((each) => each !== one);

export function Aiming(props: {
  screen: Screen;
  move: MoveButton;
  onAim: (ids: string[]) => void;
  onClose: () => void;
}) {
  const { screen, move, onAim, onClose } = props;
  const [several, setSeveral] = useState<string[] | null>(null);
  const own = screen.turns.find(({ faces }) => faces.some(({ id }) => id === screen.card?.id));
  const side = (isOwn: boolean) =>
    present(screen)
      .filter(({ is_foe }) => (is_foe === own?.is_foe) === isOwn)
      .flatMap(({ faces }) =>
        faces.filter(({ id, is_down }) => move.is_for_friends || (!is_down && id !== screen.card?.id)),
      );
  const [likely, others] = [side(move.is_for_friends), side(!move.is_for_friends)];
  const aim = ({ id }: Face) => (several ? setSeveral(toggled(several, id, !several.includes(id))) : onAim([id]));
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), []);
  function onKey(event: KeyboardEvent) {
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const numbered = buttons[Number(event.key) - 1];
    if (step) buttons[buttons.findIndex((each) => each === event.target) + step]?.focus();
    if (!numbered) return;
    // The key must not also reach whatever comes next.
    event.preventDefault();
    event.stopPropagation();
    numbered.click();
  }
  const target = (face: Face, index: number) => (
    <button
      key={face.id}
      class="face"
      style={{ "--share": face.share }}
      aria-pressed={several?.includes(face.id)}
      onClick={() => aim(face)}
    >
      {index < 9 && <kbd aria-hidden="true">{index + 1}</kbd>}
      <span class="words">{face.name}</span> <b>{face.health}</b>
    </button>
  );
  const foot = several ? (
    <button class="primary" onClick={() => onAim(several)}>
      {move.is_for_friends ? "Heal" : "Strike"} {several.length}
      {move.most_targets > 1 && ` of up to ${move.most_targets}`}
    </button>
  ) : (
    <>
      <button onClick={() => onAim([])}>No target</button>
      <button onClick={() => setSeveral([])}>Several{move.most_targets > 1 && `: up to ${move.most_targets}`}</button>
    </>
  );
  return (
    <Dialog title={`${move.title}: at whom?`} foot={foot} onClose={onClose}>
      <div class="targets" ref={list} onKeyDown={onKey}>
        {likely.map(target)}
        {others.length > 0 && <small>{move.is_for_friends ? "On the other side" : "On its own side"}</small>}
        {others.map((face, index) => target(face, likely.length + index))}
      </div>
    </Dialog>
  );
}

/** Take real dice before a roll, or with `isDone`, overrule the last one. All else about it stays as it fell. */
export function Ruling({ table, screen, deed: first, isDone, onClose }: Props & { deed: Deed; isDone: boolean }) {
  const [deed, setDeed] = useState(first);
  const [whole] = useState(isDone ? table.last?.whole : undefined);
  const rolls = useAnswer(async () => whole ?? table.preview(first), []).value?.rolls;
  const { who = "", targets = [], cases = [] } = deed;
  const set = (part: "dice" | "verdicts" | "hits" | "damage", id: string) => (text: string) =>
    setDeed({ ...deed, [part]: { ...deed[part], [id]: text } });
  const dice = (id: string, label: string) => (
    <TextField
      label={label}
      kind="number"
      help={rolls?.find((roll) => roll.who === id)?.how}
      autofocus={id === who}
      placeholder={whole?.rolls.find((roll) => roll.who === id)?.natural.toString() ?? "roll for me"}
      value={deed.dice?.[id] ?? ""}
      onText={set("dice", id)}
    />
  );
  const ruled = (part: "damage" | "hits", id: string, label: string) => (
    <TextField
      label={label}
      kind="number"
      placeholder="by the rules"
      value={deed[part]?.[id] ?? ""}
      onText={set(part, id)}
    />
  );
  const verdicts = [
    { value: "", title: "By the dice" },
    { value: "hit", title: "It hits" },
    { value: "miss", title: "It misses" },
  ];
  const isRoll = deed.do === "use";
  return (
    <FormDialog
      title={isDone ? "Rule on it" : (deed.name ?? "")}
      verb="Work it out"
      onSubmit={() => table.act(deed, isDone)}
      onClose={onClose}
    >
      {isRoll && <small>Type what the dice that count add up to. The sheet's figure is added for you.</small>}
      {isRoll && dice(who, `Dice of ${nameIn(screen, who)}`)}
      {targets.map(
        (id) =>
          isRoll && (
            <fieldset key={id} class="ruling">
              <div class="pair">
                {dice(id, `Dice of ${nameIn(screen, id)}`)}
                {isDone && ruled("damage", id, "Health lost")}
                {isDone && ruled("hits", id, "Hits that land")}
              </div>
              {isDone && (
                <Chips
                  label={`Against ${nameIn(screen, id)}`}
                  value={deed.verdicts?.[id] ?? ""}
                  choices={verdicts}
                  onChoose={set("verdicts", id)}
                />
              )}
            </fieldset>
          ),
      )}
      {isRoll && isDone && targets.length > 0 && (
        <TextField
          label="Extra damage"
          kind="number"
          help="Such as for a critical hit. The defences come off it."
          value={deed.amount ?? ""}
          onText={(amount) => setDeed({ ...deed, amount })}
        />
      )}
      {whole?.cases.map((words) => (
        <Check
          key={words}
          checked={cases.includes(words)}
          onCheck={(isOn) => setDeed({ ...deed, cases: toggled(cases, words, isOn) })}
        >
          Count it as {words}
        </Check>
      ))}
    </FormDialog>
  );
}

function Whom({ screen, chosen, onChoose }: { screen: Screen; chosen: string[]; onChoose: (ids: string[]) => void }) {
  const faces = present(screen).flatMap((turn) => turn.faces);
  return faces.length > 1 ? (
    <fieldset class="whom">
      <legend>For whom</legend>
      {faces.map(({ id, name }) => (
        <Check key={id} checked={chosen.includes(id)} onCheck={(isOn) => onChoose(toggled(chosen, id, isOn))}>
          {name}
        </Check>
      ))}
    </fieldset>
  ) : null;
}

const HARMS = [
  { value: "hit", title: "A hit", text: "less field and armour" },
  { value: "lose", title: "Direct", text: "past all defences" },
  { value: "heal", title: "Healing" },
];

export function Harming({ table, screen, who, onClose }: Props & { who: string }) {
  const [deed, setDeed] = useState<Deed>({ do: "hit", amount: "", targets: [who].filter(Boolean) });
  return (
    <FormDialog title="Damage or healing" verb="Apply" onSubmit={() => table.act(deed)} onClose={onClose}>
      <TextField
        label="How much"
        kind="number"
        autofocus
        value={deed.amount ?? ""}
        onText={(amount) => setDeed({ ...deed, amount })}
      />
      <Chips
        label="Kind"
        value={deed.do ?? ""}
        choices={HARMS}
        onChoose={(kind) => setDeed({ ...deed, do: kind as Deed["do"] })}
      />
      <Whom screen={screen} chosen={deed.targets ?? []} onChoose={(targets) => setDeed({ ...deed, targets })} />
    </FormDialog>
  );
}

export function Afflicting({ table, screen, who, onClose }: Props & { who: string }) {
  const [deed, setDeed] = useState<Deed>({ do: "afflict", name: "", targets: [who] });
  const set = (part: keyof Deed) => (value: unknown) => setDeed({ ...deed, [part]: value });
  const { name = "", modifier = 0, rounds = "", amount = "", targets = [] } = deed;
  const usual = screen.card?.suggestions.map((value) => ({ value, title: value })) ?? [];
  return (
    <FormDialog title="Add a condition" verb="Add it" onSubmit={() => table.act(deed)} onClose={onClose}>
      {usual.length > 0 && (
        <Chips label="Those that the rules know" value={name} choices={usual} onChoose={set("name")} />
      )}
      <TextField label="Condition" value={name} autofocus={!usual.length} onText={set("name")} />
      <div class="pair">
        <TextField
          label="Rounds"
          kind="number"
          placeholder="until ended"
          help="This one counts."
          value={rounds}
          onText={set("rounds")}
        />
        <TextField label="Damage a round" kind="number" value={amount} onText={set("amount")} />
      </div>
      <div class="row">
        <b class="words">To attack and defend</b>
        <Stepper name="its modifier" value={signed(modifier)} onStep={(by) => set("modifier")(modifier + by)} />
      </div>
      <Whom screen={screen} chosen={targets} onChoose={set("targets")} />
    </FormDialog>
  );
}

export function Initiative({ table, screen, who, onClose }: Props & { who: string }) {
  const [amount, setAmount] = useState("");
  const name = screen.turns.find(({ faces }) => faces[0]?.id === who)?.name;
  return (
    <FormDialog
      title={`Initiative of ${name}`}
      verb={amount ? "Keep" : "Roll again"}
      onSubmit={() => table.act({ do: "initiative", who, amount })}
      onClose={onClose}
    >
      <TextField
        label="What the dice show"
        help="The sheet's figure is added for you."
        kind="number"
        autofocus
        value={amount}
        onText={setAmount}
      />
    </FormDialog>
  );
}
