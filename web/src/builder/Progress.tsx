// Under a GM's campaign: the points to spend, and what the GM has yet to see.
import { useRef, useState } from "preact/hooks";
import { changesSince } from "../screens/History";
import { Share } from "../screens/Share";
import { lastSent } from "../store/history";
import { momentOf } from "../ui/dates";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Passages } from "../ui/Passages";
import { useIdleAnswer } from "../ui/useIdleAnswer";
import { usePause } from "../ui/usePause";
import { useBuilder } from "./context";

/** Its height never changes, so that no row moves under a finger. */
export function Progress() {
  const { session, look } = useBuilder();
  const { file } = session;
  const [dialog, open] = useState<"changes" | "link" | null>(null);
  const ref = useRef<HTMLDivElement>(null);
  const sent = lastSent(file);
  const ask = () => (sent && sent.text !== file.text ? changesSince(sent, file) : Promise.resolve([]));
  const { value: changes = [], isStale } = useIdleAnswer(ref, ask, [usePause(session.seen.value?.folder), sent?.text]);
  const unspent = look.page?.group?.purses.find(({ left, is_over }) => !is_over && left && left !== "0");
  const over = look.page?.group?.purses.find(({ is_over }) => is_over);
  const deeds = changes.flatMap(({ lines }) => lines.filter(({ depth }) => depth)).map(({ lead, text }) => lead + text);
  const isSame = sent?.text === file.text;
  return (
    <div class="progress" ref={ref}>
      <b>
        {over
          ? `${over.left} ${over.noun} over`
          : `${unspent ? `${unspent.left} ${unspent.noun}` : "Nothing"} to spend`}
      </b>
      {sent && !isSame ? (
        <button key="changes" class="opener" onClick={() => open("changes")}>
          <small>Since your GM had it: {deeds.join("; ") || (isStale ? "…" : "edited")}</small>
        </button>
      ) : (
        <small>{sent ? "No change since you sent it." : "Your GM has not had it yet."}</small>
      )}
      <button
        key="send"
        class={isSame ? undefined : "primary"}
        aria-label="Send to your GM"
        onClick={() => open("link")}
      >
        <Icon name="link" />
        Send
      </button>
      {dialog === "changes" && sent?.sent && (
        <Dialog title={`Since you sent it, on ${momentOf(sent.sent)}`} onClose={() => open(null)}>
          <Passages passages={changes} otherwise="No rule or figure has changed." />
        </Dialog>
      )}
      {dialog === "link" && <Share file={file} onClose={() => open(null)} />}
    </div>
  );
}
