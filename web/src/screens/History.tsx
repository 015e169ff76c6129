// A file's earlier versions, each to compare with the present and to go back to.
import { useState } from "preact/hooks";
import { python } from "../engine/python";
import { folderNow, isCampaign } from "../store/folders";
import { freePath } from "../store/paths";
import { settled } from "../store/pending";
import { replace } from "../store/returns";
import { latest, shelf, type Kept, type Version } from "../store/shelf";
import { Waiting } from "../ui/controls";
import { momentOf } from "../ui/dates";
import { Dialog } from "../ui/Dialog";
import { notify } from "../ui/notices";
import { Passages } from "../ui/Passages";
import { useAnswer } from "../ui/useAnswer";
import { WorkButton } from "../ui/WorkButton";

export function History({ file, onClose }: { file: Kept; onClose: () => void }) {
  const [shown, show] = useState<Version | null>(null);
  const versions = (file.history ?? []).toReversed();
  const about = ({ points, note, sent, text }: Version) =>
    [points, sent && "Shared", text === file.text ? "As it is now" : note].filter(Boolean).join(" · ");
  return (
    <Dialog title="History" onClose={onClose}>
      <p>
        Last changed {momentOf(file.changed)}. {!versions.length && "There is no earlier version yet."}
      </p>
      <div class="ideas versions">
        {versions.map((version, index) => (
          <button key={index} onClick={() => show(version)}>
            <b>{momentOf(version.at)}</b> <small>{about(version)}</small>
          </button>
        ))}
      </div>
      {shown && <Earlier file={file} version={shown} onClose={() => show(null)} onRestored={onClose} />}
    </Dialog>
  );
}

/** Say what has changed in a file since a version. */
export async function changesSince({ text }: Version, file: Kept) {
  await settled();
  const now = folderNow(file);
  return python.changes({ ...now, texts: { ...now.texts, [now.path]: text } }, now);
}

function Earlier(props: { file: Kept; version: Version; onClose: () => void; onRestored: () => void }) {
  const { file, version, onClose, onRestored } = props;
  const { value, error } = useAnswer(() => changesSince(version, file), []);
  async function restore() {
    // Its pictures lie where it did then.
    const isFree = freePath(version.path, file.folder, shelf.value) === version.path && !isCampaign(file);
    const restored = { text: version.text, dated: version.dated, path: isFree ? version.path : file.path };
    await replace(latest(file), restored, "Before an earlier version was restored");
    notify(`Restored the version of ${momentOf(version.at)}. History has the other.`);
    onRestored();
  }
  const isPresent = version.text === file.text;
  const foot = !isPresent && <WorkButton work={restore}>Restore this version</WorkButton>;
  return (
    <Dialog title={`Since ${momentOf(version.at)}`} foot={foot} onClose={onClose}>
      {value ? (
        <Passages passages={value} otherwise={isPresent ? "Nothing has changed." : "No rule or figure has changed."} />
      ) : (
        <Waiting error={error} />
      )}
      <details>
        <summary>Its text</summary>
        <pre class="old-text">{version.text}</pre>
      </details>
    </Dialog>
  );
}
