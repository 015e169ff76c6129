import { useRef, useState } from "preact/hooks";
import { python, type Link } from "../engine/python";
import { href } from "../routes";
import { folderNow, isCampaign } from "../store/folders";
import { markSent } from "../store/history";
import { isGms, originsBeside } from "../store/origins";
import { followRename } from "../store/renaming";
import { saveFor } from "../store/saving";
import { latest, type Kept } from "../store/shelf";
import { settledUnlessFailed, unlessFailed } from "../store/waiting";
import { Labelled, Waiting } from "../ui/controls";
import { copied } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { attempt } from "../ui/notices";
import { LONGEST_IN_QR, QrCode } from "../ui/QrCode";
import { useAnswer } from "../ui/useAnswer";

// Discord's limit for one message.
const LONGEST_IN_CHAT = 2000;

async function linkTo(file: Kept): Promise<Link> {
  await settledUnlessFailed();
  await followRename(file);
  return unlessFailed(python.link(folderNow(file), originsBeside(latest(file)), isGms(file)));
}

export function Share({ file, onClose }: { file: Kept; onClose: () => void }) {
  const { value: link, error } = useAnswer(() => linkTo(file), []);
  const [outcome, setOutcome] = useState("");
  const [showsCode, showCode] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const url = link ? new URL(href("link", link.fragment), location.href).href : "";
  const isLong = url.length > LONGEST_IN_CHAT;
  const governs = isCampaign(file);

  async function copy() {
    const isCopied = field.current && (await copied(field.current));
    markSent(file);
    setOutcome(isCopied ? "Copied." : "This browser would not copy the link. It is selected, so copy it yourself.");
  }
  async function send() {
    setOutcome("");
    try {
      await navigator.share({ url });
      markSent(file);
    } catch (refusal) {
      const wasClosed = refusal instanceof DOMException && refusal.name === "AbortError";
      if (!wasClosed) setOutcome("This browser would not send the link. Copy it instead.");
    }
  }
  const isForPlayer = isGms(file) || file.summary?.kind === "npc";
  const save = () => attempt(saveFor(file, isForPlayer).then(() => markSent(file)));
  const toggleCode = () => {
    showCode(!showsCode);
    markSent(file);
  };

  const foot = (link ?? error) && (
    <>
      <button class={isLong || !link ? "primary" : undefined} onClick={save}>
        {governs ? "Save for players" : "Save file"}
      </button>
      {link && url.length <= LONGEST_IN_QR && (
        <button aria-pressed={showsCode} onClick={toggleCode}>
          QR code
        </button>
      )}
      {link && "share" in navigator && <button onClick={() => attempt(send())}>Send…</button>}
      {link && (
        <button class={isLong ? undefined : "primary"} onClick={() => attempt(copy())}>
          Copy link
        </button>
      )}
    </>
  );
  return (
    <Dialog title={governs ? "Invite players" : "Share a link"} foot={foot} onClose={onClose}>
      {link ? (
        <>
          {showsCode && <QrCode text={url} />}
          {isLong && (
            <p class="refused">
              <b>Send a file instead.</b> This link has {url.length.toLocaleString("en")} characters, and chat programs
              such as Discord will not take more than {LONGEST_IN_CHAT.toLocaleString("en")}. It still works by email.
            </p>
          )}
          <p>
            {governs
              ? "One link serves every player. It shows a newcomer your rules, and tells the others what is new."
              : isGms(file)
                ? "Its player can take this as their character, or as a new version of it."
                : "Your GM sees what has changed, checked under their own campaign."}{" "}
            It is a copy as of now, so send a new one after a change.
            {url.length > LONGEST_IN_QR && " It is too long for a QR code."}
          </p>
          <Labelled label="Link">
            {(ids) => (
              <input
                {...ids}
                ref={field}
                readOnly
                value={url}
                onFocus={(event) => event.currentTarget.select()}
                onCopy={() => markSent(file)}
              />
            )}
          </Labelled>
          <p role="status" class="outcome">
            {outcome}
          </p>
          <p class="left-out">
            {link.left_out ? `Left out of the link: ${link.left_out}.` : "Nothing was left out."}
            {link.left_out &&
              !isForPlayer &&
              !governs &&
              " Save file has all that is yours, secrets too, so give that only to your GM."}
          </p>
        </>
      ) : (
        <Waiting error={error} />
      )}
    </Dialog>
  );
}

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
