// The fields of a sheet, a container or a campaign. Python says which there are, and what each may hold.
import { useState } from "preact/hooks";
import type { Edited, Fieldset, FormInput } from "../engine/python";
import { add, filesBeside } from "../store/folders";
import { baseName, freePath, parentOf, stemOf } from "../store/paths";
import { track } from "../store/pending";
import { reduced } from "../store/pictures";
import { shelf } from "../store/shelf";
import { IconButton, Labelled, Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { TextField } from "../ui/TextField";
import { capitalised, fieldKey, useBuilder } from "./context";
import { LedgerLine } from "./Ledger";
import { Mends, problemsAt } from "./Mends";
import { Picker } from "./Picker";

interface Props {
  address: string[];
  input: FormInput;
}

export function Form({ address, form, isOpen }: { address: string[]; form: Fieldset[]; isOpen?: boolean }) {
  const { session, look } = useBuilder();
  // The masthead has the sheet's own portrait.
  const isShown = ({ control }: FormInput) => control !== "picture" || address.length > 1;
  return form.map(({ title, inputs, takes_own }) => {
    const key = fieldKey(address, title);
    if (inputs.some((input) => isShown(input) && problemsAt(look, address, input.key).length))
      session.unfolded.add(key);
    return (
      <details
        key={title}
        class="panel"
        open={session.unfolded.has(key) || isOpen}
        onToggle={({ currentTarget }) => session.unfolded[currentTarget.open ? "add" : "delete"](key)}
      >
        <summary>
          <h2 class="tab">{title}</h2>
        </summary>
        <div class="fields">
          {inputs.filter(isShown).map((input) => (
            <div key={[input.key, input.nth].join()} data-place={fieldKey(address, input.key)} class={input.control}>
              <Field address={address} input={input} />
              <Mends
                problems={problemsAt(look, address, input.key, input.control === "several" ? undefined : input.nth)}
              />
            </div>
          ))}
          {takes_own && <OwnField address={address} />}
        </div>
      </details>
    );
  });
}

const setting = ({ key, nth }: FormInput, text: string | null) => ({ do: "field", key, nth, text }) as const;

function Field({ address, input }: Props) {
  const { session } = useBuilder();
  const { control, title, help, text, key, items, is_own } = input;
  const set = (text: string | null) => session.send(address, setting(input, text));
  switch (control) {
    case "one":
      return <Choice address={address} input={input} />;
    case "several":
      return <Picker address={address} input={input} />;
    case "award":
    case "approval":
    case "absence":
      return <LedgerLine address={address} input={input} />;
    case "range":
      return (
        <fieldset class="pair">
          <legend>{title}</legend>
          {(["least", "most"] as const).map((bound, index) => (
            <TextField
              key={bound}
              label={`At ${bound}`}
              kind="number"
              value={items[index] ?? ""}
              onText={(text, box) => session.type(address, { do: "bound", key, bound, text }, box)}
            />
          ))}
        </fieldset>
      );
    case "picture":
      return <Portrait address={address} input={input} />;
    case "color":
      return (
        <Labelled label={title}>
          {(ids) => (
            <input
              {...ids}
              type="color"
              value={text || "#d92b3a"}
              onChange={(event) => set(event.currentTarget.value)}
            />
          )}
        </Labelled>
      );
    default:
      return (
        <div class="row">
          <TextField
            label={title}
            help={help}
            kind={control}
            value={text}
            onText={(text, box) => session.type(address, setting(input, text), box)}
          />
          {is_own && <IconButton icon="trash" label={`Remove ${title}`} onClick={() => set(null)} />}
        </div>
      );
  }
}

/** A choice that would break the sheet is made only once the player has been told so. */
function Choice({ address, input }: Props) {
  const { session } = useBuilder();
  const { title, help, text, choices } = input;
  const [asked, ask] = useState<{ value: string; edited?: Edited } | null>(null);
  async function choose(value: string, hasConsent = false) {
    ask({ value });
    const edited = await session.change(address, setting(input, value), hasConsent).finally(() => ask(null));
    if (edited.needs_consent && !hasConsent) ask({ value, edited });
  }
  const about = choices.find(({ value }) => value === text)?.text;
  return (
    <>
      <Select
        label={title}
        help={[help, about].filter(Boolean).join(" ")}
        value={asked?.value ?? text}
        choices={choices}
        onChoose={(value) => attempt(choose(value))}
      />
      {asked?.edited && (
        <Dialog
          title={`Change the ${title.toLowerCase()}?`}
          onClose={() => ask(null)}
          foot={
            <>
              <button onClick={() => attempt(choose(asked.value, true))}>Change it</button>
              <button class="primary" onClick={() => ask(null)}>
                Keep it as it is
              </button>
            </>
          }
        >
          <p>{asked.edited.note}</p>
        </Dialog>
      )}
    </>
  );
}

function OwnField({ address }: { address: string[] }) {
  const { session, reveal } = useBuilder();
  const [title, setTitle] = useState("");
  async function create() {
    const key = capitalised(title.trim());
    await session.change(address, { do: "field", key, nth: 0, text: "" });
    setTitle("");
    reveal(fieldKey(address, key));
  }
  return (
    <div class="row">
      <TextField label="A detail of your own" placeholder="Such as Blood type" value={title} onText={setTitle} />
      <IconButton icon="plus" label="Add this detail" disabled={!title.trim()} onClick={() => attempt(create())} />
    </div>
  );
}

export function Portrait({ address, input }: Props) {
  const { session } = useBuilder();
  const { file } = session;
  const jpeg = filesBeside(file).find(({ path }) => path === parentOf(file.path) + input.text)?.picture?.jpeg;
  async function choose(picture: File) {
    const jpeg = await reduced(picture);
    const path = freePath(`${stemOf(file.path)}.jpg`, file.folder, shelf.value);
    add({ folder: file.folder, path, picture: { original: jpeg, jpeg } });
    await session.change(address, setting(input, baseName(path)));
  }
  return (
    <div class="portrait">
      <label class="button">
        {jpeg ? <img src={`data:image/jpeg;base64,${jpeg}`} alt="" /> : <Icon name="picture" />}
        <span class={jpeg ? "unseen" : undefined}>{input.text ? "Change portrait" : "Add a portrait"}</span>
        <input
          type="file"
          class="unseen"
          accept="image/*"
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.[0]) attempt(track(choose(currentTarget.files[0])));
            currentTarget.value = "";
          }}
        />
      </label>
      {input.text && (
        <IconButton icon="close" label="Remove portrait" onClick={() => session.send(address, setting(input, null))} />
      )}
    </div>
  );
}
