// A campaign's templates and house rules.
import { useState } from "preact/hooks";
import type { House, SimpleRule } from "../engine/python";
import { href } from "../routes";
import { filesBeside, nameOf } from "../store/folders";
import { Chips, IconButton, Panel, Select } from "../ui/controls";
import { FormDialog } from "../ui/FormDialog";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { TextField } from "../ui/TextField";
import { useBuilder } from "./context";

export function Templates() {
  const { session, look } = useBuilder();
  const [name, setName] = useState<string | null>(null);
  async function create() {
    await session.change(look.first, { do: "template", text: name ?? "" });
    session.turnTo(look.names.length);
  }
  return (
    <Panel title="Templates" aside={<small>Peoples and roles for players to take</small>}>
      <ul class="rows">
        {look.names.map(
          ({ name, kind }, page) =>
            kind === "template" && (
              <li key={page}>
                <button class="opener" onClick={() => session.turnTo(page)}>
                  <span class="unseen">Edit </span>
                  {name}
                </button>
              </li>
            ),
        )}
      </ul>
      <div class="adders">
        <button class="adder" onClick={() => setName("")}>
          <Icon name="plus" />
          New template
        </button>
      </div>
      {name !== null && (
        <FormDialog title="New template" verb="Build it" onSubmit={create} onClose={() => setName(null)}>
          <TextField label="Its name" placeholder="Such as Catgirl" value={name} onText={setName} autofocus />
        </FormDialog>
      )}
    </Panel>
  );
}

export function TemplateBar() {
  const { session, look } = useBuilder();
  async function remove() {
    await session.change(look.page?.address ?? [], { do: "remove" });
    session.turnTo(0);
    session.offerUndo(`Removed ${look.page?.name}.`);
  }
  return (
    <div class="row template-bar">
      <p class="words">
        <b>A template</b> <small>All of it is added to whoever takes it, at the usual price.</small>
      </p>
      <IconButton icon="trash" label="Remove this template" onClick={() => attempt(remove())} />
      <button class="primary" onClick={() => session.turnTo(0)}>
        Done
      </button>
    </div>
  );
}

const BLANK = {
  verb: "define",
  kind: "attribute",
  name: "",
  cost: "",
  levels: "",
  stat: "",
  text: "",
  adds_to: "",
  adds: "",
};

export function HouseRules({ house }: { house: House }) {
  const { session, look } = useBuilder();
  const [edited, edit] = useState<number | null>(null);
  const others = filesBeside(session.file).filter(({ id, summary }) => summary?.kind === "" && id !== session.file.id);
  const write = (nth: number, rule: SimpleRule | null) => session.change(look.first, { do: "rule", nth, rule });
  return (
    <Panel title="House rules">
      <ul class="rows">
        {house.rules.map(({ name, caption, form, start }, nth) => (
          <li key={nth} class="row">
            <p class="words">
              <button class="opener" onClick={() => (form ? edit(nth) : session.showText({ start, end: start }))}>
                <span class="unseen">Edit </span>
                {name}
              </button>
              <small>{form ? caption : `${caption} · Too long for a form, so it opens under Write`}</small>
            </p>
            <IconButton
              icon="trash"
              label={`Remove ${name}`}
              onClick={() => attempt(write(nth, null).then(() => session.offerUndo(`Removed ${name}.`)))}
            />
          </li>
        ))}
        {others.map((file) => (
          <li key={file.id}>
            <a href={href("edit", file.id)}>More in {nameOf(file)}</a>
          </li>
        ))}
      </ul>
      <div class="adders">
        <button class="adder" onClick={() => edit(house.rules.length)}>
          <Icon name="plus" />
          New house rule
        </button>
      </div>
      {edited !== null && (
        <RuleForm
          house={house}
          first={house.rules[edited]?.form ?? BLANK}
          onKeep={(rule) => write(edited, rule)}
          onClose={() => edit(null)}
        />
      )}
    </Panel>
  );
}

const menu = (names: string[], none?: string) => [
  ...(none ? [{ value: "", title: none }] : []),
  ...names.map((name) => ({ value: name, title: name })),
];

function RuleForm(props: {
  house: House;
  first: SimpleRule;
  onKeep: (rule: SimpleRule) => Promise<unknown>;
  onClose: () => void;
}) {
  const { house, first, onKeep, onClose } = props;
  const [rule, setRule] = useState(first);
  const set = (part: keyof SimpleRule) => (text: string) => setRule({ ...rule, [part]: text });
  const isNew = rule.verb === "define";
  const unchanged = isNew ? undefined : "As it is";
  const verbs = [
    { value: "define", title: "Something new" },
    { value: "change", title: "A change" },
  ];
  return (
    <FormDialog title="House rule" verb="Keep" onSubmit={() => onKeep(rule)} onClose={onClose}>
      <Chips label="Sort" value={rule.verb} choices={verbs} onChoose={(verb) => setRule({ ...rule, verb, name: "" })} />
      <Chips label="Kind" value={rule.kind} choices={menu(Object.keys(house.entries))} onChoose={set("kind")} />
      {isNew ? (
        <TextField label="Its name" value={rule.name} onText={set("name")} />
      ) : (
        <Select
          label="Of what"
          value={rule.name}
          choices={menu(house.entries[rule.kind] ?? [], "Choose…")}
          onChoose={set("name")}
        />
      )}
      <div class="pair">
        <TextField
          label="Points a level"
          kind="number"
          placeholder={unchanged}
          value={rule.cost}
          onText={set("cost")}
        />
        <TextField label="Top level" kind="number" placeholder={unchanged} value={rule.levels} onText={set("levels")} />
      </div>
      <TextField label="What it does" placeholder={unchanged} value={rule.text} onText={set("text")} />
      <Select
        label="Rolls on"
        value={rule.stat}
        choices={menu(house.stats, unchanged ?? "Nothing")}
        onChoose={set("stat")}
      />
      <div class="pair">
        <Select
          label="Adds to"
          value={rule.adds_to}
          choices={menu(house.values, unchanged ?? "Nothing")}
          onChoose={set("adds_to")}
        />
        {rule.adds_to && <TextField label="For each level" kind="number" value={rule.adds} onText={set("adds")} />}
      </div>
    </FormDialog>
  );
}
