"""The help pages, for the window and the terminal alike: each a list of (heading, text)."""

from ..core.rules import Rules
from .glossary import HOUSE_RULES, TITLES, tributes
from .words import ordinal, plural

Page = list[tuple[str, str]]

BASICS: Page = [
    (
        "The aim",
        "Be the first to get rid of your cards. Daifugo, “the grand millionaire”, is also called Daihinmin, "
        "“the very poor”, and is a cousin of President.",
    ),
    ("Weak to strong", "3 4 5 6 7 8 9 10 J Q K A 2, and then the Joker. Suits have no strength."),
    ("Leading", "On an empty table, play any single card, or two to four cards of one rank."),
    (
        "Following",
        "Beat the pile with as many cards of a stronger rank (a pair on a pair), or pass. You may pass even "
        "if you could play, but then you sit out until the pile clears.",
    ),
    ("Winning the trick", "When nobody beats a play, the pile clears and its player leads again."),
    (
        "Rich and poor",
        "The order in which you go out gives you points and a title. Next round, the poor hand their best "
        "cards to the rich. The most points after the last round win the match.",
    ),
    ("Your first match", "Choose the Simple rules and easy opponents, and ask for a hint whenever in doubt."),
]

STRATEGY: Page = [
    (
        "Shed weak cards on the lead",
        "A low card beats nothing, so a lead is its only way out. Spend your leads on your worst cards.",
    ),
    (
        "Leave combinations intact",
        "A pair or a straight goes in one turn and is hard to answer. Pass rather than break one cheaply.",
    ),
    (
        "Count your lead-winners",
        "Each 2, Joker or cutting 8 buys one lead, and each weak play needs one. When the winners are enough "
        "for all your weak plays but the last, you can run out.",
    ),
    (
        "Track the top cards",
        "Count the Jokers, 2s and Aces as they fall. Once they are gone, a King is as good as a 2.",
    ),
    (
        "When a revolution pays",
        "Revolt when the cards you keep are mostly low, as a Pauper's often are. Spend high cards first.",
    ),
    (
        "Avoid fouls",
        "Under forbidden finish, never keep a Joker, a 2 (a 3 in a revolution), cutting 8s or the countering "
        "3♠ for last. Win the lead with it, then go out on something plain.",
    ),
    (
        "Avoid dethroning",
        "As last round's winner, second place is last place. Watch for short hands, and spend top cards to "
        "stop them.",
    ),
]

KEYS: Page = [
    ("← →  and  Space", "Move along your hand, and select a card or put it back. A click does the same."),
    ("Enter", "Play the selected cards."),
    ("P", "Pass, or keep your cards after 7s and 10s."),
    ("Backspace", "Put all the selected cards back."),
    ("H", "Hint: what the strongest bot would do, knowing only what you know."),
    ("S", "Skip to the end of the round, once you are out."),
    ("F  and  M", "Change the speed; turn the sound on or off."),
    ("F1  or  ?", "These pages."),
    ("Esc", "Go back, or leave the table."),
    ("In menus", "The arrows or Tab move, and Enter chooses."),
]

UECDA = (
    "UECda",
    "The computer tournament's game: Jokers name a suit, straights may not overlap and can cut, a leader may "
    "pass, and the pile clears only once its owner has passed too.",
)

_FIRST_TRIBUTE = {1: "their strongest card", 2: "their two strongest cards"}
_FURTHER_TRIBUTE = {1: "one"}


def rules_in_force(rules: Rules) -> Page:
    page = []
    for field, rule in HOUSE_RULES.items():
        if value := getattr(rules, field):
            name = rule.name if rule.is_switch else f"{rule.name}: {value}"
            page.append((f"{name} ({rule.romaji})", f"{rule.help} {rule.fine_print}"))
    if rules.uecda:
        page.append(UECDA)
    return page or [("None", "This match is played by the basics alone.")]


def titles(rules: Rules) -> Page:
    page = [
        (
            f"{title} ({TITLES[title][0]})",
            f"{ordinal(place + 1)} place, {plural(points, 'point')}. President's title: {TITLES[title][1]}.",
        )
        for place, (title, points) in enumerate(zip(rules.titles, rules.points, strict=True))
    ]
    tribute = ", and ".join(
        f"the {payer} gives the {receiver} {(_FURTHER_TRIBUTE if index else _FIRST_TRIBUTE)[count]}"
        for index, (payer, receiver, count) in enumerate(tributes(rules))
    )
    return [
        *page,
        ("Tribute", f"From the second round on, {tribute}."),
        ("Returning cards", "Whoever took tribute hands back as many cards: any that they like."),
    ]


def pages(rules: Rules) -> dict[str, tuple[str, Page]]:
    """Each page with its title, by id."""
    return {
        "basics": ("Basics", BASICS),
        "house_rules": ("House rules", rules_in_force(rules)),
        "titles": ("Titles", titles(rules)),
        "strategy": ("Strategy", STRATEGY),
    }
