import { useRef, useState } from "preact/hooks";
import { python, type Link } from "../engine/python";
import { href } from "../routes";
import { download, fromBase64 } from "../store/bytes";
import { filesBeside, folderOf, isCampaign } from "../store/folders";
import { saveFile } from "../store/saving";
import { latest, type Kept } from "../store/shelf";
import { settledUnlessFailed, unlessFailed } from "../store/waiting";
import { Labelled, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { useAnswer } from "../ui/useAnswer";

// Discord's limit for one message.
const LONGEST_IN_CHAT = 2000;

async function linkTo(file: Kept): Promise<Link> {
  await settledUnlessFailed();
  const now = latest(file);
  return unlessFailed(python.link(folderOf(now, filesBeside(now))));
}

/** A campaign's own file has its secrets, so its players get one made of what the link holds. */
async function saveForPlayers(link: Link) {
  const { texts } = await python.follow(link.fragment);
  const campaign = texts.find(isCampaign);
  if (!campaign) throw new Error("This link holds no campaign.");
  const { name, data } = await python.save(folderOf(campaign, texts), {});
  download(name, fromBase64(data));
}

/** Copy a field's text, or else leave it selected. Gives whether it was copied. */
async function copied(field: HTMLInputElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.focus();
    field.setSelectionRange(0, field.value.length);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- A page on plain http has no other way.
    return document.execCommand("copy");
  }
}

export function Share({ file, onClose }: { file: Kept; onClose: () => void }) {
  const { value: link, error } = useAnswer(() => linkTo(file), []);
  const [outcome, setOutcome] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const url = link ? new URL(href("link", link.fragment), location.href).href : "";
  const isLong = url.length > LONGEST_IN_CHAT;
  const governs = isCampaign(file);

  async function copy() {
    const isCopied = field.current && (await copied(field.current));
    setOutcome(isCopied ? "Copied." : "This browser would not copy the link. It is selected, so copy it yourself.");
  }
  async function send() {
    setOutcome("");
    try {
      await navigator.share({ url });
    } catch (refusal) {
      const wasClosed = refusal instanceof DOMException && refusal.name === "AbortError";
      if (!wasClosed) setOutcome("This browser would not send the link. Copy it instead.");
    }
  }
  const save = () => attempt(governs && link ? saveForPlayers(link) : saveFile(file));

  const foot = (link ?? !governs) && (
    <>
      {(isLong || !governs) && (
        <button class={isLong ? "primary" : undefined} onClick={save}>
          {governs ? "Save for players" : "Save file"}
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
          {isLong && (
            <p class="refused">
              <b>Send a file instead.</b> This link has {url.length.toLocaleString("en")} characters, and chat programs
              such as Discord will not take more than {LONGEST_IN_CHAT.toLocaleString("en")}. It still works by email.
            </p>
          )}
          <p>
            {governs
              ? "This link opens the builder under your rules."
              : "Your GM sees this sheet checked under their own campaign."}{" "}
            It is a copy as of now, so send a new one after a change.
          </p>
          <Labelled label="Link">
            {(ids) => (
              <input {...ids} ref={field} readOnly value={url} onFocus={(event) => event.currentTarget.select()} />
            )}
          </Labelled>
          <p role="status" class="outcome">
            {outcome}
          </p>
          <p class="left-out">{link.left_out ? `Left out of the link: ${link.left_out}.` : "Nothing was left out."}</p>
        </>
      ) : (
        <Waiting error={error} />
      )}
    </Dialog>
  );
}
