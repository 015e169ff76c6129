// Problems in a player's words, each with the buttons that mend it.
import { useRef } from "preact/hooks";
import { python, type Look, type Mend, type Problem } from "../engine/python";
import { campaignOver } from "../store/folders";
import { isGms } from "../store/origins";
import { rule } from "../store/ruling";
import type { Kept } from "../store/shelf";
import { attempt } from "../ui/notices";
import { useIdleAnswer } from "../ui/useIdleAnswer";
import { WorkButton } from "../ui/WorkButton";
import { fieldKey, keyOf, rowAt, sentence, titleOf, useBuilder } from "./context";
import { Remedies, Severity } from "./Problems";

export const problemsAt = ({ problems }: Look, address: string[], field = "", nth?: number) =>
  problems.filter(
    ({ spot }) => keyOf(spot) === keyOf({ address }) && spot.field === field && (nth ?? spot.nth) === spot.nth,
  );

/** Those of the sheet in view that have no row or box to stand beside. */
export function unplaced(look: Look): Problem[] {
  const { page } = look;
  const boxes = page?.form.flatMap(({ inputs }) => inputs.filter(({ control }) => control !== "picture")) ?? [];
  const stats = page?.group?.stats.map(keyOf) ?? [];
  return look.problems.filter(({ spot }) => {
    if (spot.address[0] !== page?.address[0]) return spot.address[0] === "-1";
    if (spot.address.length === 1) return !boxes.some(({ key }) => key === spot.field);
    return !stats.includes(keyOf(spot)) && !rowAt(look, spot.address.slice(0, 2));
  });
}

interface Props {
  problems: Problem[];
  /** In an entry's own drawer, or in the list of all. */
  within?: "drawer" | "list";
  onLeave?: () => void;
}

export const Mends = ({ problems, ...rest }: Props) =>
  problems.length ? (
    <ul class="problems">
      {problems.map((problem, index) => (
        <Mending key={index} problem={problem} {...rest} />
      ))}
    </ul>
  ) : null;

function Mending({ problem, within, onLeave }: { problem: Problem } & Omit<Props, "problems">) {
  const { session, look, open, reveal } = useBuilder();
  const { spot, fact, advice, message } = problem;
  const ref = useRef<HTMLLIElement>(null);
  const ask = (folder = session.folder) => python.mends(folder, message, spot.address);
  const { value: mends, isStale } = useIdleAnswer(ref, ask, [session.seen.value?.folder, message]);
  const row = rowAt(look, spot.address)?.row;
  const holder = within === "list" && rowAt(look, spot.address.slice(0, -1))?.row;
  const judge = problem.approval && isGms(session.file) ? campaignOver(session.file) : undefined;

  function choose(what: string) {
    onLeave?.();
    if (what === "defect") open({ shows: "catalogue", address: spot.address, kind: what });
    else reveal(fieldKey(spot.address.slice(0, 1), what));
  }

  async function take({ title }: Mend) {
    // The button may be older than the text, so its change is worked out afresh.
    const { mend } = await session.edit(async (folder) => {
      const mend = (await ask(folder)).find((each) => each.title === title);
      return { mend, text: mend?.text ?? folder.texts[folder.path] ?? "" };
    });
    if (mend?.is_removal && within === "drawer") open(null);
    if (mend) session.offerUndo(`Done: ${title}.`);
  }

  const show = () => {
    onLeave?.();
    if (row) open({ shows: "entry", address: spot.address });
    else reveal(fieldKey(spot.address, spot.field));
  };
  const canShow = within !== "drawer" && (row ?? (within && spot.field));
  const isStuck =
    mends?.length === 0 &&
    !isStale &&
    !row &&
    !spot.field &&
    !problem.remedies.length &&
    !(advice && look.page?.kind === "encounter");
  return (
    <li ref={ref} class={problem.is_error ? "error" : "warning"}>
      <p>
        <Severity problem={problem} />
        {holder && `In ${titleOf(holder)}: `}
        <b>{sentence(fact)}</b> {!judge && sentence(advice)}
      </p>
      <div class="buttons">
        {judge && <ApproveButton key={problem.approval} campaign={judge} line={problem.approval} />}
        <Remedies session={session} problem={problem} />
        {canShow && (
          <button onClick={show}>
            {row
              ? problem.wants
                ? problem.wants === "label"
                  ? "Name it"
                  : "Fill it in"
                : `Open ${within ? titleOf(row) : "it"}`
              : "Show it"}
          </button>
        )}
        {mends?.map((mend) => (
          <button key={mend.title} onClick={() => (mend.opens ? choose(mend.opens) : attempt(take(mend)))}>
            {mend.title} {mend.effect && <small>{mend.effect}</small>}
          </button>
        ))}
        {isStuck && (
          <button
            onClick={() => {
              onLeave?.();
              session.showText(problem);
            }}
          >
            Show it under Write
          </button>
        )}
      </div>
    </li>
  );
}

export const ApproveButton = ({ campaign, line }: { campaign: Kept; line: string }) => (
  <WorkButton work={() => rule(campaign, { do: "approve", text: line }, "Approved. Your next link tells them.")}>
    Approve
  </WorkButton>
);
