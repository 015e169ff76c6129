// Reads a pasted stat block, shows it beside the result, and asks about each line that is in doubt.
import { useLayoutEffect, useRef } from "preact/hooks";
import editions from "../../generated/editions.json";
import { capitalised } from "../builder/context";
import { python, type PastedSheet, type Problem, type TextEdit } from "../engine/python";
import { receive } from "../store/arrivals";
import { remembered } from "../store/remembered";
import { unlessFailed } from "../store/waiting";
import { Labelled, Select, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useAnswer } from "../ui/useAnswer";
import { WorkButton } from "../ui/WorkButton";

const TITLE = "Paste a stat block";
const PATH = "sheet.besm";

/** The result after some answers. The first `skipped` of its questions are left for later. */
interface Step {
  text: string;
  skipped: number;
}

interface Draft {
  source: string;
  edition: string;
  /** The source as Python read it, and the step after each answer. */
  read?: { pasted: PastedSheet; steps: Step[] };
}

const BLANK: Draft = { source: "", edition: "" };
/** It outlasts the dialog, and the page, until a sheet is made of it. */
const draft = remembered("paste", BLANK);
const amend = (change: Partial<Draft>) => void (draft.value = { ...draft.value, ...change });

async function asked(step: Step): Promise<{ step: Step; problems: Problem[] }> {
  const problems = await unlessFailed(python.questions({ path: PATH, texts: { [PATH]: step.text }, pictures: {} }));
  return { step, problems: problems.sort((a, b) => a.start - b.start) };
}

export function Paste({ onClose }: { onClose: () => void }) {
  const { source, edition, read } = draft.value;
  async function start() {
    const pasted = await unlessFailed(python.paste(source, edition || null, ""));
    if (draft.value.source === source) amend({ read: { pasted, steps: [{ text: pasted.text, skipped: 0 }] } });
  }
  if (read) return <Review {...read} source={source} onClose={onClose} />;
  return (
    <Dialog title={TITLE} onClose={onClose} foot={<WorkButton work={start}>Read it</WorkButton>}>
      <Labelled label="Stat block" help="Any layout will do. You will be asked about each line that is not certain.">
        {(ids) => (
          <textarea
            {...ids}
            rows={10}
            autofocus
            value={source}
            onInput={(e) => amend({ source: e.currentTarget.value })}
          />
        )}
      </Labelled>
      <Select
        label="Edition"
        value={edition}
        choices={[{ value: "", title: "Whichever fits best" }, ...editions]}
        onChoose={(edition) => amend({ edition })}
      />
      {source && <Discard />}
    </Dialog>
  );
}

const Discard = () => (
  <button onClick={() => confirm("Discard what you pasted, and your answers?") && (draft.value = BLANK)}>
    Discard this paste
  </button>
);

interface ReviewProps {
  source: string;
  pasted: PastedSheet;
  steps: Step[];
  onClose: () => void;
}

function Review({ source, pasted, steps, onClose }: ReviewProps) {
  const last = steps.at(-1) as Step;
  const { value, error } = useAnswer(() => asked(last), [last]);
  const { step = last, problems = [] } = value ?? {};
  const questions = problems.filter((each) => each.is_error && each.is_question);
  const question = questions[step.skipped];
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), [value]);

  // An answer counts only for the step that was in view, so a second tap does nothing.
  const advance = (next: Step) => {
    if (draft.value.read?.steps.at(-1) === step) amend({ read: { pasted, steps: [...steps, next] } });
  };
  const answer = ({ start, end, text }: TextEdit) =>
    advance({ ...step, text: step.text.slice(0, start) + text + step.text.slice(end) });
  const undo = () => amend({ read: steps.length > 1 ? { pasted, steps: steps.slice(0, -1) } : undefined });
  async function finish() {
    if (!(await receive(await unlessFailed(python.wrap(last.text))))) return;
    onClose();
    draft.value = BLANK;
  }

  const foot = (
    <>
      <button onClick={undo}>{steps.length > 1 ? "Undo" : "Back"}</button>
      {question && <button onClick={() => advance({ ...step, skipped: step.skipped + 1 })}>Skip</button>}
      <WorkButton work={finish}>Make the sheet</WorkButton>
    </>
  );
  const left = questions.length - step.skipped;
  return (
    <Dialog title={TITLE} isWide onClose={onClose} foot={foot}>
      {!value && <Waiting error={error} />}
      <section class={question ? "asking" : "asking settled"} hidden={!value}>
        <h3 ref={heading} tabIndex={-1}>
          {question ? `${left} ${left > 1 ? "questions" : "question"} left` : verdict(problems)}
        </h3>
        {question && <p>{capitalised(question.message)}.</p>}
        {question ? (
          <div class="readings">
            {question.remedies.map(({ title, effect, edit }, index) => (
              <button key={index} onClick={() => answer(edit)}>
                <b>{title}</b> {effect && <small>{effect}</small>}
              </button>
            ))}
          </div>
        ) : (
          <ul>
            {[...problems.map((each) => each.message), ...pasted.notes].map((note, index) => (
              <li key={index}>{capitalised(note)}</li>
            ))}
          </ul>
        )}
      </section>
      <div class="side-by-side">
        <Listing title="What you pasted" text={source} marked={question && sourceLine(pasted, step, question)} />
        <Listing title="The sheet" text={step.text} marked={question?.line} />
      </div>
      <Discard />
    </Dialog>
  );
}

function verdict(problems: Problem[]): string {
  const errors = problems.filter((each) => each.is_error).length;
  return errors ? `${errors} left to mend in the builder` : "No questions left";
}

/** Find the pasted line behind a question. Lines with the same words are told apart by their order. */
function sourceLine({ unread }: PastedSheet, { text }: Step, question: Problem): number | undefined {
  const words = (line: string) => /^\s*unread: (?:""")?(.*?)(?:""")?(?: {2}# .*)?$/.exec(line)?.[1];
  const [asked, ...later] = text
    .split("\n")
    .slice(question.line - 1)
    .map(words);
  return unread.filter((each) => each.text === asked).at(-1 - later.filter((each) => each === asked).length)?.line;
}

function Listing({ title, text, marked }: { title: string; text: string; marked?: number }) {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = box.current?.querySelector("mark");
    if (box.current && mark) box.current.scrollTop = mark.offsetTop - box.current.clientHeight / 3;
  }, [marked, text]);
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <pre ref={box} tabIndex={0}>
        {text
          .split(/\r\n?|\n/)
          .map((line, index) => (index + 1 === marked ? <mark key={index}>{line}</mark> : `${line}\n`))}
      </pre>
    </section>
  );
}
