// The table: an encounter for the GM, or one sheet for its player.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Deed, MoveButton, Screen } from "../engine/python";
import { href } from "../routes";
import { Check, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { WorkButton } from "../ui/WorkButton";
import { Afflicting, Aiming, Harming, Initiative, Ruling } from "./Asking";
import { FighterCard, NO_TWEAKS } from "./FighterCard";
import { Order } from "./Order";
import { Rest } from "./Rest";
import { Result } from "./Result";
import { usesRealDice, type Tabletop } from "./tabletop";

type Asking =
  | { for: "target"; move: MoveButton; deed: Deed }
  | { for: "dice" | "ruling"; deed: Deed }
  | { for: "harm" | "condition" | "initiative"; who: string }
  | { for: "log" | "menu" };

const KEYS =
  "N end a turn · 1 to 9 an attack, then its target · ↑ ↓ a fighter · D damage · C condition · R rule on it · Ctrl+Z";

export function Play({ table }: { table: Tabletop }) {
  useEffect(table.follow, []);
  const screen = table.screen.value;
  if (table.fault.value || !screen) return <Waiting error={table.fault.value} />;
  return table.hasTurns && !screen.round ? (
    <Start table={table} screen={screen} />
  ) : (
    <Running table={table} screen={screen} />
  );
}

interface Props {
  table: Tabletop;
  screen: Screen;
}

function Start({ table, screen }: Props) {
  const [showsLog, showLog] = useState(false);
  return (
    <div class="play start">
      {screen.trouble && <p class="refused">{screen.trouble}</p>}
      <WorkButton work={() => table.act({ do: "start" })}>Start the fight</WorkButton>
      <p>Initiative is rolled for all. The fight is kept as it goes, so you can leave it and come back.</p>
      {table.last && (
        <div class="row rest">
          <p class="words">{table.last.title}. Undo goes back into it, until you start another.</p>
          <button onClick={() => showLog(true)}>What happened</button>
        </div>
      )}
      <Rest file={table.session.file} />
      {showsLog && <Log table={table} onClose={() => showLog(false)} />}
    </div>
  );
}

function Running({ table, screen }: Props) {
  const { hasTurns, send, last } = table;
  const { card, current, turns } = screen;
  const [asking, ask] = useState<Asking | null>(null);
  const [tweaks, setTweaks] = useState(NO_TWEAKS);
  const [dismissed, dismiss] = useState(() => JSON.stringify(hasTurns ? null : last));
  const faces = turns.flatMap((turn) => turn.faces);
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (hasTurns)
      for (const pane of [top.current?.parentElement, top.current?.querySelector(".fighter")]) pane?.scrollTo(0, 0);
  }, [card?.id]);
  const close = () => ask(null);
  const next = () => send(current ? { do: "pass", who: current } : { do: "round" });
  function end() {
    close();
    send({ do: "end" });
  }
  const about = (what: "harm" | "condition") => ask({ for: what, who: card?.id ?? "" });
  const harm = () => (hasTurns ? ask({ for: "harm", who: "" }) : about("harm"));
  const canRule = last?.whole && (last.whole.rolls.length > 0 || last.whole.cases.length > 0);
  const rule = () => canRule && last.whole && ask({ for: "ruling", deed: last.whole.deed });

  function roll(deed: Deed, hasDice: boolean) {
    ask(usesRealDice.value && hasDice ? { for: "dice", deed } : null);
    if (!(usesRealDice.value && hasDice)) send(deed);
    // The next roll is another fighter's.
    if (hasTurns) setTweaks(NO_TWEAKS);
  }
  function use(move: MoveButton) {
    const deed: Deed = { do: "use", who: card?.id, name: move.title, ...tweaks };
    if (move.most_targets && !move.is_spent) ask({ for: "target", move, deed });
    else roll(deed, move.figure !== "" && !move.is_spent);
  }

  useKeys((key) => {
    const move = card?.moves.filter(({ heading }) => heading === "Attacks")[Number(key) - 1];
    const step = { arrowdown: 1, arrowup: -1 }[key];
    const neighbour = step && faces[faces.findIndex(({ id }) => id === card?.id) + step];
    if (move) return () => use(move);
    if (neighbour && hasTurns) return () => table.choose(neighbour.id);
    return { n: hasTurns ? next : undefined, d: harm, c: () => about("condition"), r: rule }[key];
  });

  return (
    <div class={hasTurns ? "play fight" : "play"} ref={top}>
      {screen.trouble && <p class="refused">{screen.trouble}</p>}
      {hasTurns && (
        <div class="round">
          <h2>Round {screen.round}</h2>
          <button onClick={harm}>Damage</button>
          <button aria-label="More for this fight" onClick={() => ask({ for: "menu" })}>
            ⋯
          </button>
          <button class="primary" onClick={next}>
            {current ? "End turn" : "Next round"} <small>{faces.find(({ id }) => id === current)?.name}</small>
          </button>
        </div>
      )}
      {screen.outcome && (
        <p class="left-out outcome" role="status">
          {screen.outcome} <button onClick={end}>End the fight</button>
        </p>
      )}
      {faces.length > 1 && (
        <Order table={table} screen={screen} onInitiative={(who) => ask({ for: "initiative", who })} />
      )}
      {card && (
        <FighterCard table={table} card={card} tweaks={tweaks} onTweak={setTweaks} onUse={use} onAsk={about}>
          {!hasTurns && (
            <>
              <button onClick={() => send({ do: "round" })}>End of round</button>
              <button onClick={() => ask({ for: "log" })}>What happened</button>
              <button onClick={() => send({ do: "rest" })}>Restore all</button>
            </>
          )}
        </FighterCard>
      )}
      {hasTurns && <small class="keys">{KEYS}</small>}
      <div class="result-dock" role="status" aria-label="Last roll">
        {last && JSON.stringify(last) !== dismissed && (
          <Result
            key={table.fight.done}
            event={last}
            onRule={canRule ? rule : undefined}
            onClose={() => dismiss(JSON.stringify(last))}
          />
        )}
      </div>
      {asking?.for === "target" && (
        <Aiming
          screen={screen}
          move={asking.move}
          onAim={(targets) => roll({ ...asking.deed, targets }, asking.move.figure !== "")}
          onClose={close}
        />
      )}
      {(asking?.for === "dice" || asking?.for === "ruling") && (
        <Ruling table={table} screen={screen} deed={asking.deed} isDone={asking.for === "ruling"} onClose={close} />
      )}
      {asking?.for === "harm" && <Harming table={table} screen={screen} who={asking.who} onClose={close} />}
      {asking?.for === "condition" && <Afflicting table={table} screen={screen} who={asking.who} onClose={close} />}
      {asking?.for === "initiative" && <Initiative table={table} screen={screen} who={asking.who} onClose={close} />}
      {asking?.for === "log" && <Log table={table} onClose={close} />}
      {asking?.for === "menu" && (
        <Dialog title="This fight" onClose={close}>
          <div class="menu">
            <button onClick={() => ask({ for: "log" })}>What happened</button>
            <a class="button" href={href("watch")} target="watch" onClick={openWatch}>
              Open the players' window
            </a>
            {current && (
              <button onClick={() => attempt(table.act({ do: "round" }).then(close))}>Skip to the next round</button>
            )}
            <button onClick={end}>End the fight</button>
          </div>
          <Check checked={usesRealDice.value} onCheck={(isOn) => (usesRealDice.value = isOn)}>
            Ask for real dice at each roll
          </Check>
        </Dialog>
      )}
    </div>
  );
}

function openWatch(event: MouseEvent & { currentTarget: HTMLAnchorElement }) {
  event.preventDefault();
  open(event.currentTarget.href, "watch", "popup,width=520,height=760");
}

function Log({ table: { fight }, onClose }: { table: Tabletop; onClose: () => void }) {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => list.current?.lastElementChild?.scrollIntoView(), []);
  const events = fight.log.slice(0, fight.done).map((event, index) => (
    <li key={index}>
      <b>{event.title}</b>
      {[...event.throws, ...event.lines].map((line, at) => (
        <small key={at}>{line}</small>
      ))}
    </li>
  ));
  return (
    <Dialog title="What happened" onClose={onClose}>
      {events.length ? (
        <ul class="log" ref={list}>
          {events}
        </ul>
      ) : (
        <p>Nothing yet.</p>
      )}
    </Dialog>
  );
}

/** `actionFor` gives what a key does, if anything. */
function useKeys(actionFor: (key: string) => (() => unknown) | undefined) {
  const latest = useRef(actionFor);
  latest.current = actionFor;
  useLayoutEffect(() => {
    const handle = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).matches("input:not([type=checkbox]), textarea, select");
      if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      const action = latest.current(event.key.toLowerCase());
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", handle);
    return () => removeEventListener("keydown", handle);
  }, []);
}
