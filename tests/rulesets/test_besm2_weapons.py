"""The Second Edition: what an attack costs and does, and which attacks are legal."""

import pytest
from rulesets.trial import besm2


def weapon(options, level=4, after=""):
    return besm2(f'Weapon Attack {level} "W" ({options})\n{after}')


def mounted(options, after=""):
    return besm2(f'Own a Big Mecha 2 "Rig" {{ Weapon Attack 4 "W" ({options})\n{after}\n}}')


def test_three_attacks_of_one_mecha():
    sheet = besm2("""
        Weapon Attack 1 "Own"
        Own a Big Mecha 1 "Rig" {
          Weapon Attack 3 "Rail" (long range, unreliable)
          Weapon Attack 2 "Fist" (melee, limited shots)
          Weapon Attack 2 "Pod" (auto-fire, area effect, limited shots x2, stoppable)
        }
    """).clean()
    figures = [(sheet.cost(label), sheet.value(label, "damage")) for label in ("Own", "Rail", "Fist", "Pod")]
    assert figures == [(4, 15), (12, 45), (1, 75), (1, 15)]


def test_one_slot_auto_fire():
    assert weapon("autofire").clean().value("W", "damage") == 15
    assert weapon("autofire", after="optional rules: one-slot auto-fire").clean().value("W", "damage") == 45


def test_a_marked_primary_and_a_different_gunner():
    sheet = mounted("different gunner", 'Weapon Attack 4 "Main" (primary, different gunner)').clean()
    assert (sheet.cost("W"), sheet.cost("Main")) == (7, 21)


def test_a_gear_weapon_is_free_and_never_primary():
    sheet = weapon("gear", after='Weapon Attack 1 "Bolt", Personal Gear 1 (a gun)').clean()
    assert (sheet.cost("W"), sheet.value("W", "damage"), sheet.cost("Bolt")) == (0, 20, 4)
    assert "Personal Gear" in weapon("gear").warning()


@pytest.mark.parametrize(
    ("options", "key", "figure"),
    [
        ("accurate x2", "roll", 9),
        ("homing, inaccurate x2", "roll", 3),
        ("stun", "range", "500 m (10 km in space)"),
        ("long range x3", "range", "20 km (400 km in space)"),
        ("short range", "range", "50 m"),
        ("melee", "range", "melee"),
        ("limited shots x2", "shots", 3),
        ("uses energy", "energy_cost", 5),
        ("uses energy x2", "energy_cost", 20),
        ("penetrating armour", "armor_times", 0.5),
        ("penetrating force field x2", "field_times", 0),
        ("low penetration", "armor_times", 2),
        ("spreading x2", "defense_change", -2),
        ("tangle, no damage", "damage", 0),
        ("tangle, no damage", "total_damage", 0),
        ('contagious "Body"', "damage", 15),
        ("soul attack, self-destruct", "damage", 45),
    ],
)
def test_figures(options, key, figure):
    assert weapon(options).clean().value("W", key) == figure


@pytest.mark.parametrize(
    ("options", "figure"),
    [
        ("area effect x2", "20 m"),
        ("tangle, no damage", "40 Health"),
        ("drain soul, soul attack, no damage", "2 Soul"),
        ("flare x2", "-3"),
        ("quake", "4 m"),
    ],
)
def test_side_effects_grow_with_the_damage_figure(options, figure):
    assert figure in weapon(options).clean().entry("W").options[0].does


def test_damage_bonuses():
    sheet = besm2("""
        Massive Damage 2, Super Strength 3, Focused Damage 1 "Club", Natural Weapons 2 (fangs, claws)
        Weapon Attack 2 "Club" (melee, muscle-powered), Weapon Attack 2 "Bolt"
        Own a Big Mecha 1 "Rig" { Super Strength 1, Weapon Attack 2 "Claw" (muscle-powered) }
    """).clean()
    assert sheet.attacks() == {
        "Club": 5 + 45 + 10 + 5 + 30,
        "Bolt": 5 + 30 + 10,
        "Natural Weapons": 5 + 5 + 10 + 30,
        "Unarmed": 5 + 10 + 30,
    }
    assert sheet.damage("Claw") == (15, 5 + 15 + 10 + 10)


def test_defects_lower_damage():
    assert weapon("stun", after="defects: Not So Strong 2").clean().attacks() == {"W": 50, "Unarmed": 3}
    sheet = weapon("stun", after="Combat Mastery 3\ndefects: Diminutive 1").clean()
    assert sheet.attacks() == {"W": 10, "Unarmed": 1}


def test_too_many_abilities_are_only_a_warning():
    sheet = weapon("auto-fire", level=1)
    assert "at least 15" in sheet.warning()
    assert sheet.value("W", "damage") == 0
    weapon("auto-fire, no damage", level=1).clean()


@pytest.mark.parametrize(
    ("options", "after", "word"),
    [
        ("melee, long range", "", "melee"),
        ("accurate x4, self-destruct", "", "3"),
        ("only in", "", "where"),
        ("gear, vampiric", "Personal Gear 1 (a gun)", "gear"),
        ("concealable", "", "hand-held"),
        ("drop shields", "", "Force Field"),
        ("fixed", "", "mecha"),
        ("exposed", "", "mecha"),
        ("different gunner", "", "mecha"),
        ("extra energy", "", "magical"),
        ('linked attribute "Teleport"', "", "does not have"),
        ('linked attribute "Flight"', "Flight 1", "cannot carry"),
        ("primary", 'Weapon Attack 5 "Big"', "above the primary"),
        ("primary", 'Weapon Attack 4 "Twin" (primary)', "already"),
    ],
)
def test_illegal_weapons(options, after, word):
    assert word in weapon(options, after=after).error()


def test_restrictions_that_are_met():
    weapon(
        'concealable, hand-held, drop shields, linked attribute "teleport"', 4, "Force Field 1, Teleport 1"
    ).clean()
    mounted("concealable, fixed, exposed").clean()


def test_restrictions_in_a_mecha():
    assert "hand-held" in mounted("fixed, hand-held").error()
    assert "hand-held" in mounted("exposed, hand-held").warning()
    assert "Exposed Occupants" in mounted("exposed", "defects: Exposed Occupants 1").warning()
