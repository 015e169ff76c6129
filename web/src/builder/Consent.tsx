// Before an entry is added: asks what it needs, and says what it will spend.
import { useState } from "preact/hooks";
import { python, type Add, type Edited } from "../engine/python";
import { Dialog } from "../ui/Dialog";
import { submitOnEnter } from "../ui/FormDialog";
import { useAnswer } from "../ui/useAnswer";
import { WorkButton } from "../ui/WorkButton";
import { useBuilder } from "./context";
import { NamingBox } from "./Naming";

interface Props {
  address: string[];
  change: Add;
  /** What would come of it with no answers. */
  edited: Edited;
  onAdd: (change: Add) => Promise<void>;
  onClose: () => void;
}

export function Consent({ address, change, edited, onAdd, onClose }: Props) {
  const { session } = useBuilder();
  const [answers, setAnswers] = useState<Add["answers"]>({});
  const [lacking, setLacking] = useState("");
  const tried = () => python.change(session.folder, address, { ...change, answers });
  const { value, error } = useAnswer(tried, [answers]);
  const { asks, note } = value ?? edited;
  async function add() {
    const now = await tried();
    const open = now.asks.find(({ answer }) => !answer);
    setLacking(open?.key ?? "");
    // What is spent must have been in view.
    if (!open && now.note === note) await onAdd({ ...change, answers });
  }
  const answer = (key: string) => (text: string) => setAnswers({ ...answers, [key]: text });
  return (
    <Dialog
      title={`Add ${change.name}`}
      onClose={onClose}
      foot={
        <>
          <button onClick={onClose}>Cancel</button>
          <WorkButton work={add}>Add it</WorkButton>
        </>
      }
    >
      {asks.map(({ key, box, answer: usual }, index) => (
        <div key={key} onKeyDown={(event) => submitOnEnter(event)}>
          <NamingBox
            box={box}
            value={answers[key] ?? usual}
            autofocus={index === 0 && !box.choices.length}
            onText={answer(key)}
            onChoose={answer(key)}
          />
          {lacking === key && !answers[key]?.trim() && (
            <p class="refused" role="alert">
              It cannot be added without this.
            </p>
          )}
        </div>
      ))}
      <p class={error ? "refused" : "left-out"} role="status">
        {error ?? note}
      </p>
    </Dialog>
  );
}
