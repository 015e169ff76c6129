"""The classic rules: pools, what they hold, and attacks."""

import pytest
from rulesets.trial import classic


def power(entries, after=""):
    return classic(f'Energy Power 6 "Ki" {{\n{entries}\n}}\n{after}')


def mecha(entries, after=""):
    return classic(f'Own a Big Mecha 6 "Rig" {{\n{entries}\n}}\n{after}')


@pytest.mark.parametrize(
    ("name", "pool"), [("Energy Power", 30), ("Item of Power", 15), ("Own a Big Mecha", 60)]
)
def test_pool_sizes(name, pool):
    assert classic(f'{name} 3 "P" {{ Flight 1 }}').clean().points("P") == (3, pool)


def test_an_overspent_pool_is_an_error():
    assert "12" in classic('Energy Power 1 "Ki" { Flight 4 }').error()


@pytest.mark.parametrize(("level", "extra"), list(enumerate([2, 5, 7, 10, 12, 15], 1)))
def test_boosts_go_to_the_pool_that_they_name(level, extra):
    sheet = classic(f"""
        Energy Power 1 "Ki" {{ Flight 1 }}, Energy Power 1 "Demon" {{ Flight 1 }}
        Heightened Energy Power {level} "Demon"
        Own a Big Mecha 1 "Rig" {{ Flight 1 }}, More Powerful Mecha {level}
    """).clean()
    assert [sheet.points(label)[1] for label in ("Ki", "Demon", "Rig")] == [10, 10 + extra, 20 + 5 * level]
    assert sheet.points()[0] == 15 + 12 + 2 * level


@pytest.mark.parametrize(
    ("entries", "needed"),
    [
        ("Heightened Energy Power 1", "Energy Power"),
        ('Energy Power 1 "Ki", Heightened Energy Power 1 "Jurai"', "Jurai"),
        ('Energy Power 1 "Ki", Energy Power 1 "Demon", Heightened Energy Power 1', "Ki"),
        ("More Powerful Mecha 1", "Own a Big Mecha"),
    ],
)
def test_a_boost_needs_its_pool(entries, needed):
    assert needed in classic(entries).error()


def test_ki_power_is_shown_how_to_be_written():
    assert 'Energy Power 2 "Ki"' in classic("Ki Power 2").error()


@pytest.mark.parametrize(
    ("pool", "entry", "cost"),
    [
        (mecha, "Armor 2", 8),
        (mecha, "Armour 2 (hidden)", 8),
        (mecha, "ai 2", 4),
        (mecha, "Dimensional Portal 2", 4),
        (mecha, "Dimensional Portal 2 (mobile location)", 6),
        (mecha, "Dimensional Portal 2 (mobile)", 8),
        (mecha, "Extra Capacity 6", 6),
        (mecha, "Extra Endurance 2", 2),
        (mecha, "Flight 2", 6),
        (mecha, "Force Field 2 (extendable)", 8),
        (mecha, "Summonable 2", 8),
        (power, "Astral Projection 2", 4),
        (power, "Battle Costume 2", 2),
        (power, "Duplicate 2", 4),
        (power, "Duplicate 2 (twin)", 14),
        (power, "Flight 2 (hover)", 8),
        (power, "Force Field 2 (offensive, static, internal)", 6),
        (power, "Illusory Disguise 2", 2),
    ],
)
def test_pool_prices(pool, entry, cost):
    assert pool(entry).clean().points("Rig" if pool is mecha else "Ki")[0] == cost


@pytest.mark.parametrize(
    ("pool", "name", "options", "figures"),
    [
        (
            power,
            "Astral Projection",
            "",
            ["10 Energy a round", "a round", "2 rounds", "a minute", "30", "hour"],
        ),
        (power, "Duplicate", "", ["10 Energy", "6 E", "3 E", "1 Energy a round", "30 seconds", "minute"]),
        (power, "Duplicate", "(twin)", ["20 E", "12 E", "6 E", "2 Energy a round", "2 Energy every", "2 E"]),
        (power, "Illusory Disguise", "", ["2 Energy", "5 Energy"]),
        (power, "Battle Costume", "", ["Stops 2", "Stops 4"]),
        (power, "Flight", "", ["75", "200", "600", "1,200", "2,500", "5,000"]),
        (mecha, "Dimensional Portal", "", ["suitcase", "closet", "room", "house", "block", "town"]),
        (mecha, "Extra Capacity", "", ["1 more", "5 more", "10 more", "50 more", "500 more", "5,000 more"]),
        (mecha, "Extra Endurance", "", ["a day", "days", "weeks", "months", "years", "indefinitely"]),
    ],
)
def test_each_level_prints_its_figure(pool, name, options, figures):
    for level, figure in enumerate(figures, 1):
        assert figure in pool(f"{name} {level} {options}").clean().entry(name).does
    assert name in pool(f"{name} {len(figures) + 1}").error()


@pytest.mark.parametrize(
    ("entries", "belongs"),
    [
        ("Flight 1", "Energy Power"),
        ("Armor 1", "Own a Big Mecha"),
        ('Weapon Attack 1 "Bolt"', "Energy Power"),
        ("Energy Power 1 { Armor 1 }", "Own a Big Mecha"),
        ("Own a Big Mecha 1 { Duplicate 1 }", "Energy Power"),
        ("Item of Power 1 { Combat Mastery 1 }", "out of these braces"),
        ("defects: Noisy 1", "Own a Big Mecha"),
        ("Energy Power 1 { defects: Cursed 1 (hiccups) }", "Cursed"),
        ('Energy Power 1 { Weapon Attack 1 "Gun" (gear) }', "Personal Gear"),
        ('Weapon Attack 1 "Gun" (gear)', "Personal Gear"),
        ('Personal Gear 1 { Weapon Attack 1 "Gun" }', "the option gear"),
    ],
)
def test_a_misplaced_entry_is_told_where_it_belongs(entries, belongs):
    assert belongs in classic(entries).error()


@pytest.mark.parametrize("name", ["Item of Power", "Own a Big Mecha"])
def test_defects_add_only_to_their_own_pool(name):
    sheet = classic(f'{name} 1 "P" {{ Flight 2\ndefects: Cursed 2 (hiccups) }}').clean()
    assert sheet.points("P")[0] == 4
    assert sheet.points()[0] == 15 + sheet.cost("P")


def test_armor_counts_for_a_mecha_but_a_costume_and_a_field_are_apart():
    assert mecha("Armor 3, Force Field 1").clean().derived("Rig")["armor"] == 30
    assert mecha("Armor 3 (hidden)").clean().derived("Rig")["armor"] == 12
    sheet = power("Battle Costume 2, Force Field 1").clean()
    assert (sheet.derived()["armor"], sheet.value("Battle Costume", "stops")) == (0, 4)


@pytest.mark.parametrize(
    ("options", "stops"),
    [
        ("self only", 45),
        ("blocks incorporeal, blocks teleport", 15),
        ("offensive", 30),
        ("internal, shield only, static, both directions", 105),
        ("uses energy x3", 90),
    ],
)
def test_force_field(options, stops):
    sheet = power(f"Force Field 3 ({options})").clean()
    assert sheet.value("Force Field", "stops") == sheet.value("Force Field", "field_loss") == stops
    assert sheet.cost("Force Field") == 9


def test_force_field_limits():
    assert "level 2" in power("Force Field 1 (offensive)").error()
    assert "3" in power("Force Field 1 (uses energy x4)").error()
    assert "10 Energy" in power("Force Field 1 (uses energy x2)").entry("Force Field").options[0].does


@pytest.mark.parametrize(
    ("level", "stats", "energy", "acv"),
    [
        (3, "Body 6, Mind 4", 20, 3),
        (4, "Body 6, Mind 6", 30, 4),
        (5, "Body 7, Mind 7", 35, 4),
        (6, "Body 6, Mind 7, Soul 5", 60, 6),
    ],
)
def test_an_ai_has_stats_for_free(level, stats, energy, acv):
    sheet = mecha(f'A.I. {level}, {stats}, Weapon Attack 1 "Gun"').clean()
    derived = sheet.derived("Rig")
    assert (derived["health"], derived["energy"], derived["acv"], derived["dcv"]) == (
        40,
        energy,
        acv,
        acv - 2,
    )
    assert sheet.points("Rig")[0] == level * 2 + 4
    assert sheet.damage("Gun") == (15, 15 + acv)


def test_the_limits_of_an_ai():
    assert "A.I. 3" in mecha("A.I. 2, Body 4, Mind 4").error()
    assert "11 points" in mecha("A.I. 3, Body 6, Mind 5").error()
    assert "Soul" in mecha("A.I. 5, Body 4, Mind 4, Soul 4").error()
    assert "Body and Mind" in mecha("A.I. 3").warning()
    assert "Body and Mind" in mecha("A.I. 3, Body 5").warning()


def test_a_mecha_without_stats_fights_with_its_pilots():
    sheet = mecha('A.I. 2, Weapon Attack 2 "Gun"', "Combat Mastery 2").clean()
    assert (sheet.value("Gun", "roll"), sheet.damage("Gun")) == (7, (30, 37))


def test_alternate_attacks_are_cheaper_within_each_pool():
    sheet = power(
        'Weapon Attack 2 "A", Weapon Attack 3 "B", Weapon Attack 3 "C"',
        'Item of Power 2 { Weapon Attack 2 "D" }',
    ).clean()
    assert [sheet.cost(label) for label in "ABCD"] == [1, 12, 2, 8]


def test_an_energy_power_is_magical_and_an_item_is_not():
    assert power('Weapon Attack 2 "A" (extra energy)').clean().value("A", "energy_cost") == 16
    assert "extra energy" in power('Weapon Attack 2 "A" (uses energy)').error()
    item = 'Item of Power 2 {{ Weapon Attack 2 "A" ({}) }}'
    assert classic(item.format("uses energy")).clean().value("A", "energy_cost") == 5
    assert "uses energy" in classic(item.format("extra energy")).error()


def test_a_gear_weapon_is_one_major_item():
    sheet = classic('Personal Gear 1 { Weapon Attack 2 "Katana" (gear, melee) }').clean()
    assert (sheet.cost("Katana"), sheet.damage("Katana")) == (0, (20, 25))
    assert "2 major" in classic('Personal Gear 1 { Weapon Attack 1 "Gun" (gear), Major Item "car" }').error()


def test_focused_damage():
    sheet = power(
        'Weapon Attack 2 "Bolt", Weapon Attack 1 "Net" (tangle, no damage), Weapon Attack 1 "Jab"',
        'Focused Damage 2 "bolt", Focused Damage 1 "Net", Focused Damage 3 "Headbutt"',
    ).clean()
    assert sheet.attacks() == {"Bolt": 55, "Net": 0, "Jab": 20, "Headbutt": 35, "Unarmed": 5}
    assert "label" in classic("Focused Damage 1").error()
