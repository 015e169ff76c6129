// A fight is a log of what happened, each with the values that it replaced. Python says what any value means.
import type { Deed, Happening } from "../engine/python";
import { filesBeside } from "./folders";
import { keepAll, latest, type Kept } from "./shelf";

export type State = Record<string, unknown>;

export interface Logged extends Pick<Happening, "title" | "throws" | "lines" | "changes"> {
  before: State;
  /** Only the last few keep these, which are needed to rule on one again. */
  whole?: Pick<Happening, "rolls" | "cases" | "chat"> & { deed: Deed };
}

export interface Fight {
  state: State;
  log: Logged[];
  /** How much of the log has not been undone. */
  done: number;
  /** The fighter whose card is open, if it is not the one whose turn it is. */
  chosen?: string;
}

const MOST_EVENTS = 2000;
const MOST_WHOLE = 12;
const NO_FIGHT: Fight = { state: {}, log: [], done: 0 };

export const isEncounter = (file: Pick<Kept, "summary">) => file.summary?.kind === "encounter";
export const fightOf = (file: Kept) => file.fight ?? NO_FIGHT;
export function isUnderWay(file: Kept) {
  const { log, done } = fightOf(file);
  return isEncounter(file) && done > 0 && log[done - 1]?.whole?.deed.do !== "end";
}
export const partyOf = (file: Kept) => filesBeside(file).filter(({ summary }) => summary?.kind === "character");

/** The sheets whose own marks a fight shares, each with what its keys start with there. */
const sharersOf = (file: Kept): [Kept, string][] =>
  isEncounter(file) ? partyOf(file).map((sheet) => [sheet, `${sheet.path}|`]) : [[file, "|"]];

/** The wounds that the sheets have now. They are the same in every fight. */
export const marksFor = (file: Kept): State =>
  Object.fromEntries(
    sharersOf(file).flatMap(([{ spent = {} }, start]) => Object.entries(spent).map(([id, n]) => [start + id, n])),
  );

export const stateOf = (file: Kept): State => ({ ...fightOf(file).state, ...marksFor(file) });

const isMark = (file: Kept, key: string) => sharersOf(file).some(([, start]) => key.startsWith(start));

const withChanges = (values: State, changes: State): State =>
  Object.fromEntries(Object.entries({ ...values, ...changes }).filter(([, value]) => value !== null));

/** Give the changes from one side of an event to the other. A wound from another fight since then stays. */
function crossing(file: Kept, from: State, to: State): State {
  const now = marksFor(file);
  const mark = (key: string) =>
    (now[key] ?? null) === from[key]
      ? to[key]
      : Math.max(0, Number(now[key] ?? 0) + Number(to[key]) - Number(from[key])) || null;
  return Object.fromEntries(Object.keys(to).map((key) => [key, isMark(file, key) ? mark(key) : to[key]]));
}

function put(file: Kept, fight: Fight, changes: State) {
  const marks = sharersOf(file).flatMap(([sheet, start]): [string, Partial<Kept>][] => {
    const own = Object.entries(changes).flatMap(([key, n]) =>
      key.startsWith(start) ? [[key.slice(start.length), n]] : [],
    );
    const spent = withChanges(sheet.spent ?? {}, Object.fromEntries(own) as State) as Kept["spent"];
    return own.length ? [[sheet.id, { spent }]] : [];
  });
  const starts = sharersOf(file).map(([, start]) => start);
  const kept = Object.entries(changes).filter(([key]) => !starts.some((start) => key.startsWith(start)));
  keepAll([...marks, [file.id, { fight: { ...fight, state: withChanges(fight.state, Object.fromEntries(kept)) } }]]);
}

function undoingLast(file: Kept): State {
  const { log, done } = fightOf(file);
  return crossing(file, log[done - 1]?.changes ?? {}, log[done - 1]?.before ?? {});
}

/** Give the state that a deed starts from. With `replacesLast`, it is done in place of the last event. */
export const stateFor = (file: Kept, deed: Deed, replacesLast: boolean) =>
  deed.do === "start" ? marksFor(file) : withChanges(stateOf(file), replacesLast ? undoingLast(file) : {});

export function record(file: Kept, deed: Deed, replacesLast: boolean, happening: Happening) {
  const { title, throws, lines, changes, ...rest } = happening;
  const state = stateFor(file, deed, replacesLast);
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, state[key] ?? null]));
  const fight = deed.do === "start" ? NO_FIGHT : fightOf(file);
  const earlier = fight.log.slice(0, fight.done - Number(replacesLast)).slice(1 - MOST_EVENTS);
  const log = [...earlier, { title, throws, lines, changes, before, whole: { ...rest, deed } }];
  const old = log.at(-MOST_WHOLE - 1);
  if (old) log[log.length - MOST_WHOLE - 1] = { ...old, whole: undefined };
  const isTurnOver = isEncounter(file) && ["use", "pass", "round"].includes(deed.do ?? "");
  const now = { ...fight, log, done: log.length, chosen: isTurnOver ? undefined : fight.chosen };
  put(file, now, { ...(replacesLast && undoingLast(file)), ...changes });
}

/** Undo, or with 1, redo. */
export function stepLog(file: Kept, by: -1 | 1) {
  const fight = fightOf(file);
  const event = fight.log[fight.done + Math.min(by, 0)];
  if (event)
    put(
      file,
      { ...fight, done: fight.done + by },
      by < 0 ? undoingLast(file) : crossing(file, event.before, event.changes),
    );
}

/** Give the changes that keep a sheet's marks with its tracks, here and in every fight, as their ids change. */
export function withMovedMarks(asked: Kept, moves: Record<string, string>): [string, Partial<Kept>][] {
  const sheet = latest(asked);
  const moved = <T>(values: Record<string, T>, ...starts: string[]) => {
    const keys = new Map(starts.flatMap((start) => Object.entries(moves).map(([a, b]) => [start + a, start + b])));
    const taken = new Set(keys.values());
    // What is noted of an actor has a key that starts with its own.
    const parted = Object.entries(values).map(([key, value]) => {
      const [, mark = "", own = key, rest = ""] = /^(#)(.*\|\S*)( .*)$/.exec(key) ?? [];
      return { own, key: mark + (keys.get(own) ?? own) + rest, value };
    });
    return Object.fromEntries(parted.filter(({ own }) => !taken.has(own)).map(({ key, value }) => [key, value]));
  };
  const fights = filesBeside(sheet).flatMap((file): [string, Partial<Kept>][] => {
    if (!file.fight || !(file.id === sheet.id || isEncounter(file))) return [];
    const move = (values: State) =>
      moved(values, ...(isEncounter(file) ? [`${sheet.path}|`, `/${sheet.path}|`] : ["|"]));
    const log = file.fight.log.map((each) => ({ ...each, before: move(each.before), changes: move(each.changes) }));
    return [[file.id, { fight: { ...file.fight, state: move(file.fight.state), log } }]];
  });
  return [...fights, [sheet.id, { spent: sheet.spent && moved(sheet.spent, "") }]];
}
