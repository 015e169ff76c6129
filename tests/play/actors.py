from support import analysis_of

from besm_dsl.play.checks import RollRequest, attempt_for, find_roll
from besm_dsl.play.choosing import choose_actors
from besm_dsl.play.duel import Matchup
from besm_dsl.play.situations import Switches
from besm_dsl.play.troops import troops_of
from besm_dsl.semantics.encounter import Participant, Role

PLAIN = "Body 6, Mind 6, Soul 6\n"
SHEETS = {}  # by the id() of each actor


def _loaded(text, sheet):
    analysis = analysis_of(text)
    errors = [each.message for each in analysis.diagnostics if each.is_error]
    assert not errors, errors
    ruleset = analysis.environment_at(analysis.sheets[0].span.start).ruleset
    SHEETS.update((id(each), sheet) for sheet in analysis.sheets for each in sheet.actors)
    return choose_actors(analysis.sheets, sheet, "--sheet"), ruleset


def actor_of(text, sheet=None):
    return _loaded(text, sheet)[0][0]


def npc(text, rules="classic", sheet=None):
    return actor_of(f"npc: X\nrules: {rules}\n{text}", sheet)


def duel(a, b, attacks=(), cases=()):
    """Set two lists of actors against each other, each as itself."""
    members = [
        Participant(Role(SHEETS[id(each)], each), side, each.copies, each)
        for side, actors in enumerate((a, b))
        for each in actors
    ]
    return Matchup(troops_of(members), (attacks, ()), Switches(cases)).duel()


def roll_of(text, name, sheet=None):
    """Give the actor that makes a roll, and the roll."""
    actors, ruleset = _loaded(text, sheet)
    return find_roll(actors, name, ruleset)


def attempt_of(text, name, sheet=None, **request):
    return attempt_for(*roll_of(text, name, sheet), RollRequest(**request))
