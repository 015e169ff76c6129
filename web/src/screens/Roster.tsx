import { useState } from "preact/hooks";
import { href } from "../routes";
import { campaignOver, filesBeside, nameOf } from "../store/folders";
import type { Kept } from "../store/shelf";
import { Panel } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Cards } from "./Cards";
import { Share } from "./Share";

export function Invite({ campaign, title }: { campaign: Kept; title: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button class="adder" onClick={() => setOpen(true)}>
        <Icon name="link" />
        {title}
      </button>
      {isOpen && <Share file={campaign} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A campaign's players, NPCs and house rules. */
export function Roster({ campaign }: { campaign: Kept }) {
  const members = filesBeside(campaign)
    .filter((file) => !file.picture && file.id !== campaign.id && campaignOver(file)?.id === campaign.id)
    .sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
  const others = members.filter(({ summary }) => !summary?.kind || summary.kind === "campaign");
  const players = members.filter(({ summary }) => summary?.kind === "character");
  const adder = (kind: string, title: string) => (
    <a class="button adder" href={href("new", kind, campaign.id)}>
      <Icon name="plus" />
      {title}
    </a>
  );
  return (
    <div class="roster">
      <Panel title="Players">
        <Cards files={players} />
        {!players.length && (
          <p class="empty">
            Send your players the link. Open the link or file that each sends back, and it is checked here.
          </p>
        )}
        <div class="adders">
          {adder("character", "New character")}
          <Invite campaign={campaign} title="Get the link" />
        </div>
      </Panel>
      <Panel title="NPCs">
        <Cards files={members.filter((file) => !players.includes(file) && !others.includes(file))} />
        <div class="adders">{adder("npc", "New NPC")}</div>
      </Panel>
      {others.length > 0 && (
        <Panel title="House rules">
          <Cards files={others} />
        </Panel>
      )}
    </div>
  );
}
