import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { attempt } from "./notices";

/** The main button of a screen, unless it is plain. It ignores further taps until its work is done. */
export function WorkButton(props: { work: () => Promise<unknown>; isPlain?: boolean; children: ComponentChildren }) {
  const { work, isPlain, children } = props;
  const [isBusy, setBusy] = useState(false);
  const start = () => {
    setBusy(true);
    attempt(work().finally(() => setBusy(false)));
  };
  return (
    <button
      class={isPlain ? undefined : "primary"}
      aria-disabled={isBusy}
      aria-busy={isBusy}
      onClick={isBusy ? undefined : start}
    >
      {children}
    </button>
  );
}
