import type { RefObject } from "preact";
import { useEffect, useState } from "preact/hooks";
import { settled } from "../store/pending";
import { messageOf, refusal } from "./notices";

let queue: Promise<unknown> = Promise.resolve();

/** Ask once an element is in view, and one question at a time, so that no tap waits behind many. */
export function useIdleAnswer<T>(ref: RefObject<Element | null>, ask: () => Promise<T>, inputs: unknown[]) {
  const [answer, setAnswer] = useState<{ value: T; inputs: unknown[] }>();
  useEffect(() => {
    let isWanted = true;
    const run = async () => {
      await settled();
      try {
        if (isWanted) setAnswer({ value: await ask(), inputs });
      } catch (error) {
        if (isWanted) refusal.value = messageOf(error);
      }
    };
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      queue = queue.then(run);
    });
    if (ref.current) observer.observe(ref.current);
    return () => {
      isWanted = false;
      observer.disconnect();
    };
  }, inputs);
  return { value: answer?.value, isStale: !answer?.inputs.every((each, index) => each === inputs[index]) };
}
