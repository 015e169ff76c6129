import { useEffect, useState } from "preact/hooks";

const PAUSE_MS = 250;

/** Follow a value, but only once it has stopped changing. */
export function usePause<T>(value: T): T {
  const [steady, setSteady] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSteady(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return steady;
}
