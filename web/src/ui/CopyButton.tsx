import { useState } from "preact/hooks";

/** Copy a field's text, or else leave it selected. Gives whether it was copied. */
export async function copied(field: HTMLInputElement | HTMLTextAreaElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.focus();
    field.setSelectionRange(0, field.value.length);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- A page on plain http has no other way.
    return document.execCommand("copy");
  }
}

export function CopyButton({ text, what = "" }: { text: string; what?: string }) {
  const [outcome, setOutcome] = useState<{ of: string; words: string }>();
  async function copy(button: HTMLElement) {
    const field = Object.assign(document.createElement("textarea"), {
      value: text,
      className: "unseen",
      readOnly: true,
    });
    button.after(field);
    setOutcome({ of: text, words: (await copied(field)) ? "Copied" : "Refused" });
    field.remove();
    button.focus();
  }
  return (
    <button onClick={({ currentTarget }) => void copy(currentTarget)}>
      {outcome?.of === text ? outcome.words : "Copy"} <span class="unseen">{what}</span>
    </button>
  );
}
