import { useState } from "preact/hooks";
import editions from "../../generated/editions.json";
import { python, type Wish } from "../engine/python";
import { go } from "../routes";
import { add, filesBeside, folderOf, homeFor, nameOf } from "../store/folders";
import { freePath } from "../store/paths";
import { newId, shelf, type Kept } from "../store/shelf";
import { Chips, Panel, Select, Waiting } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { remarks } from "../ui/notices";
import { TextField } from "../ui/TextField";
import { useAnswer } from "../ui/useAnswer";
import { WorkButton } from "../ui/WorkButton";
import { Frame } from "./Frame";

export function NewSheet({ kind, campaign }: { kind: Wish["kind"]; campaign?: Kept }) {
  const [name, setName] = useState("");
  const [edition, setEdition] = useState(editions[0]?.value ?? "");
  const [points, setPoints] = useState("");
  const [genre, setGenre] = useState("");
  const [count, setCount] = useState("");
  const [picks, setPicks] = useState<Record<string, string>>({});
  const folder = campaign ? folderOf(campaign, filesBeside(campaign)) : null;
  const wish: Wish = { kind, name, edition, points, genre, count, items: [] };
  const { value, error } = useAnswer(() => python.beginnings(folder, { ...wish, points: "", count: "" }), [edition]);
  // A choice starts the box afresh, whatever was typed in it.
  const [chosen, setChosen] = useState(0);
  const choosePoints = (text: string) => {
    setPoints(text);
    setChosen(chosen + 1);
  };
  const changeEdition = (name: string) => {
    setEdition(name);
    // What is usual in one edition is not in the next.
    if (value?.budgets.some((budget) => budget.value === points)) choosePoints("");
    setGenre("");
  };
  const typePoints = (text: string) => {
    setPoints(text);
    return python.beginnings(folder, { ...wish, points: text });
  };
  const items =
    value?.shelves
      .flatMap(({ title, ideas }) => ideas.filter((idea) => idea.name === picks[title]))
      .map((idea) => idea.name) ?? [];

  async function create() {
    const { name, text, notes } = await python.new_sheet(folder, { ...wish, items });
    const path = campaign ? freePath(homeFor(kind, campaign) + name, campaign.folder, shelf.value) : name;
    remarks.value = notes;
    go(["edit", add({ folder: campaign?.folder ?? newId(), path, text }).id]);
  }

  return (
    <Frame title={kind === "npc" ? "New NPC" : "New character"}>
      <div class="masthead">
        <TextField label="Name" placeholder="Who is it?" value={name} onText={setName} />
        {campaign && (
          <p>
            For <b>{nameOf(campaign)}</b>. The campaign sets the rules{kind === "character" && " and the points"}.
          </p>
        )}
      </div>
      {!campaign && (
        <Panel title="Edition" aside={<small>Use the one that your GM does</small>}>
          <div class="ideas editions">
            {editions.map(({ value, title, text }) => (
              <button key={value} aria-pressed={edition === value} onClick={() => changeEdition(value)}>
                <b>{title}</b> <small>{text}</small>
              </button>
            ))}
          </div>
        </Panel>
      )}
      {!campaign && value && (
        <Panel title="Points" aside={<small>Your GM says how many</small>}>
          <div class="fields">
            <div class="budgets">
              <Chips
                label="Usual budgets"
                value={points || String(value.points)}
                choices={value.budgets}
                onChoose={choosePoints}
              />
            </div>
            <TextField
              key={chosen}
              label="Points"
              kind="number"
              placeholder={String(value.points)}
              value={points}
              onText={typePoints}
            />
            {value.genres.length > 0 && (
              <Select
                label="Genre"
                help="The kind of story, which sets the prices of skills."
                value={genre}
                choices={[{ value: "", title: "To suit the role" }, ...value.genres]}
                onChoose={setGenre}
              />
            )}
          </div>
        </Panel>
      )}
      {kind === "npc" && (
        <TextField
          label="How many"
          help="Each has its own Health."
          kind="number"
          placeholder="1"
          value={count}
          onText={(text) => (setCount(text), python.beginnings(folder, { ...wish, count: text }))}
        />
      )}
      {!value && <Waiting error={error} />}
      {value?.shelves.map(({ title, ideas, spends_all }) => (
        <Panel
          key={title}
          title={title}
          aside={<small>{spends_all ? "One spends all your points" : "Pick one, or none"}</small>}
        >
          <div class="ideas">
            {ideas.map(({ name, summary }) => (
              <button
                key={name}
                aria-pressed={picks[title] === name}
                onClick={() => setPicks({ ...picks, [title]: picks[title] === name ? "" : name })}
              >
                <b>{name}</b> <small>{summary}</small>
              </button>
            ))}
          </div>
        </Panel>
      ))}
      <div class="launch">
        <p>{items.length ? <b>{items.join(" + ")}</b> : "Or start with a blank sheet"}</p>
        <WorkButton work={create}>
          Create
          <Icon name="next" />
        </WorkButton>
      </div>
    </Frame>
  );
}
