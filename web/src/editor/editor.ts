import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
  closeBrackets,
  closeBracketsKeymap,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, hoverTooltip, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { h, render } from "preact";
import { python, type Folder } from "../engine/python";
import { marks } from "./marks";
import { theme } from "./theme";

/** The editor lives in a shadow root, where CodeMirror adds its styles in a way that the security policy allows. */
export function createView(state: EditorState): EditorView {
  const root = document.createElement("div").attachShadow({ mode: "open" });
  return new EditorView({ state, root, parent: root });
}

export function createState(doc: string | undefined, folder: () => Folder, onChange: (update: ViewUpdate) => void) {
  return EditorState.create({
    doc,
    extensions: [
      history(),
      lineNumbers(),
      highlightActiveLine(),
      bracketMatching(),
      closeBrackets(),
      EditorState.languageData.of(() => [{ closeBrackets: { brackets: ["(", "{"] }, commentTokens: { line: "#" } }]),
      // With nothing picked at first, Enter stays a new line.
      autocompletion({ override: [completions(folder)], icons: false, selectOnOpen: false }),
      keymap.of([{ key: "Tab", run: complete }]),
      tips(folder),
      marks,
      theme,
      keymap.of([...closeBracketsKeymap, ...lintKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Text of the file", tabindex: "0" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(update);
      }),
    ],
  });
}

const complete = (view: EditorView) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

const completions =
  (folder: () => Folder): CompletionSource =>
  async ({ explicit, pos, state }) => {
    const typed = state.sliceDoc(pos - 1, pos);
    if (!explicit && !/[\p{L}(" ]/u.test(typed)) return null;
    const { start, items } = await python.complete(folder(), pos, !explicit && typed === " ");
    const options = items.map(({ name, title, answers, detail, text, then }) => ({
      // What was found by other words than its name must still match them, but comes after the names that do.
      label: answers ? `${answers} ${name}` : name,
      boost: answers ? -99 : 0,
      displayLabel: title || name,
      detail,
      info: text || undefined,
      apply: name + then,
    }));
    return { from: start, options };
  };

const tips = (folder: () => Folder) =>
  hoverTooltip(async (_, offset) => {
    const tip = await python.tip(folder(), offset);
    if (!tip) return null;
    const dom = Object.assign(document.createElement("div"), { className: "tip" });
    const parts = tip.parts.map((lines) =>
      h(
        "p",
        null,
        lines.map(({ lead, text }) => h("span", null, h("b", null, lead), text)),
      ),
    );
    render(parts, dom);
    return { pos: tip.start, end: tip.end, create: () => ({ dom }) };
  });
