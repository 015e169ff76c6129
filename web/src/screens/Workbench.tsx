// One open file: the builder, the text or the table, with the printed sheet beside it.
import { signal } from "@preact/signals";
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Builder } from "../builder/Builder";
import { BuildingTools } from "../builder/Building";
import { Building } from "../builder/context";
import { Mends } from "../builder/Mends";
import { Problems } from "../builder/Problems";
import { Purses } from "../builder/Purses";
import type { Look } from "../engine/python";
import { go, href } from "../routes";
import { Session } from "../session";
import { campaignOver, isCampaign, nameOf } from "../store/folders";
import type { Kept } from "../store/shelf";
import { isEncounter } from "../store/fights";
import { Play } from "../table/Play";
import { Tabletop } from "../table/tabletop";
import { IconButton, Waiting } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Icon, type IconName } from "../ui/Icon";
import { toast } from "../ui/notices";
import { Actions } from "./Actions";
import { Bar } from "./Frame";
import { Preview } from "./Preview";
import { Roster } from "./Roster";
import { Invite } from "./Share";

const wide = matchMedia("(min-width: 960px)");
const isWide = signal(wide.matches);
wide.addEventListener("change", () => (isWide.value = wide.matches));

export function Workbench({ file, tab: asked }: { file: Kept; tab?: string }) {
  const session = useMemo(() => new Session(file), []);
  useEffect(() => session.close, []);
  const table = useMemo(() => new Tabletop(session), []);
  const isFight = isEncounter(file);
  const [showsProblems, showProblems] = useState(false);
  const look = session.seen.value?.look;
  const governs = isCampaign(file);
  const tabs: [IconName, string][] = [
    ["build", governs ? "Rules" : "Build"],
    ["write", "Write"],
  ];
  if (!isWide.value) tabs.push(["sheet", governs ? "Party" : isFight ? "Page" : "Sheet"]);
  if (!governs) tabs.push(["play", isFight ? "Fight" : "Play"]);
  const tab = tabs.find(([name]) => name === asked)?.[0] ?? (file.fight && isFight ? "play" : "build");
  const undoer = tab === "play" ? table : session;
  const { done, log } = table.fight;
  const [canUndo, canRedo] =
    tab === "play" ? [done > 0, done < log.length] : [session.canUndo.value, session.canRedo.value];
  useUndoKeys(undoer);
  const hasAside = isWide.value && !(isFight && tab === "play");
  const beside = governs ? <Roster campaign={file} /> : <Preview session={session} />;
  const campaign = governs ? undefined : campaignOver(file);

  const show = (view: IconName) => {
    toast.value = null;
    go(["edit", file.id, view], true);
  };

  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => pane.current?.scrollTo(0, session.scrolled.get(tab) ?? 0), [tab]);
  useLayoutEffect(
    () => (look?.page?.kind === "template" ? pane.current?.scrollTo(0, 0) : undefined),
    [look?.page?.kind],
  );
  const closeProblems = () => showProblems(false);

  return (
    <div
      class={isFight ? "workbench encounter" : "workbench"}
      data-tab={tab}
      style={{ "--tone": look?.summary.color ?? undefined }}
    >
      <Bar title={nameOf(file)} back={campaign && !campaign.received ? href("edit", campaign.id, "sheet") : undefined}>
        <IconButton icon="undo" label="Undo" disabled={!canUndo} onClick={undoer.undo} />
        <IconButton icon="redo" label="Redo" disabled={!canRedo} onClick={undoer.redo} />
        <Actions session={session} isWide={isWide.value} />
      </Bar>
      <nav aria-label="Views">
        {tabs.map(([name, title]) => (
          <button key={name} aria-current={name === tab && "page"} onClick={() => show(name)}>
            <Icon name={name} />
            {title}
          </button>
        ))}
      </nav>
      <BuildingTools session={session} look={look} onReveal={() => tab !== "build" && show("build")}>
        <section class="standing-bar" aria-label="Standing">
          {!governs && (isFight ? <p class="words">{look?.summary.concept}</p> : <Standing />)}
          {governs &&
            (isWide.value ? (
              <p class="words">{look?.summary.edition}</p>
            ) : (
              <Invite campaign={file} title="Invite players" />
            ))}
          {look && <Verdict look={look} onClick={() => showProblems(true)} />}
        </section>
        <main key={tab} ref={pane} onScroll={({ currentTarget }) => session.scrolled.set(tab, currentTarget.scrollTop)}>
          {session.fault.value && <Waiting error={session.fault.value} />}
          {tab === "write" && <Writer session={session} look={look} />}
          {tab === "sheet" && beside}
          {tab === "play" && <Play table={table} />}
          {tab === "build" && !look && !session.fault.value && <Waiting />}
          {tab === "build" && look && <Builder />}
        </main>
        {hasAside && <aside aria-label={governs ? "Party" : "Printed sheet"}>{beside}</aside>}
        {showsProblems && look && (
          <Dialog title="Problems" onClose={closeProblems}>
            {tab === "write" ? (
              <Problems session={session} problems={look.problems} onLeave={closeProblems} />
            ) : (
              <Mends problems={look.problems} within="list" onLeave={closeProblems} />
            )}
            {!look.problems.length && <p>None. Everything here is within the rules.</p>}
          </Dialog>
        )}
      </BuildingTools>
    </div>
  );
}

function Standing() {
  const tools = useContext(Building);
  const group = tools?.look.page?.group;
  const explain = (figure: string) => tools?.open({ shows: "working", address: group?.address ?? [], figure });
  return <Purses isLive purses={group?.purses ?? []} onExplain={explain} />;
}

function Verdict({ look: { problems }, onClick }: { look: Look; onClick: () => void }) {
  const errors = problems.filter((problem) => problem.is_error).length;
  return (
    <button class={`verdict ${errors ? "error" : problems.length ? "warning" : "good"}`} onClick={onClick}>
      {errors ? `${errors} to mend` : problems.length ? `${problems.length} to check` : "Legal"}
    </button>
  );
}

function Writer({ session, look }: { session: Session; look?: Look }) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    ref.current?.append((session.view.root as ShadowRoot).host);
    session.view.requestMeasure();
  }, []);
  return (
    <div class="writer">
      <div class="editor" ref={ref} />
      <Problems session={session} problems={look?.problems ?? []} />
    </div>
  );
}

/** The editor and the form's fields have these keys already. */
function useUndoKeys(session: Record<"undo" | "redo", () => void>) {
  useEffect(() => {
    const handle = (event: KeyboardEvent) => {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      if (event.defaultPrevented || (event.target as Element).matches("input:not([type=checkbox]), textarea")) return;
      if (key === "z" || key === "y") (key === "z" && !event.shiftKey ? session.undo : session.redo)();
    };
    addEventListener("keydown", handle);
    return () => removeEventListener("keydown", handle);
  }, [session]);
}
