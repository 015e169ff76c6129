// The last thing that happened, and why.
import type { Rolled } from "../engine/python";
import type { Logged } from "../store/fights";
import { IconButton } from "../ui/controls";
import { CopyButton } from "../ui/CopyButton";

/** For each face, the cells of a 3 by 3 grid that have a pip. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "023568"];

export function Result({ event, onRule, onClose }: { event: Logged; onRule?: () => void; onClose: () => void }) {
  const { title, lines, whole } = event;
  const [only, ...more] = whole?.rolls ?? [];
  return (
    <div class={`result ${only?.success && !more.length ? "success" : ""}`}>
      <header>
        <b>{title}</b>
        {onRule && <button onClick={onRule}>Rule on it</button>}
        {only && whole && <CopyButton text={whole.chat} />}
        <IconButton icon="close" label="Put this away" onClick={onClose} />
      </header>
      <div class="told" tabIndex={0}>
        {lines.map((line, index) => (
          <p key={index}>{line}</p>
        ))}
        {whole?.rolls.map((roll, index) => (
          <Roll key={index} roll={roll} isAlone={!more.length} />
        ))}
      </div>
    </div>
  );
}

function Roll({ roll, isAlone }: { roll: Rolled; isAlone: boolean }) {
  const { title, dice, kept, natural, bonus, total, success, working } = roll;
  const isKept = (face: number, index: number) =>
    dice.slice(0, index).filter((other) => other === face).length < kept.filter((other) => other === face).length;
  return (
    <div class="roll">
      <div class="dice">
        {dice.map((face, index) => (
          <svg
            key={index}
            viewBox="0 0 40 40"
            role="img"
            aria-label={`Die: ${face}`}
            class={isKept(face, index) ? undefined : "dropped"}
          >
            {Array.from(PIPS[face] ?? "", Number).map((pip) => (
              <circle key={pip} cx={10 + 10 * (pip % 3)} cy={10 + 10 * Math.floor(pip / 3)} r="3.8" />
            ))}
          </svg>
        ))}
      </div>
      <strong>
        {bonus && `${dice.length ? "" : natural} ${bonus} = `}
        {total}
        {success !== null && (success ? ": success!" : ": failure")}
      </strong>
      <small>{isAlone ? working : `${title}. ${working}`}</small>
    </div>
  );
}
