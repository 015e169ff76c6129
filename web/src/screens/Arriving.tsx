import { href } from "../routes";
import { followLink, type Undecided } from "../store/arrivals";
import { campaigns, isCampaign, nameOf } from "../store/folders";
import { Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAnswer } from "../ui/useAnswer";
import { dayOf } from "./Cards";
import { Frame } from "./Frame";

export function Arriving({ fragment }: { fragment: string }) {
  const { error } = useAnswer(() => followLink(fragment), []);
  return (
    <Frame title={error ? "This link cannot be opened" : "Opening a link"}>
      <Waiting error={error} />
      {error && (
        <a class="button" href={href()}>
          Go to the start
        </a>
      )}
    </Frame>
  );
}

/** Asks which campaign a sheet is to be checked under. */
export function Destination({ arrival, decide }: Undecided) {
  const theirs = arrival.find(isCampaign);
  return (
    <Dialog title={`Where does ${arrival[0] ? nameOf(arrival[0]) : "this"} go?`} onClose={() => decide(null)}>
      <p>Under a campaign, a sheet is checked by that campaign's rules. Nothing here is replaced.</p>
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
