"""Times the site in Chromium, by the page's own clock: `.venv/bin/python bench/browser.py`."""

import re
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import chromium
import generate
from hosting import gzipped, hosted
from playwright.sync_api import Browser, Page

HERO = Path(__file__).parent.parent / "sheets/hero.besm"
VISITS = 5
EDITS = 20
EVENTS = 1000
MEGABITS = 20
ARMED = 'character: Aya\n{}Body 4, Mind 4, Soul 4\nWeapon 3 "Sword"\n'
HOUSE = """campaign: Harbor
rules: besm4
points: 60
define attribute Luck { cost: 2 }
define derived Nerve = (mind + soul) * 2
change derived Health = (body + soul) * 6
change attribute Flight { cost: 2 }
"""
WEAPONS = {
    "A weapon's options, first opening": {"aya.besm": ARMED.format("rules: besm4\npoints: 60\n")},
    "The same, under house rules": {"aya.besm": ARMED.format(""), "campaign.besm": HOUSE},
}
# Notes when each thing first shows, and how long after the last key or click something changes.
PROBE = """
window.shown = {};
for (const type of ["keydown", "click"]) addEventListener(type, (e) => (window.acted = e.timeStamp), true);
new MutationObserver((records) => {
  for (const name of [".splash", ".verdict", ".pages canvas", "dialog .ticks"])
    if (document.querySelector(name)) shown[name] ??= performance.now();
  if (records.some((each) => each.oldValue === "false")) shown.estimate = performance.now();
}).observe(document, {
  childList: true, subtree: true, attributeFilter: ["data-current"], attributeOldValue: true,
});
window.watch = (selector) => {
  const box = document.querySelector(selector);
  // A picture has no text, so any change of one counts.
  const old = box.querySelector("canvas") ? null : box.textContent;
  window.changed = new Promise((resolve) =>
    new MutationObserver((_, observer) => {
      if (box.textContent === old) return;
      observer.disconnect();
      resolve(performance.now() - acted);
    }).observe(box, { childList: true, characterData: true, subtree: true }));
};
"""


def shown(page: Page, selector: str) -> float:
    page.wait_for_selector(selector, state="attached")
    return page.evaluate("name => shown[name]", selector)


def after(page: Page, selector: str, action: Callable[[], object]) -> float:
    page.wait_for_timeout(600)
    page.evaluate("selector => watch(selector)", selector)
    action()
    return page.evaluate("changed")


def until(page: Page, selector: str, action: Callable[[], object]) -> float:
    page.wait_for_timeout(600)
    action()
    wait = "name => document.querySelector(name) && performance.now() - acted"
    return page.wait_for_function(wait, arg=selector).json_value()


def report(name: str, times: list[float]) -> None:
    print(f"{name:44} median {statistics.median(times):5.0f} ms, slowest {max(times):5.0f} ms")


def measure(page: Page, url: str) -> None:
    page.add_init_script(PROBE)
    page.goto(url)
    report("First visit, to the start screen", [shown(page, ".splash")])
    page.get_by_role("button", name=re.compile("^Kaede")).click()
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    visits = []
    for _ in range(VISITS):
        page.wait_for_selector(".pages canvas")
        page.reload()
        visits.append((shown(page, ".verdict"), shown(page, ".pages canvas")))
    report("Repeat visit, to a checked sheet", [each[0] for each in visits])
    report("Repeat visit, to its preview", [each[1] for each in visits])

    steps = [page.get_by_role("button", name=name).click for name in ("Raise Body", "Lower Body")]
    report("A click, to the new preview", [after(page, ".pages", steps[n % 2]) for n in range(EDITS)])

    page.get_by_role("button", name="Write").click()
    page.get_by_role("textbox", name="Text of the file").click()
    page.keyboard.press("Control+End")
    keys = [lambda: page.keyboard.press("7"), lambda: page.keyboard.press("Backspace")]
    report("A keystroke, to its diagnostics", [after(page, ".verdict", keys[n % 2]) for n in range(EDITS)])


def measure_weapons(page: Page, url: str) -> None:
    for name, texts in WEAPONS.items():
        page.goto(url)
        files = [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in texts.items()]
        page.get_by_label("Open files").set_input_files(files)
        times, lists = [], []
        for _ in range(VISITS):
            page.wait_for_selector(".pages canvas")
            page.reload()
            page.wait_for_selector(".pages canvas")
            page.wait_for_timeout(600)
            page.get_by_role("button", name=re.compile("^Edit Weapon")).click()
            times.append(shown(page, "dialog .ticks") - page.evaluate("acted"))
            group = page.locator("dialog summary", has_text="Enhancements")
            lists.append(until(page, "dialog .effect:not(:empty)", group.first.click))
        report(name, times)
        report("  and a group of them, to the first effect", lists)


def measure_campaign(page: Page, url: str) -> None:
    """Time a GM's taps in the example campaign, and then in one of many players and awards."""
    players = {
        f"p{n}.besm": HERO.read_text("utf-8").replace("Kaede", f"Kaede {chr(65 + n)}") for n in range(12)
    }
    awards = "".join(f"earned: 1 CP -- night {n}\n" for n in range(100))
    large = {"campaign.besm": f"campaign: Long\npoints: 45\ngenre: martial arts\n{awards}", **players}
    for size, texts in (("3 players", {}), ("12 players, 100 awards", large)):
        page.goto(url)
        files = [{"name": n, "mimeType": "text/plain", "buffer": t.encode()} for n, t in texts.items()]
        if files:
            page.get_by_label("Open files").set_input_files(files)
        else:
            page.get_by_role("button", name=re.compile("^Neo-Tokyo")).click()
        steps: dict[str, list[float]] = {"An invitation": [], "The list of bans": [], "An award": []}
        for _ in range(VISITS):
            page.wait_for_selector(".party")
            for step, button, selector, end in (
                ("An invitation", "Invite players", "dialog input", "Close"),
                ("The list of bans", "Choose: Banned", "dialog .picks label", "Done"),
            ):
                steps[step].append(until(page, selector, page.get_by_role("button", name=button).click))
                page.get_by_role("button", name=end, exact=True).click()
            page.get_by_role("button", name="Award points").click()
            page.get_by_role("dialog").get_by_label("Points", exact=True).fill("1")
            submit = page.get_by_role("dialog").locator(".primary").click
            steps["An award"].append(after(page, ".party", submit))
        for step, times in steps.items():
            report(f"{step}, {size}", times)


def measure_fight(page: Page, url: str) -> None:
    """Time the sizing of six against eight, and then taps in a long fight of 40."""
    random = Random(0)
    party = {f"p{n}.besm": generate.fighter("besm4", random, n) for n in range(6)}
    names = ", ".join(
        f'"{name}"' for name in re.findall(r"(?m)^(?:character|npc): (.*)", "".join(party.values()))
    )
    text = f"encounter: Fight\nallies: {names}\nfoes: Goblin 6, Ogre 2\n{''.join(party.values())}"
    page.goto(url)
    page.get_by_label("Open files").set_input_files(
        {"name": "e.besm", "mimeType": "", "buffer": text.encode()}
    )
    page.wait_for_selector(".difficulty[aria-busy=false]")
    more, firsts, rows = page.get_by_role("button", name="Raise Goblin").click, [], []
    for _ in range(VISITS):
        rows.append(after(page, ".panel + .panel .rows", more))
        firsts.append(
            page.wait_for_function("() => shown.estimate > acted && shown.estimate - acted").json_value()
        )
    report("A tap in an encounter, while it is sized", rows)
    report("  and to its first estimate", firsts)
    for _ in range(26 - VISITS):
        more()
    page.get_by_text("6 against 34").wait_for()
    for name in ("Fight", "Start the fight"):
        page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_selector(".order")
    for _ in range(EVENTS):
        page.evaluate("watch('.order')")
        page.keyboard.press("n")
        page.evaluate("changed")
    attacks, undos = [], []
    for _ in range(EDITS):
        page.locator(".rolls button:not(.spent)").first.click()
        attacks.append(after(page, ".order", page.locator(".targets button").first.click))
        undos.append(after(page, ".order", page.get_by_role("button", name="Undo").click))
    report(f"An attack, 40 fighters, {EVENTS:,} events", attacks)
    report("Undo, there", undos)


def measure_first_visit(browser: Browser, site: Path) -> None:
    """Count what a host that gzips has sent when an example, tapped at once, has been checked."""
    files = [path.read_bytes() for path in site.rglob("*") if path.is_file() and "Noto" not in path.name]
    # This also spares the host from compressing while it is timed.
    whole = sum(len(gzipped(data)) for data in files)
    with hosted(site) as host, browser.new_context() as context:
        host.gzips, host.bytes_a_second = True, MEGABITS * 1e6 / 8
        page = context.new_page()
        page.add_init_script(PROBE)
        page.goto(host.url, wait_until="commit")
        page.get_by_role("button", name=re.compile("^Kaede")).click()
        for name, selector in (("a checked sheet", ".verdict"), ("its preview", ".pages canvas")):
            seconds, title = shown(page, selector) / 1000, f"First visit, to {name}"
            print(f"{title:44} {host.sent / 1e6:.2f} MB, {seconds:.1f} s at {MEGABITS} Mbit/s")
    print(f"{'Every file for Latin text, gzipped':44} {whole / 1e6:.2f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        chromium.build(site := Path(folder) / "besm")
        with chromium.served(site) as url, chromium.launched() as browser:
            measure_first_visit(browser, site)
            # A profile on disk keeps compiled code between visits, as a player's browser does.
            profile = Path(folder) / "profile"
            with browser.browser_type.launch_persistent_context(
                profile, executable_path=chromium.CHROMIUM
            ) as context:
                measure(page := context.new_page(), url)
                measure_fight(page, url)
                measure_weapons(page, url)
                measure_campaign(page, url)


if __name__ == "__main__":
    main()
