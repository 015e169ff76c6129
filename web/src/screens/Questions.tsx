// The questions about something that arrives, or leaves.
import { useState } from "preact/hooks";
import { campaigns, isCampaign, nameOf } from "../store/folders";
import { questions, type Age, type Question } from "../store/questions";
import { isGms, isSameName } from "../store/origins";
import { lastShared } from "../store/returns";
import type { Kept } from "../store/shelf";
import { Select, Waiting } from "../ui/controls";
import { dayOf, momentOf } from "../ui/dates";
import { Dialog } from "../ui/Dialog";
import { Passages } from "../ui/Passages";
import { useAnswer } from "../ui/useAnswer";

export function Questions() {
  const [question] = questions.value;
  switch (question?.about) {
    case "place":
      return <Destination {...question} />;
    case "update":
      return <Update {...question} />;
    case "version":
      return <NewVersion {...question} />;
    case "audience":
      return <Audience {...question} />;
    case undefined:
      return null;
  }
}

function Destination({ arrival, decide }: Question<"place">) {
  const theirs = arrival.find(isCampaign);
  return (
    <Dialog title={`Where does ${nameOf(arrival[0])} go?`} onClose={() => decide(null)}>
      <p>Under a campaign, a sheet is checked by that campaign's rules. Nothing is replaced unless you say so.</p>
      <div class="menu">
        {campaigns.value.map((campaign) => (
          <button key={campaign.id} onClick={() => decide(campaign)}>
            Under {nameOf(campaign)}
            {campaign.received && <small>from a link</small>}
            {campaign.backedUp && <small>from the backup of {dayOf(campaign.backedUp)}</small>}
          </button>
        ))}
        <button onClick={() => decide("alone")}>
          {theirs ? `Under its own copy of ${nameOf(theirs)}` : "On its own"}
        </button>
      </div>
    </Dialog>
  );
}

const Dating = ({ age, dated = 0, held }: { age: Age; dated?: number; held: number }) =>
  age === "older" ? (
    <p class="refused">
      <b>This is older than what you have.</b> {dated > 0 && `It is from ${momentOf(dated)}.`} Yours is from{" "}
      {momentOf(held)}. Going back to it would change this:
    </p>
  ) : (
    <small>{age === "undated" ? "It has no date, so it may be older than yours." : `From ${momentOf(dated)}`}</small>
  );

function Choices({
  isOlder,
  keep,
  take,
  onTake,
}: {
  isOlder: boolean;
  keep: string;
  take: string;
  onTake?: () => void;
}) {
  return (
    <>
      <button class={isOlder ? "primary" : undefined} onClick={() => questions.value[0]?.decide(null)}>
        {isOlder ? "Keep mine" : keep}
      </button>
      <button class={isOlder ? undefined : "primary"} aria-disabled={!onTake} onClick={onTake}>
        {isOlder ? "Go back to it" : take}
      </button>
    </>
  );
}

function Update({ held, dated, age, isCertain, changes, decide }: Question<"update">) {
  const isOlder = age === "older";
  const foot = <Choices isOlder={isOlder} keep="Not now" take="Take the update" onTake={() => decide("take")} />;
  return (
    <Dialog title={`${isOlder ? "An old copy" : "News"} of ${nameOf(held)}`} foot={foot} onClose={() => decide(null)}>
      <Dating age={age} dated={dated} held={held.dated ?? held.changed} />
      <Passages passages={changes} otherwise="Its rules are the same as yours." />
      {!isCertain && <button onClick={() => decide("apart")}>It is another campaign of the same name</button>}
    </Dialog>
  );
}

const NEW = "new";

const gistOf = ({ summary, changed, dated = changed }: Partial<Kept>) =>
  [summary?.concept, summary?.points, dated && `from ${momentOf(dated)}`].filter(Boolean).join(", ");

function NewVersion({ sheet, kin, likely, fit, decide }: Question<"version">) {
  const [who, setWho] = useState(likely?.id ?? "");
  const old = kin.find(({ id }) => id === who);
  const { value, error } = useAnswer(() => fit(old), [who]);
  const fitting = who && value?.old === old ? value : undefined;
  const foot = (
    <Choices
      isOlder={fitting?.age === "older"}
      keep={old ? "Keep the old one" : "Cancel"}
      take={who === NEW ? "Add it" : "Accept"}
      onTake={fitting && (() => decide(fitting))}
    />
  );
  const told = (file: Kept) =>
    nameOf(file) +
    (!likely || kin.some((other) => other !== file && isSameName(other, file)) ? `, ${gistOf(file)}` : "");
  const choices = [
    ...(who ? [] : [{ value: "", title: "Choose…" }]),
    ...kin.map((file) => ({ value: file.id, title: `A new version of ${told(file)}` })),
    { value: NEW, title: "Someone new" },
  ];
  return (
    <Dialog title={likely ? nameOf(sheet) : `Who is ${nameOf(sheet)}?`} foot={foot} onClose={() => decide(null)}>
      {!likely && <p>The one that came: {gistOf(sheet)}</p>}
      {!likely && !kin.some(isGms) && <p>If it is another player's, cancel. Only your GM needs it.</p>}
      <Select label="This is" value={who} choices={choices} onChoose={setWho} />
      {who && !fitting && <Waiting error={error} />}
      {fitting && old && (
        <>
          <Dating age={fitting.age} dated={sheet.dated} held={lastShared(old)} />
          {fitting.isForked && fitting.changes.length > 0 && (
            <p class="refused">
              <b>You have changed {nameOf(old)} too.</b> Accepting undoes your changes, and History keeps them.
            </p>
          )}
          <Passages passages={fitting.changes} otherwise="Nothing is bought or dropped, and no figure changes." />
          {fitting.notes.map((note) => (
            <p key={note} class="left-out">
              {note}
            </p>
          ))}
        </>
      )}
    </Dialog>
  );
}

function Audience({ file, decide }: Question<"audience">) {
  return (
    <Dialog title="Who is the file for?" onClose={() => decide(null)}>
      <div class="ideas audiences">
        <button onClick={() => decide("player")}>
          <b>A player</b> <small>With no secret, comment or other player's reason</small>
        </button>
        <button onClick={() => decide("owner")}>
          <b>Only me</b> <small>{isCampaign(file) ? "With every sheet and every secret" : "With its secrets"}</small>
        </button>
      </div>
    </Dialog>
  );
}
