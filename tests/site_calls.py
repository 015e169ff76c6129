"""Calls to the interface, as the worker makes them."""

import json
from textwrap import dedent

from besm_dsl.browser import api


class File:
    """One file of a folder, with every call of the interface as a method that goes through JSON."""

    def __init__(self, text, others=None, path="sheet.besm"):
        texts = {name: dedent(each) for name, each in {**(others or {}), path: text}.items()}
        self.folder = {"path": path, "texts": texts, "pictures": {}}

    @staticmethod
    def call(name, *arguments):
        answer = json.loads(api.call(name, json.dumps(arguments)))
        if "refusal" in answer:
            raise ValueError(answer["refusal"])
        return answer["value"]

    def __getattr__(self, name):
        return lambda *arguments: self.call(name, self.folder, *arguments)

    @property
    def text(self):
        return self.folder["texts"][self.folder["path"]]

    @property
    def origins(self):
        """Each file is known by its path, and by the name in its first line."""
        names = {
            path: text.partition("\n")[0].partition(": ")[2] for path, text in self.folder["texts"].items()
        }
        return {path: {"id": path, "dated": 1, "base": 0, "name": name} for path, name in names.items()}

    def link(self):
        return self.call("link", self.folder, self.origins)

    def save(self, pictures, *, is_for_player=False):
        return self.call("save", self.folder, pictures, self.origins, is_for_player)

    def click(self, address, do, **change):
        """Make a change, with any consent that it needs."""
        usual = {
            "add": {"level": None, "answers": {}},
            "option": {"nth": 0, "detail": ""},
            "field": {"nth": 0},
        }
        edited = self.change(address, {"do": do, **usual.get(do, {}), **change})
        self.folder["texts"][self.folder["path"]] = edited["text"]
        return edited

    def add(self, address, kind, name, *given, level=None):
        """Add something. What it asks gets these answers in turn, and then its first choice or a name."""
        change, given = {"kind": kind, "name": name, "level": level, "answers": {}}, list(given)
        while lacking := [
            e for e in self.change(address, {"do": "add", **change})["asks"] if not e["answer"]
        ]:
            usual = [*(each["value"] for each in lacking[0]["box"]["choices"]), "Moon"][0]
            change["answers"][lacking[0]["key"]] = given.pop(0) if given else usual
        return self.click(address, "add", **change)

    def mends(self, problem):
        found = self.call("mends", self.folder, problem["message"], problem["spot"]["address"])
        return {each["title"]: each for each in found}

    @property
    def page(self):
        return self.look(0)["page"]

    @property
    def rows(self):
        """Give every row, by its label or else its name."""
        return {row["label"] or row["name"]: row for row in rows_of(self.page["group"])}

    @property
    def problems(self):
        return [each["fact"] for each in self.look(0)["problems"]]

    @property
    def spent(self):
        return int(self.page["group"]["purses"][0]["spent"])


def rows_of(group):
    for row in (*group["stats"], *(row for part in group["parts"] for row in part["rows"])):
        yield row
        yield from rows_of(row["contents"]) if row["contents"] else ()


_PIECES = [
    *(
        "A quiet girl.",
        "Secret: she is the heir.",
        "secret:",
        "GM only",
        "(secret)",
        "[[secret: a]]",
        "[[secret:",
    ),
    *(
        "||x||",
        "\\secret",
        "Speed 2",
        "range 2",
        "npc: Bo",
        "defects:",
        "魎呼",
        "🐱",
        "5'4\"",
        '"',
        '"""',
        "“a”",
    ),
    *("{", "}", "(", ")", "[", "]]", "# b", "--", ",", ";", ":", "\\", "- c", "「d」"),
]


def words_from(dice, *, has_lines=False):
    """Make up a few words, such as would break a file if they were written into it as they are."""
    gaps = [" ", " ", " ", "", *["\n", "\n\n"] * has_lines]
    return "".join(dice.choice(_PIECES) + dice.choice(gaps) for _ in range(dice.randint(1, 4))).strip()


class Tabletop:
    """A fight as the page keeps it: a state, and each deed's changes laid over that."""

    def __init__(self, file, state=None):
        self.file, self.state = file, state or {}

    def screen(self, name=""):
        return self.file.table(self.state, self.id_of(name) if name else "")

    @property
    def faces(self):
        return {face["name"]: face for turn in self.screen()["turns"] for face in turn["faces"]}

    def id_of(self, name):
        return self.faces[name]["id"]

    def card(self, name=""):
        return self.screen(name)["card"]

    def left(self, name=""):
        return {each["name"]: each["left"] for each in self.card(name)["gauges"]}

    def do(self, do, who="", *targets, **more):
        """Fighters are given by name, in `dice`, `verdicts` and `damage` too."""
        for key in more.keys() & {"dice", "verdicts", "hits", "damage"}:
            more[key] = {self.id_of(name): str(each) for name, each in more[key].items()}
        deed = {"do": do, "who": who and self.id_of(who), "targets": [*map(self.id_of, targets)], **more}
        happening = self.file.act(self.state, deed)
        self.state = {k: v for k, v in (self.state | happening["changes"]).items() if v is not None}
        return happening

    def strike(self, who, name, target, attack, defence, **more):
        return self.do("use", who, target, name=name, dice={who: attack, target: defence}, **more)["lines"]


def cards_of(text, stored=None):
    """Give what Play shows of a sheet: a card for each of its actors, and each copy of one."""
    table = Tabletop(File(text), {f"|{key}": each for key, each in (stored or {}).items()})
    for name in table.faces:
        for stance in table.card(name)["stances"]:
            table.do("as", name, name=stance["id"])
            yield table.card(name) | {"actor": stance["name"]}
