import type { ChangeSet } from "@codemirror/state";

/** Give the one change that turns a text into another. It takes in whole `pieces`, such as lines. */
export function difference(old: string, fresh: string, pieces: (text: string) => string[]) {
  const [before, after] = [pieces(old), pieces(fresh)];
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const between = (all: string[]) => all.slice(start, all.length - end).join("");
  const from = before.slice(0, start).join("").length;
  return { from, to: from + between(before).length, insert: between(after) };
}

export const lines = (text: string) => text.split(/^/m);
export const letters = (text: string) => Array.from(text);

/** Whether two changes of one text touch the same stretch of it. Lying side by side does not count. */
export function overlap(first: ChangeSet, second: ChangeSet): boolean {
  let isMet = false;
  first.iterChangedRanges((from, to) => second.iterChangedRanges((start, end) => (isMet ||= from < end && start < to)));
  return isMet;
}
