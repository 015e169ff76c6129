"""All that a field of names may hold, such as what can be banned, found by a player's own words."""

from collections.abc import Iterator

from besm_dsl.ide.forms import MenuChoice, values_of
from besm_dsl.project.model import BlockModel
from besm_dsl.reference.library import topic_of
from besm_dsl.rules.keys import BOUGHT_KINDS
from besm_dsl.rules.rule import Rule
from besm_dsl.rules.ruleset import Ruleset
from besm_dsl.rules.search import Topic, rank
from besm_dsl.view.phrases import joined


def picks_for(key: str, model: BlockModel, words: str) -> list[MenuChoice]:
    topics = []
    for choice in values_of(key, model):
        if rule := model.environment.rule_in(key, choice.value):
            about = joined((rule.kind * (key == "banned"), rule.text), " · ")
            topics.append(topic_of(rule).about(MenuChoice(rule.title, rule.title, about)))
        else:
            topics.append(Topic(choice, [choice.title]))
    topics += _options(model.environment.ruleset) if key == "banned" else ()
    if words.strip():
        return [each.thing for each in rank(words, topics, is_partial=True)]
    return [each.thing for each in topics]


def _options(ruleset: Ruleset) -> Iterator[Topic[MenuChoice]]:
    """An option that several entries take is banned on all of them at once."""
    owners: dict[str, list[tuple[Rule, Rule]]] = {}
    for rule in (each for kind in BOUGHT_KINDS for each in ruleset.all(kind)):
        for option in rule.options.values():
            owners.setdefault(option.key, []).append((rule, option))
    for name, found in sorted(owners.items()):
        # By itself, a name that is also an entry's would ban that entry.
        is_bare = len(found) > 1 and not ruleset.first(BOUGHT_KINDS, name)
        for rule, option in found[:1] if is_bare else found:
            value = option.name if is_bare else f"{rule.title} ({option.name})"
            about = joined(("option" + ", wherever it is taken" * is_bare, option.text), " · ")
            yield topic_of(option).about(MenuChoice(value, value, about), 5)
