// Works out what a backup adds to the shelf: nothing that is here already, and nothing over what differs.
import { isCampaign, isSheet } from "./folders";
import { bounded } from "./history";
import { freePath, parentOf } from "./paths";
import { newId, type Kept } from "./shelf";

/** These say where and when a file is, or can be made again. Any other field tells two versions apart. */
const INCIDENTAL = [
  "id",
  "folder",
  "path",
  "changed",
  "deleted",
  "backedUp",
  "summary",
  "history",
  "origin",
  "dated",
  "called",
  "named",
  "upheld",
];

function isEqual(a: unknown, b: unknown, ignored: string[] = []): boolean {
  if (!(a instanceof Object && b instanceof Object)) return a === b;
  const keys = [...Object.keys(a), ...Object.keys(b)].filter((key) => !ignored.includes(key));
  return keys.every((key) => isEqual(Reflect.get(a, key), Reflect.get(b, key)));
}

/** Sheets find a campaign, rules and pictures by their paths, so those cannot be renamed to make room. */
const isPinned = (file: Kept) => !isSheet(file) && !file.deleted;

const isAlike = (file: Kept, other: Kept) =>
  (isPinned(file) ? file.path === other.path : parentOf(file.path) === parentOf(other.path)) &&
  isEqual(file, other, INCIDENTAL);

/** A folder that was set beside another starts with that one's id. */
const familyOf = (folder: string) => folder.replace(/~.*/, "");

/** Give the records to store. Each is new, or is a deleted one that the backup brings back. */
export function merged(backup: Kept[], made: number, shelf: ReadonlyMap<string, Kept>): Kept[] {
  const here = [...shelf.values()];
  const after = new Map(shelf);
  const families = new Set(backup.map(({ folder }) => familyOf(folder)));
  const strangers = here.filter(({ folder }) => !families.has(familyOf(folder)));
  const familyHere = (folder: string) => here.filter((file) => familyOf(file.folder) === familyOf(folder));
  for (const folder of new Set(backup.map((file) => file.folder))) {
    const files = backup.filter((file) => file.folder === folder);
    const home = homeOf(files, familyHere(folder), strangers) ?? folder;
    merge(files, home, familyHere(home), made, after);
  }
  return [...after.values()].filter((file) => file !== shelf.get(file.id));
}

/** Find a folder's counterpart here. What was opened in both browsers has other ids in each, and goes by content. */
function homeOf(files: Kept[], family: Kept[], strangers: Kept[]): string | undefined {
  const lead = files.find(isCampaign) ?? files.find(isSheet);
  const alike = (family.length ? family : strangers).filter((file) => lead && isAlike(lead, file));
  const likely = alike.length ? alike : family;
  return (likely.find(({ folder }) => folder === lead?.folder) ?? likely.find((file) => !file.deleted) ?? likely[0])
    ?.folder;
}

/** Put one folder of a backup into `after`. `kin` is what its home, and the folders beside that, held before. */
function merge(files: Kept[], home: string, kin: Kept[], made: number, after: Map<string, Kept>) {
  const twinsOf = (file: Kept) => kin.filter((other) => isAlike(file, other));
  const isBinned = (file: Kept) => !file.deleted && twinsOf(file).every((twin) => twin.deleted);
  const isSecond = (file: Kept) => kin.some(({ path }) => path === file.path);
  const fresh = files.filter((file) => !twinsOf(file).length);
  const rivals = fresh.filter((file) => isPinned(file) && isSecond(file));

  // A second version of a pinned file needs a folder of its own. Any sheet there might be the one that shows a picture.
  const isWhole = rivals.some((file) => file.picture);
  const moves = (file: Kept) => fresh.includes(file) || isPinned(file) || isBinned(file) || (isWhole && !file.deleted);
  const folder = rivals.length ? `${familyOf(home)}~${newId()}` : home;
  for (const file of rivals.length ? files.filter(moves) : fresh) {
    const id = after.has(file.id) ? newId() : file.id;
    const moved = isSecond(file) && { path: freePath(file.path, folder, after), backedUp: made };
    after.set(id, { ...file, id, folder, ...moved });
  }
  for (const file of files.filter(({ history }) => history)) {
    const [twin] = twinsOf(file);
    const known = twin?.history ?? [];
    const lacking =
      file.history?.filter(({ at, text }) => !known.some((each) => each.at === at && each.text === text)) ?? [];
    const history = bounded([...known, ...lacking].sort((a, b) => a.at - b.at));
    if (twin && !isEqual(history, known)) after.set(twin.id, { ...twin, history });
  }
  for (const file of rivals.length ? [] : files.filter(isBinned)) {
    const [twin] = twinsOf(file);
    if (twin) after.set(twin.id, { ...(after.get(twin.id) ?? twin), deleted: undefined });
  }
}
