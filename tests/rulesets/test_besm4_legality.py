"""What the Fourth Edition forbids, what it only advises against, and what it allows."""

import pytest
from rulesets.fourth import block, problems

PET = "Body 1, Mind 1, Soul 1"
FIVE_DEFECTS = "defects: Magnet 1, Nightmares 1, Red Tape 1, Unappealing 1, Wanted 1"

ERRORS = [
    ("Flight 0", "level"),
    ("defects: Fragile 0", "rank"),
    ("Teleport 2 (range 2)", "falls to level 0"),
    ('Weapon 1 "W" (tangle 3)', "falls to level -2"),
    ("Teleport 2 (glide)", "no option"),
    ('Weapon 2 "W" (detectable)', "detectable"),
    ("Mind Control 1 (broad, narrow)", "cannot be taken with"),
    ("Armour 1 (emphasised, optimised)", "cannot be taken with"),
    ('Weapon 6 "W" (autofire 2)', "autofire"),
    ('Weapon 6 "W" (vampiric 3)', "vampiric"),
    ("Flight 1 (glide 2)", "glide"),
    ("Combat Technique 1 (brutal, concealment)", "picks for 2"),
    ('Combat Technique 1 (brutal, "two swords")', "picks for 2"),
    ("Special Movement 1 (wall-crawling)", "picks for 2"),
    ("Undetectable 3 (sight, hearing)", "picks for 4"),
    ("Combat Technique 1 (reflection)", "needs deflection"),
    ('Companion 1 "C" { Body 2, Mind 2, Soul 2 }', "2 over"),
    ('Alternate Form 1 "F" { Flight 2 }', "1 over"),
    ('Power Flux 1 "P" { Flight 2 }', "1 over"),
    ("Minions 1 { Body 2, Mind 1, Soul 1 }", "2 over"),
    ('Metamorphosis 1 "M" { size: Small }', "reaches only -5"),
    ('Power Flux 1 "P" { defects: Fragile 1 }', "Fragile cannot"),
    ('Power Flux 1 "P" { Body 1 }', "Body cannot"),
    ("Merge 1 (members 1)", "two members"),
    ("points: 31", "1 over"),
    ("Skills 1\nskills: Stealth 4", "2 over"),
    ('Weapon 6 "W" (aura, range)', "cannot be taken with"),
    ('Weapon 6 "W" (indirect)', "needs range"),
    ('Weapon 6 "W" (stoppable)', "needs range"),
    ('Weapon 6 "W" (selective)', "needs area"),
    ('Weapon 6 "W" (fieldless)', "needs a Force Field"),
    (f'Weapon 6 "W" (fieldless), Companion 1 "C" {{ {PET}, Force Field 1 }}', "needs a Force Field"),
    *[
        (f'Weapon 6 "W" (linked "M", {other}), Weapon 1 "M"', "cannot be taken with")
        for other in ("accurate", "range", "inaccurate")
    ],
    ('Weapon 6 "W" (non-penetrating, insidious)', "cannot be taken with"),
    ('Weapon 6 "W" (non-penetrating, quake)', "cannot be taken with"),
    ('Weapon 6 "W" (unique "odd")', "two things"),
    ("defects: Awkward Size 1", "Awkward Size cannot"),
    ('Alternate Form 1 "F" { defects: Awkward Size 1 }', "only an Item"),
    ("defects: Conditional Ownership 1", "Conditional Ownership cannot"),
    ('defects: Involuntary Change 1 "rain"', "needs a form"),
    ('Tough 1, Alternate Form 1 "F" { Tough 2 (given up) }', "too little Tough"),
    ('Weapon 1 "A", Alternate Form 1 "F" { Weapon 1 "B" (given up) }', "too little Weapon"),
    ("Size (Large), Size (Small)", "only one size"),
    ('size: Small\nAlternate Form 2 "F" { size: Large }', "only one size"),
    ("Tough 1, Tough 2", "twice"),
]

WARNINGS = [
    ("Flight 6 (glide)", "7"),
    ('Heightened Senses 6 "all"', "6"),
    ("defects: Fragile 4", "4"),
    ("defects: Shortcoming 4 (agility)", "4"),
    ("defects: Shortcoming 2 (Bdy)", "changes no figure"),
    ('Weapon 12 "W" (range 7)', "range"),
    ('Weapon 12 "W" (area 10)', "area"),
    ('Weapon 12 "W" (activation 4)', "activation"),
    ('Weapon 12 "W" (quake 5)', "quake"),
    ("Force Field 9 (duration 8)", "no figure"),
    ("Flight 3 (area)", "does not offer area"),
    ('Weapon 3 "W" (targets)', "does not offer targets"),
    *[
        (f'Weapon 9 "W" ({options})', "not normally")
        for options in (
            *("insidious, contact", "insidious, psychic", "insidious, ingest", "quake, aura", "ingest, trap"),
            *("vampiric, area", "vampiric, autofire", "vampiric, spreading", "backblast, area, aura"),
            *("recovery, charges", "recovery, deplete"),
        )
    ],
    ('Weapon 3 "W" (drain)', "does not say"),
    ('Weapon 3 "W" (linked "Nothing")', "no Weapon called Nothing"),
    ('Weapon 3 "W" (alt-munition), Weapon 3 "M"', "main Weapon"),
    ('Weapon 3 "W" (range), Ranged Attack 1 "long guns"', "reaches no attack"),
    ('Weapon 3 "W" (range 3, continuing 1, deplete 1)', "no damage of its own"),
    ('Weapon 1 "W" (range 2)', "no other effect"),
    (f"{FIVE_DEFECTS}, Fragile 1", "6 defects"),
    ("Pocket Dimension 1", "nothing on this sheet"),
    ('Resilient 3 "cold" (complete 2)', "complete 2"),
    ('Companion 6 "C" { Body 10, Mind 10, Soul 10 }', "more than its owner"),
    ('Item "I" (activation) { Tough 2 }', "on Item itself"),
    *[
        (f'Item "I" {{ defects: {name} 1 "x" }}', "does not usually go")
        for name in (
            *("Ism", "Marked", "Obligated", "Red Tape", "Significant Other", "Skeleton in the Closet"),
            "Wanted",
        )
    ],
    *[
        (f'Companion 1 "C" {{ {PET}, defects: {name} 1 "x" }}', "does not usually go")
        for name in ("Hounded", "Obligated", "Red Tape")
    ],
    *[
        (f'Power Flux 2 "P" {{ {entry} }}', "does not usually go")
        for entry in (
            *('Companion 1 "C"', 'Dynamic Powers 1 "D"', 'Item "I"', 'Power Variation 1 "a, b"'),
            *("Skill Group 1 (Street)", "Transfer 1"),
        )
    ],
]

ALLOWED = [
    'Weapon 1 "W" (tangle 2)',
    'Weapon 30 "W", Capacity 12, Connected 10 "C", Change State 8',
    "Force Field 11 (duration 10)",
    'Sixth Sense 4 "magic" (area 3)',
    "Combat Technique 4 (deflection, reflection)",
    'Combat Technique 2 (brutal, "two swords")',
    "Undetectable 3 (sight, smell)",
    "Features 1 (radio, compass), Gear 2 (rope)",
    "defects: Shortcoming 8 (Body)",
    'defects: Shortcoming 1 "balance" (minor)',
    FIVE_DEFECTS,
    f'size: Teeny, itemised\n{FIVE_DEFECTS}, Unique Defect 5 "weak" (6 per rank)',
    "size: Gigantic, itemised\nSuperstrength 8, Armour 8\ndefects: Inept Attack 4 (ranged)",
    'Item "Bag" { Pocket Dimension 1 }',
    "Pocket Dimension 1, Dimension Walk 1",
    'Force Field 1, Item "I" { Weapon 2 "W" (fieldless) }',
    'Item "I" { Weapon 3 "W" (alt-munition), Weapon 4 "M" }',
    'Item "I" { defects: Awkward Size 10, Conditional Ownership 1 }',
    'Item "I" { Alternate Form 1 "F" { defects: Awkward Size 1 } }',
    f'Companion 1 "C" {{ {PET}, defects: Conditional Ownership 1 }}',
    'Companion 2 "C", Minions 1, Alternate Form 1 "F", Item "I", Merge 1, Unknown Power 12',
    'Alternate Identity 1 "Bob"\ndefects: Involuntary Change 1 "rain"',
    'Weapon 2 "A", Alternate Form 1 "F" { Weapon 2 "A" (given up) }',
    'Features 2 "x, y, z", Alternate Form 1 "F" { Features 1 "z" (given up) }',
    "defects: Shortcoming 1 (Major: Agility), Shortcoming 6 (Body Stat)",
    'Metamorphosis 2 "M" { size: Small }',
    "Skill Group 1 (Street), Skill Group 1 (Social), Mind Control 1 (broad), Mind Control 1 (narrow)",
    "Size Change 2 (both ways)",
]


@pytest.mark.parametrize(("lines", "words"), ERRORS)
def test_errors(lines, words):
    found = problems(lines)
    assert found
    assert all(each.startswith("error") and words in each for each in found), found


@pytest.mark.parametrize(("lines", "words"), WARNINGS)
def test_warnings(lines, words):
    [found] = problems(lines)
    assert found.startswith("warning")
    assert words in found


@pytest.mark.parametrize("lines", ALLOWED)
def test_allowed(lines):
    assert problems(lines) == []


@pytest.mark.parametrize("value", [0, 13])
def test_an_unusual_stat_is_a_warning(value):
    assert problems("", stats=f"Body {value}, Mind 4, Soul 4") == [
        f"warning: Body is {value}, but stats usually run from 1 to 12"
    ]


@pytest.mark.parametrize(
    ("points", "name"),
    [
        *[
            (24, "Sub-Human"),
            (25, "Human"),
            (49, "Human"),
            (50, "Adventurer"),
            (75, "Heroic"),
            (99, "Heroic"),
        ],
        *[(100, "Mythical"), (150, "Superhuman"), (200, "Superpowered"), (249, "Superpowered")],
        (250, "Godlike"),
    ],
)
def test_the_budget_sets_the_power_level(points, name):
    assert block(f"points: {points}", stats=PET, head="character: P").remarks == (f"Power level: {name}",)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("points: 50", []),
        ("points: 49", ["Health is 65, but Human characters usually have 30 to 60"]),
        ("points: 75", ["Energy is 45, but Heroic characters usually have 50 to 100"]),
        ("points: 50\nAttack Mastery 4", ["ACV is 9, but Adventurer characters usually have 3 to 8"]),
        ("points: 50\ndefects: Inept Defence 3", ["DCV is 2, but Adventurer characters usually have 3 to 8"]),
        (
            "points: 50\nMassive Damage 4",
            ["the Damage Multiplier is 9, but Adventurer characters usually have 4 to 8"],
        ),
        (
            "points: 50\nFlight 4 (glide)",
            ["Flight works at level 5, but Adventurer characters usually stop at 4"],
        ),
        ("points: 50\nAugmented 3 (Body)", ["Body is 10, but Adventurer characters usually stop at 9"]),
        ('points: 50\nFeatures 6 "x", Unknown Power 8', []),
        ("points: 49\noptional rules: Ignore Benchmarks", []),
    ],
)
def test_benchmarks_advise_player_characters_only(lines, expected):
    assert problems(lines, head="character: P") == [f"warning: {each}" for each in expected]
    assert problems(lines) == []
