// Everyone, in the order of their turns. Copies share one compact row.
import type { Face, Screen, Turn } from "../engine/python";
import type { Tabletop } from "./tabletop";

interface Props {
  table: Tabletop;
  screen: Screen;
  onInitiative: (who: string) => void;
}

export const Order = ({ table, screen, onInitiative }: Props) => (
  <ol class="order panel" aria-label={table.hasTurns ? "Order" : "Playing as"}>
    {screen.turns.map((turn) => {
      const [first, ...more] = turn.faces as [Face, ...Face[]];
      const button = (face: Face) => ({
        "aria-pressed": face.id === screen.card?.id,
        "aria-current": face.id === screen.current,
        "data-state": face.is_down ? "down" : face.has_acted ? "acted" : undefined,
        style: { "--share": face.share },
        onClick: () => table.choose(face.id),
      });
      return (
        <li key={first.id} class={turn.is_foe ? "foe" : undefined} data-awaited={turn.awaited || undefined}>
          {table.hasTurns && !turn.awaited && (
            <button
              class="initiative"
              aria-label={`Initiative of ${turn.name}: ${turn.initiative}`}
              onClick={() => onInitiative(first.id)}
            >
              {turn.initiative || "?"}
            </button>
          )}
          {more.length ? (
            <div class="mooks">
              <Words
                turn={turn}
                tags={turn.faces.flatMap(({ number, tags }) => tags.map((tag) => `${number}: ${tag}`))}
              />
              {turn.faces.map((face) => (
                <button key={face.id} class="face" {...button(face)}>
                  <small>
                    <span class="unseen">{turn.name} </span>
                    {face.number}
                  </small>{" "}
                  <b aria-hidden={face.is_down}>{face.is_down ? "✕" : face.health}</b>
                  <span class="unseen">{face.is_down ? "down" : face.has_acted && ", has acted"}</span>
                </button>
              ))}
            </div>
          ) : (
            <button class="face" {...button(first)}>
              <Words
                turn={turn}
                tags={[...(first.is_down ? ["down"] : first.has_acted ? ["has acted"] : []), ...first.tags]}
              />
              <b>{first.health}</b>
            </button>
          )}
          {turn.awaited && <button onClick={() => table.send({ do: "call in", who: first.id })}>Bring in</button>}
        </li>
      );
    })}
  </ol>
);

const Words = ({ turn: { name, stance, awaited }, tags }: { turn: Turn; tags: string[] }) => (
  <span class="words">
    <b>{name}</b> <small>{[stance, awaited, ...tags].filter(Boolean).join(" · ")}</small>
  </span>
);
