import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Labelled } from "./controls";
import { messageOf } from "./notices";

/** The box whose typing made the values that are now in view, if any did. */
export const lastEdit = signal<{ by: Element | null }>({ by: null });

export interface TextProps {
  label: string;
  help?: string;
  value: string;
  kind?: "line" | "prose" | "number";
  placeholder?: string;
  autofocus?: boolean;
  /** A promise says that `value` follows later. If it fails, its message stands by the box. */
  onText: (text: string, box: Element) => unknown;
  children?: ComponentChildren;
}

/** It keeps what is typed until something else changes the file, since `value` comes back a moment later. */
export function TextField({ label, help, value, kind = "line", placeholder, autofocus, onText, children }: TextProps) {
  const ref = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const draft = useRef({ isKept: false, underWay: 0 }).current;
  const [refusal, setRefusal] = useState("");
  const edit = lastEdit.value;
  useLayoutEffect(() => {
    if (edit.by === ref.current || draft.underWay) return;
    draft.isKept = false;
    setRefusal("");
  }, [edit]);
  useLayoutEffect(() => {
    if (ref.current && !draft.isKept && ref.current.value !== value) ref.current.value = value;
  });
  // A dialog around it opens only after this is drawn.
  useEffect(() => (autofocus ? ref.current?.focus() : undefined), []);

  function onInput({ currentTarget }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }) {
    const sent = onText(currentTarget.value, currentTarget);
    if (!(sent instanceof Promise)) return;
    draft.isKept = true;
    draft.underWay++;
    void sent
      .then(() => "", messageOf)
      .then((message) => {
        draft.underWay--;
        setRefusal(message);
      });
  }

  const shared = { ref, placeholder, autofocus, autocomplete: "off", "aria-invalid": refusal !== "", onInput };
  return (
    <Labelled label={label} help={help} refusal={refusal}>
      {(ids) => (
        <>
          {kind === "prose" ? (
            <textarea {...ids} {...shared} rows={3} />
          ) : (
            <input {...ids} {...shared} inputMode={kind === "number" ? "numeric" : "text"} />
          )}
          {children}
        </>
      )}
    </Labelled>
  );
}
