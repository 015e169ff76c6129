// The players' window. It is told only what they may see.
import { watched } from "./tabletop";

export function Watch() {
  const { round, order } = watched.value;
  return (
    <main class="watch" aria-live="polite">
      <h1>{round ? `Round ${round}` : "No fight is under way"}</h1>
      <ol>
        {order.map(({ name, state, is_foe, is_current, is_down }, index) => (
          <li
            key={index}
            class={is_foe ? "foe" : undefined}
            aria-current={is_current}
            data-state={is_down ? "down" : undefined}
          >
            <b>{name}</b> <span>{state}</span>
          </li>
        ))}
      </ol>
    </main>
  );
}
