"""A duel, in words and as JSON data."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from besm_dsl.base import limits
from besm_dsl.base.names import listed
from besm_dsl.base.numbers import Number, counted, show_number
from besm_dsl.play.dice import show_chance
from besm_dsl.play.duel import Duel, Entrant
from besm_dsl.play.exchange import Exchange
from besm_dsl.play.fighter import Fighter
from besm_dsl.render.reports import JSON_FORMAT, Painter
from besm_dsl.rules import vocabulary
from besm_dsl.view.sizing import sizing_of

_SIDES = "AB"
_CLOSING = (
    "Tactics: everyone starts fresh and within reach, and fights until they fall. Each action is an",
    "attack on the foe that can be felled soonest, with the best attack that has Energy and shots left.",
    "Always left out: distance, cover, surprise, healing others and the damage of a critical hit.",
)
_MOST_RUNS_SHOWN = 4


def encounter_lines(name: str, duel: Duel, paint: Painter) -> Iterator[str]:
    """Lead with what a GM asks."""
    sizing = sizing_of([each.troop for each in duel.entrants], duel.odds)
    yield paint("strong", f"{name}: {sizing.difficulty}")
    yield from (*sizing.lines, "", *duel_lines(duel, paint))


def duel_lines(duel: Duel, paint: Painter) -> Iterator[str]:
    odds, names = duel.odds, _names(duel)
    rows = [
        (each.side, copy, falls)
        for each, name in zip(duel.entrants, names, strict=True)
        for copy, falls in _copies(each, name)
    ]
    for side, wins in enumerate(odds.wins):
        own = [name for on, name, _ in rows if on == side]
        yield paint("strong", f"{own[0] if len(own) == 1 else f'Side {_SIDES[side]}'} wins {wins:.1%}")
    if (undecided := _undecided(duel)) >= 0.0005:
        yield f"Neither wins {undecided:.1%}: neither can finish the other within {limits.ROUNDS} rounds."
    if odds.rounds is not None:
        yield f"The fight lasts {odds.rounds:,.1f} rounds on average."
    margin = ceil(odds.margin * 1000) / 10
    yield f"From {odds.fights:,} fights with seed {duel.seed}, give or take {margin:.1f} in 100."
    if len(rows) > 2:
        width = max(len(name) for _, name, _ in rows)
        yield from ("", paint("strong", f"Side  {'Fighter':{width}}   Falls"))
        yield from (f"{_SIDES[side]:6}{name:{width}}  {falls:6.1%}" for side, name, falls in rows)
    for each, name in zip(duel.entrants, names, strict=True):
        yield from ("", paint("strong", name if len(each.falls) == 1 else f"{name} ×{len(each.falls)}"))
        yield from _entrant_lines(each, has_choice=sum(side != each.side for side, _, _ in rows) > 1)
    yield from ("", *_CLOSING)


def duel_data(duel: Duel) -> dict[str, object]:
    odds = duel.odds
    return {
        "format": JSON_FORMAT,
        "difficulty": sizing_of([each.troop for each in duel.entrants], odds).difficulty.lower(),
        "wins": [round(wins, 4) for wins in odds.wins],
        "undecided": round(_undecided(duel), 4),
        "rounds": None if odds.rounds is None else round(odds.rounds, 2),
        "fights": odds.fights,
        "margin": round(odds.margin, 4),
        "seed": duel.seed,
        "fighters": [
            _fighter_data(each, name, falls)
            for each in duel.entrants
            for name, falls in _copies(each, each.troop.actor.name)
        ],
    }


def _fighter_data(entrant: Entrant, name: str, falls: float) -> dict[str, object]:
    exchange = entrant.moves[0].exchange if entrant.moves else None
    return {
        "name": name,
        "body": entrant.troop.body.name,
        "side": _SIDES[entrant.side].lower(),
        "from_round": entrant.troop.from_round,
        "falls": round(falls, 4),
        "actions": entrant.fighter.actor.actions,
        "foe": entrant.foe.actor.name,
        "attack": exchange.attack.name if exchange else None,
        "goes_first": float(entrant.goes_first),
        "hit_chance": float(exchange.chance) if exchange else 0.0,
        "hits_needed": (exchange.hits_needed or None) if exchange else None,
        "assumed": entrant.assumed,
        "left_out": entrant.left_out,
    }


def _undecided(duel: Duel) -> float:
    return max(0.0, 1 - sum(duel.odds.wins))


def _names(duel: Duel) -> list[str]:
    """A name that is on both sides gets its side's letter."""
    sides = Counter(name for name, _ in {(each.troop.title, each.side) for each in duel.entrants})
    names = ((each.troop.title, _SIDES[each.side]) for each in duel.entrants)
    return [f"{name} ({side})" if sides[name] > 1 else name for name, side in names]


def _copies(entrant: Entrant, name: str) -> list[tuple[str, float]]:
    return [(f"{name}{mark}", falls) for mark, falls in zip(entrant.troop.marks, entrant.falls, strict=True)]


def _entrant_lines(entrant: Entrant, *, has_choice: bool) -> Iterator[str]:
    fighter, foe = entrant.fighter, entrant.foe.actor.name
    if entrant.troop.from_round > 1:
        yield f"  Arrives    in round {entrant.troop.from_round}"
    yield f"  Stands on  {', '.join(_guard(entrant))}"
    if each_round := list(_each_round(fighter)):
        yield f"  Each round {', '.join(each_round)}"
    if has_choice:
        yield f"  Goes for   {foe}"
    yield f"  Is first   in {show_chance(entrant.goes_first)} of rounds"
    if not entrant.moves:
        yield "  Attacks    with nothing"
    for place, move in enumerate(entrant.moves):
        yield from _attack_lines(move.exchange, "Then" if place else "Attacks")
    others: dict[str, dict[str, None]] = {}
    for exchange in (move.exchange for move in entrant.later):
        if exchange.attack is not entrant.moves[0].exchange.attack:
            others.setdefault(exchange.attack.name, {})[exchange.defender.actor.name] = None
    yield from (f"  Later      with {attack} on {listed(foes, 'and')}" for attack, foes in others.items())
    yield from (f"  Assumed    {text}" for text in entrant.assumed)
    yield from (f"  Left out   {text}" for text in entrant.left_out)


def _guard(entrant: Entrant) -> Iterator[str]:
    fighter = entrant.fighter
    spends = any(move.exchange.number(vocabulary.ENERGY_COST) for move in entrant.moves)
    figures: dict[str, Number | None] = {
        "Health": fighter.health,
        "Energy": fighter.energy if spends or fighter.upkeep else None,
        "DCV": fighter.dcv,
        "Shock": fighter.shock,
        "armor": fighter.armor or None,
        "force field": fighter.field or None,
    }
    return (f"{name} {show_number(figure)}" for name, figure in figures.items() if figure is not None)


def _each_round(fighter: Fighter) -> Iterator[str]:
    if fighter.actor.actions > 1:
        yield counted(fighter.actor.actions, "attack")
    if fighter.free_defences > 1:
        yield f"{show_number(fighter.free_defences)} defences without penalty"
    for regained, name in ((fighter.health_regained, "Health"), (fighter.energy_regained, "Energy")):
        if regained:
            yield f"regains {show_number(regained)} {name}"
    if upkeep := fighter.upkeep:
        yield f"pays {show_number(upkeep)} Energy for its force field"


def _attack_lines(exchange: Exchange, heading: str) -> Iterator[str]:
    parts = [
        f"damage {show_number(exchange.attempt.damage)}",
        f"landing {show_chance(exchange.chance)} of the time",
    ]
    if cost := exchange.number(vocabulary.ENERGY_COST):
        parts.append(f"for {show_number(cost)} Energy")
    if shots := exchange.number(vocabulary.SHOTS):
        parts.append(counted(shots, "shot"))
    if extra := exchange.number(vocabulary.EXTRA_TARGETS):
        parts.append(f"up to {show_number(extra + 1)} foes at once")
    if preparation := exchange.number(vocabulary.PREPARATION):
        parts.append(f"after {counted(preparation, 'action')} to ready it")
    yield f"  {heading:11}with {exchange.attack.name}: {', '.join(parts)}"
    if not exchange.streaks:
        yield f"  In vain    as {'no hit gets through' if exchange.chance else 'it never lands'}"
        return
    takes = list(
        dict.fromkeys(f"{show_number(run.damage)}{' (Shock)' * run.shocks}" for run in exchange.streaks)
    )
    if len(takes) > _MOST_RUNS_SHOWN:
        takes = [takes[0], f"up to {takes[-1]}"]
    yield f"  Needs      {counted(exchange.hits_needed, 'hit')}, taking {', then '.join(takes)}"
