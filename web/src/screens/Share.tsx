import { useState } from "preact/hooks";
import { python } from "../engine/python";
import { href } from "../routes";
import { filesBeside, folderOf, isCampaign } from "../store/folders";
import { saveFile } from "../store/saving";
import type { Kept } from "../store/shelf";
import { Labelled, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { useAnswer } from "../ui/useAnswer";

export function Share({ file, onClose }: { file: Kept; onClose: () => void }) {
  const { value, error } = useAnswer(() => python.link(folderOf(file, filesBeside(file))), []);
  const [isCopied, setCopied] = useState(false);
  const url = value ? new URL(href("link", value.fragment), location.href).href : "";
  const governs = isCampaign(file);
  const copy = async () => {
    await navigator.clipboard.writeText(url);
    setCopied(true);
  };
  const foot = (
    <>
      {!governs && <button onClick={() => attempt(saveFile(file))}>Save file</button>}
      {value && "share" in navigator && (
        <button onClick={() => void navigator.share({ url }).catch(console.warn)}>Send…</button>
      )}
      {value && (
        <button class="primary" aria-live="polite" onClick={() => attempt(copy())}>
          {isCopied ? "Copied" : "Copy link"}
        </button>
      )}
    </>
  );
  return (
    <Dialog title={governs ? "Invite players" : "Share a link"} foot={(value ?? !governs) && foot} onClose={onClose}>
      {value ? (
        <>
          <p>
            {governs
              ? "This link opens the builder under your rules."
              : "Your GM sees this sheet checked under their own campaign."}{" "}
            It is a copy as of now, so send a new one after a change.
          </p>
          <Labelled label="Link">
            {(ids) => <input {...ids} readOnly value={url} onFocus={(event) => event.currentTarget.select()} />}
          </Labelled>
          <p class="left-out">
            {value.left_out ? `Left out of the link: ${value.left_out}.` : "Nothing was left out."}
          </p>
        </>
      ) : (
        <Waiting error={error} />
      )}
    </Dialog>
  );
}
