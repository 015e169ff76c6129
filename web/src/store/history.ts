// The earlier versions of a file, which are kept in its record.
import { keep, latest, type Kept, type Version } from "./shelf";

const MOST_VERSIONS = 50;
const MOST_CHARACTERS = 400_000;
/** Edits with no longer a pause between them make one version. */
export const SITTING_MS = 30 * 60_000;

export const lastSent = ({ history }: Kept) => history?.findLast((version) => version.sent);

/** Give a file's history with its present state at the end. */
export function withPresent(file: Kept, more: Pick<Version, "note" | "sent"> = {}): Version[] {
  const { history = [], text = "", path, changed: at, dated, summary } = file;
  const last = history.at(-1);
  const version = { at, text, path, dated, name: summary?.name, points: summary?.points };
  return last?.text === text
    ? [...history.slice(0, -1), { ...last, ...more }]
    : bounded([...history, { ...version, ...more }]);
}

/** Thin out the versions that follow closest on another, so that every week keeps one for longest. */
export function bounded(all: Version[]): Version[] {
  const versions = [...all];
  const size = () => versions.reduce((sum, { text }) => sum + text.length, 0);
  while (versions.length > 1 && (versions.length > MOST_VERSIONS || size() > MOST_CHARACTERS)) {
    const sent = versions.findLast((version) => version.sent);
    const worth = versions.map((version, index) =>
      version === sent ? Number.MAX_VALUE : (versions[index + 1]?.at ?? Infinity) - version.at,
    );
    versions.splice(worth.indexOf(Math.min(...worth)), 1);
  }
  return versions;
}

/** Put another text in a file, and keep the one that it had. `note` says what became of that one. */
export function rewrite(asked: Kept, change: Partial<Kept>, note?: string) {
  const file = latest(asked);
  const history = withPresent(file, note ? { note } : {});
  keep(file.id, change.text === file.text ? change : { history, changed: Date.now(), ...change });
}

export function markSent(file: Kept) {
  keep(file.id, { history: withPresent(latest(file), { sent: Date.now() }) });
}
