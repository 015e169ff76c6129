import { python, type Change } from "../engine/python";
import { notify } from "../ui/notices";
import { folderNow } from "./folders";
import { rewrite } from "./history";
import { settled, track } from "./pending";
import { latest, type Kept } from "./shelf";

/** Change a campaign from another screen than its own rules, and say so with an offer to undo it. */
export async function rule(campaign: Kept, change: Change, done: string) {
  await settled();
  const run = async (): Promise<void> => {
    const before = latest(campaign).text;
    const { text } = await python.change(folderNow(campaign), ["0"], change);
    if (latest(campaign).text !== before) return run();
    rewrite(campaign, { text });
    const undo = () =>
      latest(campaign).text === text
        ? rewrite(campaign, { text: before })
        : notify("The campaign has changed since. Take it out under its Rules.");
    notify(done, { label: "Undo", run: undo });
  };
  await track(run());
}
