import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { capitalised } from "../builder/context";
import { state, type Summary } from "../engine/python";
import { href } from "../routes";
import { deletedCampaignOf } from "../store/bin";
import { causes, check, revision } from "../store/checking";
import { isUnderWay } from "../store/fights";
import { campaignOver, filesBeside, isCampaign, nameOf } from "../store/folders";
import type { Kept } from "../store/shelf";
import { IconButton } from "../ui/controls";
import { dayOf } from "../ui/dates";
import { askToDelete } from "./Deleting";

const PAUSE_MS = 300;

interface FaceProps {
  name: string;
  summary?: Summary;
  under?: string;
  /** A JPEG, in base64. */
  portrait?: string;
  children?: ComponentChildren;
}

export const CardFace = ({ name, summary, under, portrait, children }: FaceProps) => (
  <>
    <span class="initial" aria-hidden="true" style={{ "--tone": summary?.color ?? undefined }}>
      {portrait ? <img alt="" src={`data:image/jpeg;base64,${portrait}`} loading="lazy" /> : Array.from(name)[0]}
    </span>
    <span class="words">
      <b>{name}</b> <span class="concept">{summary?.concept}</span> <small>{under ?? summary?.edition}</small>{" "}
      {summary?.points && <span class="badge">{summary.points}</span>}{" "}
      {summary?.kind === "npc" && <span class="badge">NPC</span>}{" "}
      {summary && summary.errors > 0 && <span class="badge alarm">{summary.errors} to mend</span>} {children}
    </span>
  </>
);

export function Cards({ files, namesCampaign }: { files: Kept[]; namesCampaign?: boolean }) {
  useEffect(() => {
    if (state.value !== "ready") return;
    const checks = new AbortController();
    // A campaign's cards are in view while its rules are typed.
    const timer = setTimeout(() => void check(files, checks.signal), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      checks.abort();
    };
  }, [state.value, files.map(({ id }) => id).join(), revision.value]);
  return (
    <ul class="cards">
      {files.map((file) => (
        <Card
          key={file.id}
          file={file}
          campaign={namesCampaign && !isCampaign(file) ? campaignOver(file) : undefined}
        />
      ))}
    </ul>
  );
}

function Card({ file, campaign }: { file: Kept; campaign?: Kept }) {
  const { backedUp = 0 } = file;
  const portrait = file.summary?.portrait
    ? filesBeside(file).find(({ path }) => path === file.summary?.portrait)
    : null;
  const lost = deletedCampaignOf(file);
  const cause = lost ? `Its campaign, ${nameOf(lost)}, is under Deleted.` : causes.value[file.id];
  return (
    <li>
      <a href={href("edit", file.id)}>
        <CardFace
          name={nameOf(file)}
          summary={file.summary}
          portrait={portrait?.picture?.jpeg}
          under={campaign && nameOf(campaign)}
        >
          {isCampaign(file) && <span class="badge">{file.received ? "You play" : "You are the GM"}</span>}{" "}
          {isUnderWay(file) && <span class="badge alarm">Under way</span>}{" "}
          {backedUp >= file.changed && <span class="badge">Backup of {dayOf(backedUp)}</span>}{" "}
          {cause && <span class="cause">{capitalised(cause)}</span>}
        </CardFace>
      </a>
      <IconButton icon="trash" label={`Delete ${nameOf(file)}`} onClick={() => askToDelete(file)} />
    </li>
  );
}
