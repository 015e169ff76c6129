// A campaign gives awards and approvals by name, so they must follow a character that is renamed.
import { python } from "../engine/python";
import { campaignOver, filesBeside, folderNow } from "./folders";
import { rewrite } from "./history";
import { holderOf, isReadOnly } from "./origins";
import { track } from "./pending";
import { keep, shelf, type Kept } from "./shelf";

export function followRename({ id }: Kept): Promise<void> {
  const follow = async (): Promise<void> => {
    const file = shelf.peek().get(id);
    if (!file?.called) return;
    const folder = folderNow(file);
    const holder = holderOf(file.called, file);
    const texts = holder === "another" ? {} : await python.renamed(folder, file.called, holder === "self");
    if (JSON.stringify(folder) !== JSON.stringify(folderNow(file))) return follow();
    if (!texts) return;
    for (const each of filesBeside(file).filter(({ path }) => path in texts)) {
      if (isReadOnly(each)) keep(each.id, { text: texts[each.path] });
      else rewrite(each, { text: texts[each.path] }, `Before ${file.called} was renamed`);
    }
    keep(id, { called: undefined });
    const campaign = campaignOver(file);
    if (holder && campaign && !campaign.received) keep(campaign.id, { named: undefined });
  };
  return shelf.peek().get(id)?.called ? track(follow()) : Promise.resolve();
}
