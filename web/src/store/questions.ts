// What must be asked before something that arrives is kept. Questions wait their turn.
import { signal } from "@preact/signals";
import type { LineGroup } from "../engine/python";
import type { Arrival } from "./arrivals";
import type { Fitting } from "./returns";
import type { Kept } from "./shelf";

/** How something that arrives stands to the version that is here. */
export type Age = "newer" | "older" | "undated";

interface Asked {
  place: [{ arrival: Arrival }, Kept | "alone"];
  update: [{ held: Kept; dated: number; age: Age; isCertain: boolean; changes: LineGroup[] }, "take" | "apart"];
  version: [{ sheet: Arrival[0]; kin: Kept[]; likely?: Kept; fit: (old?: Kept) => Promise<Fitting> }, Fitting];
  audience: [{ file: Kept }, "owner" | "player"];
}

/** `decide` takes null to give up. */
export type Question<About extends keyof Asked> = Asked[About][0] & {
  about: About;
  key: number;
  decide: (answer: Asked[About][1] | null) => void;
};

export const questions = signal<{ [About in keyof Asked]: Question<About> }[keyof Asked][]>([]);
let count = 0;

export function ask<About extends keyof Asked>(about: About, facts: Asked[About][0]) {
  return new Promise<Asked[About][1] | null>((resolve) => {
    const key = ++count;
    const decide: typeof resolve = (answer) => {
      questions.value = questions.value.filter((each) => each.key !== key);
      resolve(answer);
    };
    questions.value = [...questions.value, { ...facts, about, key, decide } as (typeof questions.value)[0]];
  });
}

export const ageOf = (dated = 0, held = 0): Age => (!dated ? "undated" : dated < held ? "older" : "newer");
