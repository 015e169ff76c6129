"""A duel's sampled odds, against an exact solver that shares no code with it."""

from fractions import Fraction

import pytest
from play.actors import PLAIN, duel, npc
from play.oracle import Figures, Weapon, solve

SMALL = "Body 4, Mind 4, Soul 4\n"
SKILLED = "genre: martial arts\nskill points: 99\n"
LASH = Weapon(5, 25, uses=2, defence_edge=-2, targets=2)  # each takes 20 Energy of 50

# The rules, then each side's sheets with their figures.
CASES = {
    "Shock, a field that falls, and Energy that runs out": (
        "classic",
        # The Palm costs 4 Energy of 30.
        [(
            'Body 9, Mind 2, Soul 4, Speed 3\nEnergy Power 1 "Ki" { Force Field 1, Weapon Attack 1 "Palm" }',
            Figures(65, 3, 6, (Weapon(5, 20, uses=7), Weapon(5, 5)), shock=13, fields=(15,)),
        )],
        [(PLAIN + 'Focused Damage 1 "Haymaker"', Figures(60, 4, 6, (Weapon(6, 16),), shock=12))],
    ),
    "armor, penetration, shots and combat skills": (
        "besm2",
        [(
            SKILLED + PLAIN + "Light Armour 2\n"
            'Weapon Attack 2 "Drill" (penetrating armour, spreading, limited shots)\n'
            "skills: Gun Combat 2, Melee Defense 2, Unarmed Defense 1, Ranged Defense 3",
            Figures(60, 4 + 2, 6, (Weapon(6 + 2, 21, uses=6), Weapon(6, 0)), shock=12, armor=5),
        )],
        [(
            SKILLED + 'Body 5, Mind 5, Soul 5, Heavy Armour 2, Weapon Attack 1 "Axe" (melee, accurate x2)\n'
            "skills: Ranged Defense 1, Melee Defense 3",
            Figures(50, 3 + 1 - 1, 5, (Weapon(5 + 4, 20),), shock=10, armor=10),
        )],
    ),
    "extra attacks and defences, against two": (
        "besm2",
        [(
            'Body 7, Mind 7, Soul 7, Extra Attacks 1, Regeneration 6, Weapon Attack 1 "Claw"',
            Figures(70, 5, 7, (Weapon(7, 22),), shock=14, actions=2, regains=3),
        )],
        [(
            SMALL + 'Combat Mastery 4, Weapon Attack 2 "Gun"',
            Figures(40, 6, 8, (Weapon(8, 38),), shock=8),
        )] * 2,
    ),
    "edges, things in Items and a field that wears down": (
        "besm4",
        [(
            PLAIN + 'Item "Sword" { Weapon 6 "Cut" (accurate) }\nItem "Mail" { Armour 2 }',
            Figures(60, 6, 6, (Weapon(6, 31, edge=1),), armor=10),
        )],
        [(
            'Body 7, Mind 7, Soul 7, Force Field 3, Weapon 4 "Bolt"\nCombat Technique 1 (lightning reflexes)',
            Figures(70, 7, 7, (Weapon(7, 27),), fields=(30, 20, 10), initiative_edge=1),
        )],
    ),
    "a punch that fares badly only against armor": (
        "besm4",
        [(
            "Body 12, Mind 12, Soul 12, Armour 1, Superstrength 1",
            Figures(120, 12, 12, (Weapon(12, 17),), armor=15),
        )],
        [("Body 11, Mind 11, Soul 11, Superstrength 5", Figures(110, 11, 11, (Weapon(11, 36),)))],
    ),
    "a boss with actions, regeneration and a spreading attack, against autofire": (
        "besm4",
        [
            (SMALL + 'Weapon 11 "Gun" (autofire)', Figures(40, 4, 4, (Weapon(4, 44, is_burst=True),))),
            (PLAIN + 'Weapon 7 "Axe"', Figures(60, 6, 6, (Weapon(6, 41),))),
        ],
        [(
            'Body 5, Mind 5, Soul 5, Tough 4, Extra Actions 1, Regeneration 2 "health"\n'
            'Weapon 3 "Lash" (spreading, deplete 2), Weapon 2 "Claw"',
            Figures(90, 5, 5, (LASH, Weapon(5, 15)), actions=2, regains=10),
        )],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_against_the_exact_odds(case):
    rules, *sides = CASES[case]
    wins, rounds, falls = solve(rules, *([figures for _, figures in side] for side in sides))
    odds = duel(*([npc(text, rules) for text, _ in side] for side in sides)).odds
    assert 0.05 < wins < 0.95
    assert odds.margin <= 0.01
    # A margin is passed 1 time in 20, and half as much again 1 time in 300.
    assert [*odds.wins, *odds.falls] == pytest.approx([wins, 1 - wins, *falls], abs=1.5 * odds.margin)
    assert odds.rounds == pytest.approx(rounds, rel=0.025)


def test_the_solver_against_a_fight_of_one_hit():
    a, b = Fraction(15, 36) * Fraction(26, 36), Fraction(21, 36) * Fraction(30, 36)
    # One point behind on one die: 10 throws lead, 5 tie and 21 trail.
    first, ends = Fraction(10, 31), a + b - a * b
    wins, rounds, _ = solve(
        "classic", [Figures(1, 4, 6, (Weapon(6, 1),))], [Figures(1, 5, 7, (Weapon(7, 1),))]
    )
    assert wins == pytest.approx(float(a * (first + (1 - first) * (1 - b)) / ends), abs=1e-4)
    assert rounds == pytest.approx(float(1 / ends), abs=1e-4)
