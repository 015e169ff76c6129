import { useRef, useState } from "preact/hooks";
import { python, type Add, type BuilderRow, type Edited, type Group, type Offer } from "../engine/python";
import { Chips, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { useAnswer } from "../ui/useAnswer";
import { Consent } from "./Consent";
import { capitalised, keyOf, nounOf, purseFor, useBuilder } from "./context";
import { Levels } from "./Levels";
import { Purses } from "./Purses";

export function Catalogue({ group, owner, first }: { group: Group; owner?: BuilderRow; first: Offer["kind"] }) {
  const { session, look, open, reveal } = useBuilder();
  const [kind, setKind] = useState(first);
  const [words, setWords] = useState("");
  const [shown, show] = useState<Offer | null>(null);
  const [asked, ask] = useState<{ change: Add; edited: Edited } | null>(null);
  const isBusy = useRef(false);
  const { value: offers, error } = useAnswer(
    () => python.offers(session.folder, group.address, kind, words),
    [kind, words],
  );

  async function add(change: Add, hasConsent = false) {
    if (isBusy.current) return;
    isBusy.current = true;
    const edited = await session.change(group.address, change, hasConsent).finally(() => (isBusy.current = false));
    if (edited.needs_consent && !hasConsent) {
      ask({ change, edited });
      return;
    }
    session.offerUndo(`Added ${change.name}. ${edited.note}`);
    open(edited.needs_choice ? { shows: "entry", address: edited.address } : null);
    reveal(keyOf(edited));
  }
  const pick = ({ kind, name }: Offer, level: number | null) =>
    attempt(add({ do: "add", kind, name, level, answers: {} }));

  const search = (
    <div class="search">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search in your own words"
        // On a phone, the keyboard would hide the list before it was seen.
        autofocus={matchMedia("(pointer: fine)").matches}
        value={words}
        onInput={(event) => setWords(event.currentTarget.value)}
      />
      {owner && group.addable.length > 1 && (
        <Chips
          label="Kind"
          value={kind}
          choices={group.addable.map((value) => ({
            value,
            title: value === "item" ? "Ready-made" : `${capitalised(value)}s`,
          }))}
          onChoose={(value) => setKind(value as typeof kind)}
        />
      )}
    </div>
  );
  return (
    <Dialog
      isDrawer
      title={owner ? `Add to ${owner.short_name}` : `Add ${nounOf(kind)}`}
      top={search}
      foot={<Purses purses={purseFor(group, kind, look)} />}
      onClose={() => open(null)}
    >
      {!offers && <Waiting error={error} />}
      {offers?.length === 0 && <p class="empty">Nothing that can go here matches that. Try another word.</p>}
      <ul class="rows offers">
        {offers?.map((offer) => {
          if (offer.is_banned) return <Banned key={offer.kind + offer.name} offer={offer} />;
          const isShown = shown?.name === offer.name && shown.kind === offer.kind;
          return (
            <li key={offer.kind + offer.name}>
              <div class="row">
                <p class="words">
                  <button class="opener" aria-expanded={isShown} onClick={() => show(isShown ? null : offer)}>
                    {offer.name} {offer.tag && <span class="badge">{offer.tag}</span>}
                  </button>
                  <small>
                    <em>{offer.price}</em> {offer.price && offer.text && "·"} {offer.text}
                  </small>
                </p>
                <button aria-label={`Add ${offer.name}`} onClick={() => pick(offer, null)}>
                  Add
                </button>
              </div>
              {isShown && <OfferLevels offer={offer} group={group} onPick={(level) => pick(offer, level)} />}
            </li>
          );
        })}
      </ul>
      {asked && (
        <Consent {...asked} address={group.address} onAdd={(change) => add(change, true)} onClose={() => ask(null)} />
      )}
    </Dialog>
  );
}

const Banned = ({ offer: { name, tag, text } }: { offer: Offer }) => (
  <li class="row">
    <p class="words">
      <b>
        {name} <span class="badge alarm">{tag}</span>
      </b>
      <small>{text}</small>
    </p>
  </li>
);

function OfferLevels({ offer, group, onPick }: { offer: Offer; group: Group; onPick: (level: number) => void }) {
  const { session } = useBuilder();
  const { value, error } = useAnswer(() => python.about(session.folder, group.address, offer.kind, offer.name), []);
  if (!value) return <Waiting error={error} />;
  return (
    <>
      <p class="facts">{value.facts}</p>
      <Levels levels={value.levels} onPick={onPick} />
    </>
  );
}
