import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "./Dialog";
import { messageOf } from "./notices";
import { WorkButton } from "./WorkButton";

interface Props {
  title: string;
  verb: string;
  /** If this fails, the form stays open and says why. */
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function FormDialog({ title, verb, onSubmit, onClose, children }: Props) {
  const [refusal, setRefusal] = useState("");
  const submit = () => onSubmit().then(onClose, (error: unknown) => setRefusal(messageOf(error)));
  const foot = (
    <>
      {refusal && (
        <p class="refused" role="alert">
          {refusal}
        </p>
      )}
      <button onClick={onClose}>Cancel</button>
      <WorkButton work={submit}>{verb}</WorkButton>
    </>
  );
  return (
    <Dialog title={title} foot={foot} onClose={onClose}>
      <div class="form" onKeyDown={submitOnEnter}>
        {children}
      </div>
    </Dialog>
  );
}

export function submitOnEnter(event: KeyboardEvent) {
  const box = event.target as Element;
  if (event.key !== "Enter" || event.isComposing || !box.matches("input")) return;
  event.preventDefault();
  box.closest("dialog")?.querySelector<HTMLElement>(".foot .primary")?.click();
}
