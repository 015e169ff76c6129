// A sheet to paste into Discord or Roll20. Nothing is sent anywhere.
import { useState } from "preact/hooks";
import { python } from "../engine/python";
import type { Session } from "../session";
import { Chips, Waiting } from "../ui/controls";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { useAnswer } from "../ui/useAnswer";

const PLACES = [
  {
    value: "discord",
    title: "Discord",
    help: "Post each message. To roll with Avrae, paste a line that starts with !r.",
  },
  {
    value: "roll20",
    title: "Roll20",
    help: "Paste one into the chat, or keep it as a macro. None needs a character sheet.",
  },
];

export function Online({ session, onClose }: { session: Session; onClose: () => void }) {
  const [place, setPlace] = useState("discord");
  const { value, error } = useAnswer(
    () => python.online(session.folder, place === "roll20"),
    [place, session.seen.value?.folder],
  );
  return (
    <Dialog title="Play online" onClose={onClose}>
      <Chips label="Where" value={place} choices={PLACES} onChoose={setPlace} />
      <p>{PLACES.find((each) => each.value === place)?.help} Secrets are left out.</p>
      {value?.map(({ name, text }, index) => (
        <div key={index} class="paste-out">
          <div class="row">
            <b class="words">{name}</b>
            <CopyButton text={text} what={name} />
          </div>
          <textarea readOnly aria-label={name} value={text} rows={place === "roll20" ? 2 : 5} />
        </div>
      )) ?? <Waiting error={error} />}
    </Dialog>
  );
}
