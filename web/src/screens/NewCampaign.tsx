// Starts a campaign from its name and edition.
import { useState } from "preact/hooks";
import editions from "../../generated/editions.json";
import { python } from "../engine/python";
import { go } from "../routes";
import { add } from "../store/folders";
import { newId } from "../store/shelf";
import { Select } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/TextField";
import { WorkButton } from "../ui/WorkButton";

export function NewCampaign({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [runBy, setRunBy] = useState("");
  const [edition, setEdition] = useState(editions[0]?.value ?? "");
  async function start() {
    const written = await python.new_campaign(name, runBy, edition);
    go(["edit", add({ folder: newId(), path: written.name, text: written.text }).id]);
  }
  return (
    <Dialog title="New campaign" onClose={onClose} foot={<WorkButton work={start}>Start the campaign</WorkButton>}>
      <TextField label="Name" value={name} onText={setName} />
      <TextField label="Run by" help="Your name, for the invitation." value={runBy} onText={setRunBy} />
      <Select label="Edition" value={edition} choices={editions} onChoose={setEdition} />
    </Dialog>
  );
}
