import type { Purse } from "../engine/python";

/** With `onExplain`, each can be tapped. */
export function Purses(props: { purses: Purse[]; isLive?: boolean; onExplain?: (figure: string) => void }) {
  const { purses, isLive, onExplain } = props;
  const Tag = onExplain ? "button" : "p";
  return (
    <div class="purses" role={isLive ? "status" : undefined} aria-label={isLive ? "Points" : undefined}>
      {purses.map(({ name, noun, spent, available, left, is_over, share }) => (
        <Tag
          key={name}
          class={is_over ? "purse over" : "purse"}
          style={{ "--share": share }}
          onClick={onExplain && (() => onExplain(name))}
        >
          <b>{available ? left : spent}</b>{" "}
          <span>
            {noun} {available ? (is_over ? "over" : "left") : "spent"}
            {available && <small> {`spent ${spent} of ${available}`}</small>}
          </span>
        </Tag>
      ))}
    </div>
  );
}
