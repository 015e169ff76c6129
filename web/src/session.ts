// One open file. The editor's text is its only state: the builder edits that text, so the two share one undo.
import { isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import { Transaction, type ChangeSet, type Text, type TransactionSpec } from "@codemirror/state";
import type { EditorView, ViewUpdate } from "@codemirror/view";
import { batch, effect, signal } from "@preact/signals";
import { difference, letters, lines, overlap } from "./editor/difference";
import { createState, createView } from "./editor/editor";
import { marksOf } from "./editor/marks";
import { python, type Change, type Edited, type Folder, type Look, type TextEdit } from "./engine/python";
import { go } from "./routes";
import { campaignOver, filesBeside, folderOf, isSheet } from "./store/folders";
import { SITTING_MS, withPresent } from "./store/history";
import { moveMarks } from "./store/marks";
import { pendingCount, settled, track } from "./store/pending";
import { followRename } from "./store/renaming";
import { keep, shelf, type Kept } from "./store/shelf";
import { attempt, messageOf, notify, toast } from "./ui/notices";
import { lastEdit } from "./ui/TextField";

const PAUSE_MS = 300;
const ALONE = { annotations: isolateHistory.of("full") };

// A file that is opened again waits for the edits of its last opening.
let edits: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = edits.then(work);
  edits = Promise.allSettled([done]);
  return track(done);
}

export class Session {
  readonly view: EditorView;
  /** What Python last said, and of which files. */
  readonly seen = signal<{ look: Look; folder: Folder } | null>(null);
  readonly fault = signal("");
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);
  /** The last state of the files with no half-typed line, which the preview holds. */
  steady: Folder | null = null;
  folder: Folder;
  /** Which sheet of the file the builder shows. */
  page = 0;
  /** The panels that are open, and how far each view is scrolled, which outlast a visit to another view. */
  readonly unfolded = new Set<string>();
  readonly scrolled = new Map<string, number>();
  readonly close: () => void;
  private isLooking = false;
  private hasEdited = false;
  /** The box that made the last change, and the text before its first keystroke. */
  private typing: { box: Element; base: Text } | null = null;
  private readonly latestKeys = new WeakMap<Element, Change>();
  private lastInverse: ChangeSet | null = null;
  /** What the toast offers to undo. */
  private offered: { changes: ChangeSet; toast: unknown } | null = null;

  constructor(private readonly opened: Kept) {
    this.folder = folderOf(opened, filesBeside(opened));
    this.view = createView(createState(opened.text, () => this.folder, this.onChange));
    const stop = effect(() => this.follow(this.file));
    addEventListener("focusout", this.settleName);
    this.close = () => {
      this.withdrawUndo();
      removeEventListener("focusout", this.settleName);
      void settled().then(() => {
        this.settleName();
        stop();
        this.view.destroy();
      });
    };
  }

  get file(): Kept {
    return shelf.value.get(this.opened.id) ?? this.opened;
  }

  /** Whether what is in view is of the text as it will be. */
  get isShown(): boolean {
    return !pendingCount.value && this.seen.value?.folder === this.folder;
  }

  showText({ start, end }: Pick<TextEdit, "start" | "end">) {
    go(["edit", this.opened.id, "write"], true);
    const within = (offset: number) => Math.min(offset, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor: within(start), head: within(end) }, scrollIntoView: true });
    requestAnimationFrame(() => this.view.focus());
  }

  turnTo(page: number) {
    this.page = page;
    this.folder = { ...this.folder };
    this.follow(this.file);
  }

  undo = () => void inTurn(() => Promise.resolve(undo(this.view)));
  redo = () => void inTurn(() => Promise.resolve(redo(this.view)));

  /** Make a click in the builder. Clicks take turns, so that each edits the text that the last one left. */
  change = (address: string[], change: Change, hasConsent = false) =>
    this.edit((folder) => python.change(folder, address, change), hasConsent);

  /** The same, where nothing waits for the result. */
  send = (address: string[], change: Change) => attempt(this.change(address, change));

  /** One that needs consent and lacks it changes nothing. */
  edit<T extends Pick<Edited, "text"> & Partial<Edited>>(ask: (folder: Folder) => Promise<T>, hasConsent = false) {
    const run = async (): Promise<T> => {
      const { doc } = this.view.state;
      const edited = await ask(this.folder);
      if (this.view.state.doc !== doc) return run();
      if (hasConsent || !edited.needs_consent) this.become(edited.text, ALONE);
      return edited;
    };
    return inTurn(run);
  }

  /** Each keystroke starts from the text before the first, so that half-typed words leave no trace. */
  type(address: string[], change: Change, box: Element): Promise<void> {
    this.latestKeys.set(box, change);
    const run = async (): Promise<void> => {
      if (this.latestKeys.get(box) !== change) return;
      const { doc } = this.view.state;
      const goesOn = this.typing?.box === box ? this.typing : null;
      const base = goesOn?.base ?? doc;
      const folder = { ...this.folder, texts: { ...this.folder.texts, [this.folder.path]: base.toString() } };
      // What is refused leaves the value that was there before.
      const [answer] = await Promise.allSettled([python.change(folder, address, change)]);
      if (this.view.state.doc !== doc) return run();
      const text = answer.status === "fulfilled" ? answer.value.text : base.toString();
      // The history joins what is composed to the step before it.
      const step = goesOn ? { userEvent: "input.type.compose" } : { annotations: isolateHistory.of("before") };
      if (this.become(text, step)) this.typing = { box, base };
      if (answer.status === "rejected") throw answer.reason;
    };
    return inTurn(run);
  }

  /** Tell of the last change, with a button that takes back just that one, whatever has been done since. */
  offerUndo(words: string) {
    const offered = this.lastInverse && { changes: this.lastInverse, toast: null as unknown };
    const run = () => this.view.dispatch({ changes: offered?.changes, ...ALONE });
    notify(words, { label: "Undo", run });
    this.offered = offered && Object.assign(offered, { toast: toast.peek() });
  }

  apply({ start, end, text }: TextEdit) {
    this.view.dispatch({ changes: { from: start, to: end, insert: text }, ...ALONE });
  }

  private become(text: string, spec: TransactionSpec, pieces = lines): boolean {
    const old = this.view.state.doc.toString();
    if (text !== old) this.view.dispatch({ changes: difference(old, text, pieces), ...spec });
    return text !== old;
  }

  private readonly onChange = ({ state, changes, startState }: ViewUpdate) => {
    const text = state.doc.toString();
    this.typing = null;
    this.lastInverse = changes.invert(startState.doc);
    if (this.offered && overlap(this.offered.changes, changes)) this.withdrawUndo();
    if (this.offered) this.offered.changes = this.offered.changes.map(changes, true);
    const file = shelf.peek().get(this.opened.id);
    if (file && text !== file.text) {
      const isNewSitting = !this.hasEdited || Date.now() - file.changed > SITTING_MS;
      keep(file.id, { text, changed: Date.now(), ...(isNewSitting && { history: withPresent(file) }) });
      this.hasEdited = true;
    }
    this.canUndo.value = undoDepth(state) > 0;
    this.canRedo.value = redoDepth(state) > 0;
  };

  private formerName({ summary }: Look) {
    const { called, summary: before } = this.file;
    const isRenamed = before && before.name !== summary.name && isSheet(this.file) && campaignOver(this.file);
    return called ?? (isRenamed ? before.name : undefined);
  }

  /** A name that is half typed may be another player's, so the campaign learns of it only when typing ends. */
  private readonly settleName = () => attempt(followRename(this.opened));

  private withdrawUndo() {
    if (toast.peek() === this.offered?.toast) toast.value = null;
    this.offered = null;
  }

  /** Take up a change to any file of the folder, from this tab or another. */
  private follow(file: Kept) {
    if (file.deleted) return;
    const folder = folderOf(file, filesBeside(file));
    if (JSON.stringify(folder) !== JSON.stringify(this.folder)) this.folder = folder;
    // Another tab's edit is not this one's to undo.
    this.become(file.text ?? "", { annotations: Transaction.addToHistory.of(false) }, letters);
    if (!this.isLooking && this.seen.peek()?.folder !== this.folder) void this.look();
  }

  /** Each reading is compiled to learn what it does to the figures, so that waits until typing stops. */
  private weighSoon(look: Look, folder: Folder) {
    const weigh = async () => {
      if (folder !== this.folder) return;
      const weighed = { ...look, problems: await python.questions(folder) };
      if (folder !== this.folder) return;
      this.view.dispatch(...marksOf(weighed, this.view.state));
      this.seen.value = { look: weighed, folder };
    };
    setTimeout(() => attempt(weigh()), PAUSE_MS);
  }

  /** Keystrokes that come while Python is busy are looked at together. */
  private async look() {
    this.isLooking = true;
    for (let folder = null; folder !== this.folder;) {
      folder = this.folder;
      try {
        const look = await python.look(folder, this.page);
        if (folder !== this.folder) continue;
        if (!look.is_half_typed && this.steady) attempt(moveMarks(this.file, this.steady, folder));
        if (!look.is_half_typed || !this.steady) this.steady = folder;
        this.view.dispatch(...marksOf(look, this.view.state));
        batch(() => {
          // Only a new text takes the place of what is typed in a box.
          const texts = [folder, this.seen.peek()?.folder].map((each) => each?.texts[each.path]);
          if (texts[0] !== texts[1]) lastEdit.value = { by: this.typing?.box ?? null };
          this.seen.value = { look, folder: folder };
          this.fault.value = "";
        });
        if (JSON.stringify(look.summary) !== JSON.stringify(this.file.summary))
          keep(this.opened.id, { summary: look.summary, called: this.formerName(look) });
        if (!document.activeElement?.matches("input, textarea") && !this.view.hasFocus) this.settleName();
        if (look.problems.some((problem) => problem.is_question)) this.weighSoon(look, folder);
      } catch (error) {
        this.fault.value = messageOf(error);
      }
    }
    this.isLooking = false;
  }
}
