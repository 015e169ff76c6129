// One open file. The editor's text is its only state: the builder edits that text, so the two share one undo.
import { isolateHistory, redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import type { EditorState } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import { createState, createView } from "./editor/editor";
import { marksOf } from "./editor/marks";
import { python, type Change, type Edited, type Folder, type Look, type TextEdit } from "./engine/python";
import { filesBeside, folderOf } from "./store/folders";
import { track } from "./store/pending";
import { keep, shelf, type Kept } from "./store/shelf";
import { attempt, messageOf } from "./ui/notices";

const PAUSE_MS = 300;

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
  readonly close: () => void;
  private isLooking = false;
  private edits: Promise<unknown> = Promise.resolve();

  constructor(private readonly opened: Kept) {
    this.folder = folderOf(opened, filesBeside(opened));
    this.view = createView(this.stateFor(opened));
    const stop = effect(() => this.follow(this.file));
    this.close = () => {
      stop();
      this.view.destroy();
    };
  }

  get file(): Kept {
    return shelf.value.get(this.opened.id) ?? this.opened;
  }

  turnTo(page: number) {
    this.page = page;
    this.folder = { ...this.folder };
    this.follow(this.file);
  }

  undo = () => void undo(this.view);
  redo = () => void redo(this.view);

  /** Make a click in the builder. Clicks take turns, so that each edits the text that the last one left. */
  change(address: string[], change: Change): Promise<Edited> {
    const isTyped = "text" in change && document.activeElement?.matches("input:not([type]), textarea");
    return this.edit((folder) => python.change(folder, address, change), isTyped);
  }

  /** The same, where nothing waits for the result. */
  send = (address: string[], change: Change) => attempt(this.change(address, change));

  edit(ask: (folder: Folder) => Promise<Edited>, isTyped = false): Promise<Edited> {
    const run = async (): Promise<Edited> => {
      const { doc } = this.view.state;
      const edited = await ask(this.folder);
      if (this.view.state.doc !== doc) return run();
      this.apply(edited.edit, isTyped);
      return edited;
    };
    const done = this.edits.then(run);
    this.edits = done.catch(() => null);
    return track(done);
  }

  apply({ start, end, text }: TextEdit, isTyped = false) {
    if (start === end && !text) return;
    const changes = { from: start, to: end, insert: text };
    this.view.dispatch(
      isTyped ? { changes, userEvent: "input.type" } : { changes, annotations: isolateHistory.of("full") },
    );
  }

  private stateFor({ id, text }: Kept) {
    const onChange = (state: EditorState) => {
      keep(id, { text: state.doc.toString(), changed: Date.now() });
      this.canUndo.value = undoDepth(state) > 0;
      this.canRedo.value = redoDepth(state) > 0;
    };
    return createState(text, () => this.folder, onChange);
  }

  /** Take up a change to any file of the folder, from this tab or another. */
  private follow(file: Kept) {
    if (file.deleted) return;
    const folder = folderOf(file, filesBeside(file));
    if (JSON.stringify(folder) !== JSON.stringify(this.folder)) this.folder = folder;
    // Another tab's edit cannot be undone here, so the history starts again.
    if (file.text !== this.view.state.doc.toString()) {
      this.view.setState(this.stateFor(file));
      this.canUndo.value = this.canRedo.value = false;
    }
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
        if (!look.is_half_typed || !this.steady) this.steady = folder;
        this.view.dispatch(...marksOf(look, this.view.state));
        this.seen.value = { look, folder };
        this.fault.value = "";
        if (JSON.stringify(look.summary) !== JSON.stringify(this.file.summary))
          keep(this.opened.id, { summary: look.summary });
        if (look.problems.some((problem) => problem.is_question)) this.weighSoon(look, folder);
      } catch (error) {
        this.fault.value = messageOf(error);
      }
    }
    this.isLooking = false;
  }
}
