// The ways out of an open file: a PDF, a link, a saved file, a copy, the bin.
import { useState } from "preact/hooks";
import { python } from "../engine/python";
import type { Session } from "../session";
import { makeCopy } from "../store/arrivals";
import { campaigns, isCampaign } from "../store/folders";
import { saveFile } from "../store/saving";
import { latest } from "../store/shelf";
import { settledUnlessFailed } from "../store/waiting";
import { IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon, type IconName } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { askToDelete } from "./Deleting";
import { History } from "./History";
import { DownloadButton } from "./Preview";
import { isEncounter } from "../store/fights";
import { Online } from "./Online";
import { Share } from "./Share";

export function Actions({ session, isWide }: { session: Session; isWide: boolean }) {
  const [dialog, open] = useState<"menu" | "link" | "history" | "online" | null>(null);
  const { file } = session;
  const governs = isCampaign(file);
  const item = (icon: IconName, label: string, run: () => void) => (
    <button
      onClick={() => {
        open(null);
        run();
      }}
    >
      <Icon name={icon} />
      {label}
    </button>
  );
  const common = (
    <>
      {!isEncounter(file) && item("link", governs ? "Invite players" : "Share a link", () => open("link"))}
      {item("folder", "Save file", () => attempt(saveFile(file)))}
    </>
  );
  return (
    <>
      {isWide && common}
      {isWide && !governs && <DownloadButton session={session} />}
      <IconButton icon="more" label="More" onClick={() => open("menu")} />
      {dialog === "menu" && (
        <Dialog title="More" onClose={() => open(null)}>
          <div class="menu">
            {!isWide && !governs && <DownloadButton session={session} onDone={() => open(null)} />}
            {!isWide && common}
            {!governs && !isEncounter(file) && item("paste", "Copy for Discord or Roll20", () => open("online"))}
            {item("undo", "History", () => open("history"))}
            {item("write", "Tidy the text", () => attempt(session.edit(python.tidy)))}
            {!governs &&
              item("copy", campaigns.value.length ? "Copy, or copy to a campaign" : "Make a copy", () =>
                attempt(makeCopy(file)),
              )}
            {item("trash", governs ? "Delete the campaign and its sheets" : "Delete", () =>
              attempt(settledUnlessFailed().then(() => askToDelete(latest(file)))),
            )}
          </div>
        </Dialog>
      )}
      {dialog === "history" && <History file={file} onClose={() => open(null)} />}
      {dialog === "online" && <Online session={session} onClose={() => open(null)} />}
      {dialog === "link" && <Share file={file} onClose={() => open(null)} />}
    </>
  );
}
