"""Tries every built-in rule ahead of time, so that a player's phone need not."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from itertools import product
from pathlib import Path

from besm_dsl import rulesets
from besm_dsl.base import resources
from besm_dsl.browser.resources import ArchiveResources
from besm_dsl.host import services
from besm_dsl.ide.cards import KeptCard
from besm_dsl.project.built_in import built_in
from besm_dsl.rules.keys import ENTRY_KINDS

# What a card depends on, by how its path starts. A trial runs no check, and reads nothing of the library.
INPUTS = (
    *(f"besm_dsl/{part}/" for part in ("base", "grammar", "syntax", "rules", "semantics", "rulesets")),
    *(
        f"besm_dsl/{part}.py"
        for part in ("view/phrases", "reference/cards", "reference/options", "ide/cards")
    ),
)
NOT_INPUTS = ("besm_dsl/semantics/check/", "besm_dsl/rulesets/library/")
SHARES = 4


def cache_files(archive: Path) -> dict[str, bytes]:
    """Give the files of the cache that hold the cards, for an archive of besmc's sources."""
    caches: dict[str, dict[str, bytes]] = {}
    with ProcessPoolExecutor(SHARES) as pool:
        for share in pool.map(_tried, product([archive], rulesets.names(), range(SHARES))):
            for path, cards in share.items():
                caches.setdefault(path, {}).update(cards)
    return {
        path: _pickled({name: _pickled(pickle.loads(card)) for name, card in cards.items()})
        for path, cards in caches.items()
    }


def _tried(task: tuple[Path, str, int]) -> dict[str, dict[str, bytes]]:
    archive, edition, share = task
    services.install()
    ruleset = built_in(edition)
    resources.provide(provider := ArchiveResources(Path()))
    provider.add(str(archive))
    for rule in [rule for kind in ENTRY_KINDS for rule in ruleset.all(kind)][share::SHARES]:
        places = (place for place in ruleset.all("place") if ruleset.may_hold(place, rule))
        for placed in (rule, *(ruleset.in_place(rule, place) for place in places if place.gives)):
            card = KeptCard(placed, ruleset)
            _ = card.by_level, card.assumes, card.every_option
    return {path: cards for path, cards in provider.caches.items() if path.endswith("-cards")}


def _pickled(value: object) -> bytes:
    """Without a memo, equal values give equal bytes, whichever process made them."""
    pickler = pickle.Pickler(file := BytesIO(), 5)
    pickler.fast = True
    pickler.dump(value)
    return file.getvalue()
