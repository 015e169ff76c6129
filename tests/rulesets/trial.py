"""A small character under classic or besm2, and short ways to ask for its figures."""

from support import analysis_of


class Trial:
    """Where a method takes a container's label, leaving it out means the character itself."""

    def __init__(self, text):
        analysis = analysis_of(text)
        self.sheet = analysis.sheets[0]
        self._found = [(each.severity, f"{each.message} | {each.hint}") for each in analysis.diagnostics]

    def clean(self):
        assert self._found == []
        return self

    def error(self):
        """Give the message and hint of the one problem, which must be an error."""
        return self._only("error")

    def warning(self):
        return self._only("warning")

    def _only(self, severity):
        assert [found[0] for found in self._found] == [severity], self._found
        return self._found[0][1]

    def entry(self, name):
        return next(entry for entry in self.sheet.block.walk() if name in (entry.label, entry.name))

    def cost(self, name):
        return self.entry(name).cost.value

    def levels(self, name):
        entry = self.entry(name)
        return entry.level, entry.effective_level.value

    def value(self, name, key):
        figure = self.entry(name).values.get(key)
        return figure and figure.value

    def damage(self, name):
        return self.value(name, "damage"), self.value(name, "total_damage")

    def attacks(self):
        return {attack.name: attack.values["total_damage"].value for attack in self.sheet.block.attacks}

    def derived(self, label=None):
        return {derived.key: derived.figure.value for derived in self._block(label).derived}

    def points(self, label=None):
        return _spent_and_available(self._block(label).points)

    def skill_points(self):
        return _spent_and_available(self.sheet.block.skill_points)

    def _block(self, label):
        return self.entry(label).contents if label else self.sheet.block


def _spent_and_available(budget):
    return budget.spent.value, budget.available and budget.available.value


def classic(entries, *, stats="Body 5, Mind 5, Soul 5", genre="martial arts", rules="classic"):
    genre_line = f"genre: {genre}" if genre else ""
    return Trial(f"character: Test\nrules: {rules}\npoints: 500\n{genre_line}\n{stats}\n{entries}\n")


def besm2(entries, **settings):
    return classic(entries, rules="besm2", **settings)
