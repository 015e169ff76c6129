import type { HeldPurse } from "./context";

/** With `onExplain`, each can be tapped. */
export function Purses(props: { purses: HeldPurse[]; isLive?: boolean; onExplain?: (figure: string) => void }) {
  const { purses, isLive, onExplain } = props;
  const Tag = onExplain ? "button" : "p";
  return (
    <div class="purses" role={isLive ? "status" : undefined} aria-label={isLive ? "Points" : undefined}>
      {purses.map(({ name, noun, spent, available, left, is_over, share, holder }) => (
        <Tag
          key={name}
          class={is_over ? "purse over" : "purse"}
          style={{ "--share": share }}
          onClick={onExplain && (() => onExplain(name))}
        >
          <b>{available ? left : spent}</b>{" "}
          <span>
            {noun} {available ? (is_over ? "over" : "left") : "spent"}
            {holder && ` in ${holder}`}
            {available && <small> {`spent ${spent} of ${available}`}</small>}
          </span>
        </Tag>
      ))}
    </div>
  );
}
