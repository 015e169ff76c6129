import type { LevelRow } from "../engine/python";

export const Levels = (props: { levels: LevelRow[]; current?: number | null; onPick: (level: number) => void }) => (
  <div class="levels">
    {props.levels.map(({ level, cost, does }) => (
      <button key={level} aria-current={level === props.current} onClick={() => props.onPick(level)}>
        <b>
          <span class="unseen">Level </span>
          {level}
        </b>{" "}
        <span>{does}</span> {cost && <small>{cost} pts</small>}
      </button>
    ))}
  </div>
);
