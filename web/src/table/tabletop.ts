// One fight in view: an encounter's, or a sheet's own. It asks Python what each tap comes to, and logs that.
import { effect, signal } from "@preact/signals";
import { python, type Deed, type Glimpse, type Screen } from "../engine/python";
import type { Session } from "../session";
import { fightOf, isEncounter, partyOf, record, stateFor, stateOf, stepLog } from "../store/fights";
import { folderNow } from "../store/folders";
import { refreshMarks } from "../store/marks";
import { track } from "../store/pending";
import { remembered } from "../store/remembered";
import { keep, latest } from "../store/shelf";
import { attempt, messageOf } from "../ui/notices";

/** All that the players' window is told. */
export const watched = remembered<{ round: number; order: Glimpse[] }>("watched", { round: 0, order: [] });
export const usesRealDice = remembered("real dice", false);

export class Tabletop {
  readonly screen = signal<Screen | null>(null);
  readonly fault = signal("");
  private queue: Promise<unknown> = Promise.resolve();
  private asked = "";

  constructor(readonly session: Session) {}

  get fight() {
    return fightOf(this.session.file);
  }

  get hasTurns() {
    return isEncounter(this.session.file);
  }

  /** The last event that has not been undone. */
  get last() {
    return this.fight.log[this.fight.done - 1];
  }

  /** Keep `screen` true, until the function that this gives is called. */
  follow = () => {
    const { file } = this.session;
    const ready = signal(false);
    attempt(
      Promise.all((this.hasTurns ? partyOf(file) : [file]).map(refreshMarks)).finally(() => (ready.value = true)),
    );
    const stop = effect(() => {
      const question = [folderNow(this.session.file), stateOf(this.session.file), this.fight.chosen ?? ""] as const;
      const asked = JSON.stringify(question);
      if (!ready.value || asked === this.asked) return;
      this.asked = asked;
      python.table(...question).then(
        (screen) => asked === this.asked && this.show(screen),
        (error: unknown) => (this.fault.value = messageOf(error)),
      );
    });
    return () => {
      stop();
      this.asked = "";
    };
  };

  private show(screen: Screen) {
    this.screen.value = screen;
    this.fault.value = "";
    if (this.hasTurns) watched.value = { round: screen.round, order: screen.round ? screen.public : [] };
  }

  /** With `replacesLast`, it is done in place of the last event. */
  act = (asked: Deed, replacesLast = false) =>
    this.inTurn(async () => {
      const file = latest(this.session.file);
      const [seed] = crypto.getRandomValues(new Uint32Array(1));
      const deed = { seed, ...asked };
      const happening = await python.act(folderNow(file), stateFor(file, deed, replacesLast), deed);
      record(latest(file), deed, replacesLast, happening);
    });

  /** Say what would come of a deed, and keep none of it. */
  preview = (deed: Deed) => python.act(folderNow(this.session.file), stateOf(this.session.file), deed);

  /** Act, where nothing waits for the result. */
  send = (deed: Deed) => attempt(this.act(deed));

  undo = () => this.step(-1);
  redo = () => this.step(1);

  private step(by: -1 | 1) {
    attempt(this.inTurn(() => stepLog(latest(this.session.file), by)));
  }

  choose = (chosen: string) => keep(this.session.file.id, { fight: { ...this.fight, chosen } });

  private inTurn(work: () => unknown) {
    const done = this.queue.then(work);
    this.queue = Promise.allSettled([done]);
    return track(done);
  }
}
