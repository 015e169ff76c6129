// Problems as the text has them, each with its line.
import type { Problem, TextEdit } from "../engine/python";
import type { Session } from "../session";
import { capitalised, sentence } from "./context";

export const Problems = ({
  session,
  problems,
  onLeave,
}: {
  session: Session;
  problems: Problem[];
  onLeave?: () => void;
}) =>
  problems.length ? (
    <ul class="problems">
      {problems.map((problem, index) => (
        <li key={index} class={problem.is_error ? "error" : "warning"}>
          <p>
            <Severity problem={problem} />
            <b>{sentence(problem.message)}</b> {capitalised(problem.hint)}
          </p>
          <Remedies session={session} problem={problem} />
          <button
            onClick={() => {
              onLeave?.();
              session.showText(problem);
            }}
          >
            Line {problem.line}
          </button>
        </li>
      ))}
    </ul>
  ) : null;

export const Severity = ({ problem }: { problem: Problem }) => (
  <span class="unseen">{problem.is_question ? "Question: " : problem.is_error ? "Error: " : "Warning: "}</span>
);

export function Remedies({ session, problem }: { session: Session; problem: Problem }) {
  const mend = (edit: TextEdit) => {
    // A fix is for the text that Python saw.
    if (session.seen.peek()?.folder === session.folder) session.apply(edit);
  };
  return problem.remedies.map(({ title, effect, edit }) => (
    <button key={title} class={problem.is_question ? "reading" : ""} onClick={() => mend(edit)}>
      {title} {effect && <small>{capitalised(effect).replaceAll("->", "→")}</small>}
    </button>
  ));
}
