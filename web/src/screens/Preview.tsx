// The real PDF. It keeps the last whole sheet while a line is half typed.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { retryLater } from "../engine/connection";
import { CutOff } from "../engine/download";
import { python, type Api, type Folder, type PrintChoices } from "../engine/python";
import type { Session } from "../session";
import { download, fromBase64 } from "../store/bytes";
import { folderNow } from "../store/folders";
import { settled } from "../store/pending";
import type { Kept } from "../store/shelf";
import { Check, Waiting } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { messageOf, remarks } from "../ui/notices";
import { WorkButton } from "../ui/WorkButton";
import { canvasesOf, startDrawing } from "./pdf";

// Long enough for a run of keystrokes to be checked before any of them is printed.
const PAUSE_MS = 40;
const ZOOMED_WIDTH = 900;

const style = signal<PrintChoices>({
  paper: null,
  usual_paper: /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4",
  gm: false,
  large: false,
});

// The files last previewed, if printing them found an error that checking cannot.
const drafted = signal<Folder | null>(null);

export function DownloadButton({ session, onDone }: { session: Session; onDone?: () => void }) {
  const seen = session.seen.value;
  const isDraft = seen && (seen.look.summary.errors > 0 || seen.folder === drafted.value);
  async function save() {
    await settled();
    const { name, pdf } = await python.pdf(session.folder, style.value);
    download(name, fromBase64(pdf), "application/pdf");
    onDone?.();
  }
  return (
    <WorkButton work={save}>
      <Icon name="download" />
      {isDraft ? "Download draft" : "Download PDF"}
    </WorkButton>
  );
}

export function HandoutButton(props: { campaign: Kept; what: Parameters<Api["handout"]>[1]; title: string }) {
  async function save() {
    await settled();
    const { name, pdf, unprintable } = await python.handout(folderNow(props.campaign), props.what, style.value);
    download(name, fromBase64(pdf), "application/pdf");
    remarks.value = unprintable;
  }
  return (
    <WorkButton isPlain work={save}>
      <Icon name="download" />
      {props.title}
    </WorkButton>
  );
}

export function Preview({ session }: { session: Session }) {
  const pages = useRef<HTMLDivElement>(null);
  const [shown, setShown] = useState<{ paper?: string; unprintable?: string[]; error?: string; isCutOff?: boolean }>(
    {},
  );
  const [tries, setTries] = useState(0);
  const tryAgain = () => setTries((count) => count + 1);
  const [isZoomed, setZoomed] = useState(false);
  const seen = session.seen.value;
  const folder = session.steady;
  const set = (change: Partial<PrintChoices>) => (style.value = { ...style.value, ...change });
  const setPaper = (text: string) => {
    setShown({ ...shown, paper: text });
    if (seen?.look.page) session.send(seen.look.first, { do: "field", key: "paper", nth: 0, text });
  };
  // pdf.js starts while Python is still at work.
  useEffect(() => void startDrawing().catch(console.warn), []);
  useEffect(() => (shown.isCutOff ? retryLater(tryAgain) : undefined), [shown]);
  // Secrets are printed only for the sheet that they were asked for.
  useEffect(() => () => void set({ gm: false }), []);

  useEffect(() => {
    if (!folder) return;
    const work = new AbortController();
    async function draw(files: Folder) {
      const [{ pdf, paper, unprintable }] = await Promise.all([python.pdf(files, style.value), startDrawing()]);
      drafted.value = unprintable.length ? files : null;
      const width = isZoomed ? ZOOMED_WIDTH : (pages.current?.clientWidth ?? 0);
      const drawn: HTMLCanvasElement[] = [];
      for await (const { canvas, count } of canvasesOf(fromBase64(pdf), width, work.signal)) {
        // Each page takes the place of the old one only when it is whole, so nothing flickers.
        drawn.push(canvas);
        pages.current?.replaceChildren(...drawn, ...[...pages.current.children].slice(drawn.length, count));
      }
      return { paper, unprintable };
    }
    const show = (result: typeof shown) => {
      if (!work.signal.aborted) setShown(result);
    };
    const fail = (error: unknown) => show({ error: messageOf(error), isCutOff: error instanceof CutOff });
    const timer = setTimeout(() => void draw(folder).then(show, fail), session.view.hasFocus ? PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      work.abort();
    };
  }, [folder, style.value, isZoomed, tries]);

  return (
    <div class="preview">
      <div class="print-options">
        <DownloadButton session={session} />
        <select
          aria-label="Paper"
          value={shown.paper ?? style.value.usual_paper}
          onChange={(event) => setPaper(event.currentTarget.value)}
        >
          <option value="a4">A4</option>
          <option value="letter">Letter</option>
        </select>
        <Check checked={style.value.large} onCheck={(large) => set({ large })}>
          Large print
        </Check>
        {seen?.look.has_secrets && (
          <Check checked={style.value.gm} onCheck={(gm) => set({ gm })}>
            Secrets
          </Check>
        )}
        <Check checked={isZoomed} onCheck={setZoomed}>
          Zoom
        </Check>
        {seen && seen.folder !== folder && <span class="badge held">Waiting for a mistake to be mended</span>}
      </div>
      {!shown.unprintable && <Waiting error={shown.error} />}
      {shown.isCutOff && <button onClick={tryAgain}>Try again</button>}
      {shown.unprintable?.map((message) => (
        <p key={message} class="refused">
          {message}
        </p>
      ))}
      <div ref={pages} class={isZoomed ? "pages zoomed" : "pages"} role="group" aria-label="Pages" tabIndex={0} />
    </div>
  );
}
