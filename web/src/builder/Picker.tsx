// A field that lists names, such as bans: what is chosen, and one searchable list of all that could be.
import { useState } from "preact/hooks";
import { python, type FormInput } from "../engine/python";
import { Check, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { useAnswer } from "../ui/useAnswer";
import { useBuilder } from "./context";

interface Props {
  address: string[];
  input: FormInput;
}

export function Picker({ address, input }: Props) {
  const { session } = useBuilder();
  const { key, title, help, items } = input;
  const [isOpen, setOpen] = useState(false);
  const pick = (name: string, is_on: boolean) => session.change(address, { do: "pick", key, name, is_on });
  return (
    <div class="field">
      <b>{title}</b>
      <div class="chips">
        {items.map((item) => (
          <button key={item} aria-label={`Take ${item} off ${title}`} onClick={() => attempt(pick(item, false))}>
            {item}
            <Icon name="close" />
          </button>
        ))}
        <button class="adder" aria-label={`Choose: ${title}`} onClick={() => setOpen(true)}>
          <Icon name="plus" />
          Choose
        </button>
      </div>
      <small>{help}</small>
      {isOpen && <Picks address={address} input={input} pick={pick} onClose={() => setOpen(false)} />}
    </div>
  );
}

function Picks(props: Props & { pick: (name: string, isOn: boolean) => Promise<unknown>; onClose: () => void }) {
  const { address, input, pick, onClose } = props;
  const { session } = useBuilder();
  const [words, setWords] = useState("");
  const { value: picks, error } = useAnswer(() => python.picks(session.folder, address, input.key, words), [words]);
  const search = (
    <div class="search">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search"
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
    </div>
  );
  const foot = (
    <>
      <p class="words">{input.items.join(", ")}</p>
      <button class="primary" onClick={onClose}>
        Done
      </button>
    </>
  );
  return (
    <Dialog isDrawer title={input.title} top={search} foot={foot} onClose={onClose}>
      {!picks && <Waiting error={error} />}
      {picks?.length === 0 && <p class="empty">Nothing matches that. Try another word.</p>}
      <div class="picks">
        {picks?.map(({ value, title, text }) => (
          <Check
            key={value + text}
            checked={input.items.includes(value)}
            onCheck={(isOn) => attempt(pick(value, isOn))}
          >
            <span class="words">
              <b>{title}</b> <small>{text}</small>
            </span>
          </Check>
        ))}
      </div>
    </Dialog>
  );
}
