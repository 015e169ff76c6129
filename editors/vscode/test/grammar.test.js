// Runs the grammar through the tokenizer that VS Code itself uses.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const REPOSITORY = path.join(__dirname, "../../..");
const GRAMMAR = path.join(__dirname, "../syntaxes/besm.tmLanguage.json");

const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(GRAMMAR, "utf8"), GRAMMAR),
}).loadGrammar("source.besm");

/** Give each token's text with its innermost scope, and how many constructs are open at the end. */
async function tokenize(text) {
  const tokens = [];
  let state = textmate.INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const result = (await grammar).tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of result.tokens) {
      tokens.push([line.slice(startIndex, endIndex).trim(), scopes.at(-1).replace(/\.besm$/, "")]);
    }
    state = result.ruleStack;
  }
  return { tokens, open: state.depth - 1 };
}

const ENTRY = "entity.name.function.entry";
const KEY = "support.type.property-name";
const TEXT = "string.unquoted";
const LONG_TEXT = "string.quoted.triple";
const LABEL = "string.quoted.double";
const LEVEL = "constant.numeric.level";
const COMMENT = "comment.line.number-sign";
const TITLE = "entity.name.type";

const CASES = {
  "Character: Kaede Arashi # hero": { Character: "storage.type.head", "Kaede Arashi": TITLE, "# hero": COMMENT },
  '- Weapon Attack Lv 3 "Storm # Palm" (stun, range 2) -- fast, Speed 2': {
    "Weapon Attack": ENTRY,
    "Lv 3": LEVEL,
    '"Storm # Palm"': LABEL,
    stun: "variable.parameter.option",
    "fast, Speed 2": "string.unquoted.note",
  },
  "height: 5'4\"\nSpeed 2": { height: KEY, "5'4\"": TEXT, Speed: ENTRY },
  "notes: Unit #7, (a\ncolor: #b03060": { "Unit #7, (a": TEXT, "#b03060": TEXT },
  "notes: room #\n– Speed 2": { "room #": TEXT, Speed: ENTRY },
  '"Blood type": O': { '"Blood type"': KEY, O: TEXT },
  "skills: Cooking 3\nSkills: 2": { "skills:": "keyword.control.section", Cooking: ENTRY, Skills: ENTRY, 2: LEVEL },
  "points: 45\nsize: Large\nSpeed: 2": { points: KEY, size: KEY, Speed: ENTRY },
  "Servant 1 { notes: shy }, A.I. 2, 魎呼 1": { shy: TEXT, "A.I.": ENTRY, 魎呼: ENTRY },
  "Speed 2 -- motto: run": { Speed: ENTRY, "motto: run": "string.unquoted.note" },
  'background: """\n  # skills: none\n"""\nBody 4': { "# skills: none": LONG_TEXT, Body: ENTRY },
  "Flight 1 (hover\n\nBody 4": { Body: ENTRY },
  "define derived Nerve = floor(mind / 2)\nBody 4": {
    Nerve: TITLE,
    floor: "support.function",
    mind: "variable.other",
    Body: ENTRY,
  },
  'define attribute Deck {\n  cost: 2, text: If lost, gone # why\n  option hot { does = "{reach} m" if yes }\n}\nBody 4': {
    define: "keyword.control.definition",
    cost: KEY,
    "If lost, gone": TEXT,
    "# why": COMMENT,
    hot: TITLE,
    reach: "variable.other",
    if: "keyword.control",
    Body: ENTRY,
  },
};

for (const [text, expected] of Object.entries(CASES)) {
  test(JSON.stringify(text), async () => {
    const scopes = new Map((await tokenize(text)).tokens);
    const found = Object.keys(expected).map((word) => [word, scopes.get(word)]);
    assert.deepEqual(Object.fromEntries(found), expected);
  });
}

for (const folder of ["sheets", "besm_dsl/rulesets"]) {
  test(`nothing is left open at the end of a file in ${folder}`, async () => {
    const names = fs.readdirSync(path.join(REPOSITORY, folder), { recursive: true });
    const files = names.filter((name) => name.endsWith(".besm"));
    assert.ok(files.length);
    for (const name of files) {
      const { open } = await tokenize(fs.readFileSync(path.join(REPOSITORY, folder, name), "utf8"));
      assert.equal(open, 0, name);
    }
  });
}
