// The page's side of the worker. Calls carry all of their state, so a new worker simply takes over from a dead one.
import { signal } from "@preact/signals";
import type { Api } from "../../generated/api";
import { retryLater } from "./connection";
import { FAULT, type Answer, type Question, type Report } from "./messages";
import { fetchPart } from "./parts";

export type * from "../../generated/api";

export type Change = Parameters<Api["change"]>[2];

/** How much of Python has loaded, from 0 to 1. */
export const progress = signal(0);
export const state = signal<"loading" | "ready" | "failed">("loading");

const PATIENCE_MS = 20_000;
// Longer than the gap between the calls that open one sheet.
const REST_MS = 300;

const waiting = new Map<number, { question: Question; tries: number; settle: (answer: Answer) => void }>();
let lastId = 0;
let watchdog = 0;
let silentStarts = 0;
let cancelRetry = () => {};
let onRest = () => {};
let worker = start();

function start(): Worker {
  const fresh = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
  fresh.onmessage = ({ data }: MessageEvent<Report>) => {
    if ("progress" in data) progress.value = data.progress;
    else if ("ready" in data) begin();
    else if ("answer" in data) settle(data.id, data.answer);
    else crashed(data.fault, data.id);
    watch();
  };
  fresh.onerror = (event) => crashed(event.message);
  for (const { question } of waiting.values()) fresh.postMessage(question);
  watch();
  return fresh;
}

/** Other downloads wait for this, so that they do not hold up the first sheet. The service worker's do by a lock. */
export const firstRest = new Promise<void>((resolve) => (onRest = resolve));

function begin() {
  if ("locks" in navigator) void navigator.locks.request("besmc first sheet", () => firstRest);
  state.value = "ready";
}

export function restart() {
  cancelRetry();
  worker.terminate();
  progress.value = 0;
  state.value = "loading";
  worker = start();
}

function crashed(reason: string, id = [...waiting.keys()][0]) {
  console.error(reason);
  if (state.value !== "ready") {
    worker.terminate();
    clearTimeout(watchdog);
    cancelRetry();
    cancelRetry = retryLater(restart);
    state.value = "failed";
    return;
  }
  // A call that kills two workers would kill them all.
  const call = id === undefined ? undefined : waiting.get(id);
  if (call && ++call.tries > 1) settle(call.question.id, { refusal: FAULT });
  restart();
}

function settle(id: number, answer: Answer) {
  waiting.get(id)?.settle(answer);
  waiting.delete(id);
}

/** A worker that the system kills says nothing, so silence counts as a crash. */
function watch() {
  clearTimeout(watchdog);
  if (state.value === "failed") return;
  const isStarting = state.value === "loading";
  if (!isStarting && !waiting.size) {
    watchdog = window.setTimeout(onRest, REST_MS);
    return;
  }
  // A slow phone may only need longer to start.
  const patience = PATIENCE_MS * (isStarting ? 2 ** silentStarts : 1);
  watchdog = window.setTimeout(() => {
    if (isStarting) silentStarts++;
    crashed("no answer");
  }, patience);
}

/** The page fetches what a call needs, so that no download counts as the worker's silence. */
async function call(name: string, parameters: string, files?: Question["files"]): Promise<unknown> {
  const question = { id: ++lastId, name, parameters, files };
  const answer = await new Promise<Answer>((resolve) => {
    waiting.set(question.id, { question, tries: 0, settle: resolve });
    worker.postMessage(question);
    if (waiting.size === 1) watch();
  });
  if ("refusal" in answer) throw new Error(answer.refusal);
  return "needs" in answer ? call(name, parameters, await fetchPart(answer.needs)) : answer.value;
}

/** Each call rejects with an error whose message is for the player. */
export const python = new Proxy({} as Api, {
  get:
    (_, name: string) =>
    (...parameters: unknown[]) =>
      call(name, JSON.stringify(parameters)),
});
