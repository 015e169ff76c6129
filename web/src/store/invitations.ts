// Takes in a GM's campaign: the first time as it is, and after that as an update of the one that is here.
import { python } from "../engine/python";
import { go } from "../routes";
import { notify } from "../ui/notices";
import type { Arrival } from "./arrivals";
import { add, addAll, campaigns, filesBeside, folderNow, isSheet, nameOf } from "./folders";
import { lastSent, rewrite } from "./history";
import { holderOf, isSameName, originOf } from "./origins";
import { ageOf, ask } from "./questions";
import { keep, latest, newId, type Kept } from "./shelf";

export async function receiveCampaign(arrival: Arrival): Promise<Kept> {
  const [lead] = arrival;
  const same = campaigns.value.filter((each) => originOf(each) === lead.origin);
  const namesakes = campaigns.value.filter((each) => each.received && isSameName(each, lead));
  const own = same.find((each) => !each.received);
  const held = same[0] ?? namesakes.find((each) => filesBeside(each).some(isSheet)) ?? namesakes[0];
  if (own) notify("This is your own invitation. It opens your primer as it stands now.");
  const outcome = !own && held && (await update(held, arrival));
  if (outcome) notify(outcome.words);
  const kept = own ?? (outcome ? held : addAll(arrival, newId()));
  const [sheet, ...more] = own ? [] : filesBeside(kept).filter(isSheet);
  go(sheet && !more.length ? ["edit", sheet.id] : ["primer", kept.id]);
  return kept;
}

/** Gives null if it turns out to be another campaign. */
export async function update(held: Kept, arrival: Arrival): Promise<{ words: string; hadNews: boolean } | null> {
  const [{ origin = held.origin, dated = 0, path: leadPath }] = arrival;
  const named = { ...held.named, ...arrival[0].named };
  // The campaign's own file may be spelt another way, and there must not be two.
  const incoming = arrival.map((file) => (file.path === leadPath ? { ...file, path: held.path } : file));
  const sheets = filesBeside(held).filter(isSheet);
  const names = sheets.flatMap((file) => {
    const name = arrival[0].named?.[originOf(file)] ?? lastSent(file)?.name ?? nameOf(file);
    return holderOf(name, file, named) === "another" ? [] : [[file.path, name] as const];
  });
  const others = sheets.filter((file) => holderOf(nameOf(file), file, named) === "another").map(nameOf);
  const given = incoming.flatMap(({ path, text }) => (text === undefined ? [] : [[path, text] as const]));
  if (given.some(([path]) => sheets.some((sheet) => sheet.path === path))) return null;
  const { texts, changes } = await python.update(
    folderNow(held),
    Object.fromEntries(given),
    Object.fromEntries(names),
    others,
  );
  // Only the first release's links have no date.
  const age = !dated && held.dated ? "older" : ageOf(dated, held.dated);
  const isCertain = arrival[0].origin === originOf(held);
  const isPlain = !changes.length && (isCertain || !held.origin || !arrival[0].origin);
  const answer = isPlain ? age !== "older" && "take" : await ask("update", { held, dated, age, isCertain, changes });
  if (answer === "apart") return null;
  if (answer === "take") {
    for (const file of incoming.filter(({ path }) => path in texts)) {
      const [old] = filesBeside(held).filter(({ path }) => path === file.path);
      const now = { text: texts[file.path], summary: file.summary };
      if (old) rewrite(old, now, "Before an update");
      else add({ ...file, ...now, folder: held.folder });
    }
    keep(held.id, { origin, named, dated: dated || undefined });
  }
  const name = nameOf(latest(held));
  const plain = age === "older" ? `That is older than your copy of ${name}.` : `You have the latest of ${name}.`;
  return { words: isPlain ? plain : `${name} is ${answer ? "updated" : "as it was"}.`, hadNews: !isPlain };
}
