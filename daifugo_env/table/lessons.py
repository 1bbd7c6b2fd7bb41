"""The help pages, for the window and the terminal alike."""

from typing import NamedTuple

from ..core.cards import parse_cards
from ..core.rules import Rules
from .glossary import HOUSE_RULES, TITLES, deck_ranks, in_force, tributes
from .words import ordinal, plural, rank_face


class Entry(NamedTuple):
    heading: str
    text: str
    example: tuple[str, ...] = ()  # plays, each on the one before


Page = list[Entry]

EXAMPLES = {
    "leading": ("4S 4H 4D",),
    "following": ("3S 3H", "5D 5C"),
    "jokers": ("KS KH", "AD JK"),
    "straights": ("3H 4H 5H", "9C TC JC"),
    "revolution": ("6S 6H 6D 6C", "4S 4H 4D 4C"),
    "eight_cut": ("4D", "8S"),
    "suit_lock": ("4H", "6H", "KH"),
    "spade_three": ("JK", "3S"),
    "jack_back": ("JS", "4D"),
    "equal_rank": ("4S", "4D"),
    "number_lock": ("3S", "4D", "5C"),
    "partial_lock": ("3S 3H", "4H 4D", "6H 6C"),
    "two_cut": ("KD", "2S"),
    "nine_cut": ("9S 9H",),
    "six_cut": ("6S 6H",),
    "straight_cut": ("7D 8D 9D",),
    "sandstorm": ("2S", "3H 3D 3C"),
    "coup": ("9S 9H 9D", "4S 4H 4D"),
}

LEVELS: Page = [
    Entry("Easy", "Plays on the pile whenever it can, and so spends its best cards too soon."),
    Entry("Normal", "Sheds its weakest cards first and passes to keep its best, but makes no plans."),
    Entry("Hard", "Looks a move or two ahead, and remembers more than half of the cards that have gone."),
    Entry("Expert", "Remembers every card, tries its moves against many possible deals, and solves endings."),
    Entry("No peeking", "Every bot, and the hint, knows only what a person in its seat would know."),
]

AIM = (
    "Be the first to get rid of your cards. Daifugo, “the grand millionaire”, is also called Daihinmin, "
    "“the very poor”, and is a cousin of President."
)
FIRST_MATCH = "Choose the Simple rules and easy opponents, and ask for a hint whenever in doubt."

STRATEGY: Page = [
    Entry(
        "Shed weak cards on the lead",
        "A low card beats nothing, so a lead is its only way out. Spend your leads on your worst cards.",
    ),
    Entry(
        "Leave combinations intact",
        "A pair or a straight goes in one turn and is hard to answer. Pass rather than break one cheaply.",
    ),
    Entry(
        "Count your lead-winners",
        "Each card that nobody can answer buys one lead, and each weak play needs one. When the winners are "
        "enough for all your weak plays but the last, you can run out.",
    ),
    Entry(
        "Track the top cards",
        "Count the strongest cards as they fall. Once they are gone, the next rank down is as good.",
    ),
]

# Advice that is given only under the rule that it is about.
STRATEGY_UNDER = {
    "revolution": Entry(
        "When a revolution pays",
        "Revolt when the cards you keep are mostly low, as a Pauper's often are. Spend high cards first.",
    ),
    "forbidden_finish": Entry(
        "Avoid fouls",
        "Under forbidden finish, never keep a Joker, a 2 (a 3 in a revolution), cutting 8s or the countering "
        "3♠ for last. Win the lead with it, then go out on something plain.",
    ),
    "dethroning": Entry(
        "Avoid dethroning",
        "As last round's winner, second place is last place. Watch for short hands, and spend top cards to "
        "stop them.",
    ),
    "queen_bomber": Entry(
        "What to bomb",
        "Name a rank that you are stuck with, or one that beats your best. Mind whose hand it may empty.",
    ),
}

KEYS: Page = [
    Entry(
        "← →  and  Space",
        "Move along your hand, or the ranks to bomb, and select one or put it back. A click does the same.",
    ),
    Entry("Enter", "Play the selected cards."),
    Entry("P", "Pass, keep your cards after 7s and 10s, or bomb nothing after Queens."),
    Entry("Backspace", "Put all the selected cards back."),
    Entry("H", "Hint: what the strongest bot would do, knowing only what you know."),
    Entry("S", "Skip to the end of the round, once you are out."),
    Entry("F  and  M", "Change the speed; turn the sound on or off."),
    Entry("C  and  O", "Show or hide the count of unseen cards; open the settings."),
    Entry("F1  or  ?", "These pages."),
    Entry("Esc", "Go back, or leave the table."),
    Entry("In menus", "The arrows or Tab move, and Enter chooses. Page Up and Page Down scroll the rules."),
]

UECDA = Entry(
    "UECda",
    "The computer tournament's game: Jokers name a suit, straights may not overlap and can cut, a leader may "
    "pass, and the pile clears only once its owner has passed too.",
)

_FIRST_TRIBUTE = {1: "their strongest card", 2: "their two strongest cards"}
_FURTHER_TRIBUTE = {1: "one"}


def basics(rules: Rules) -> Page:
    order = " ".join(map(rank_face, deck_ranks(rules))) + ", and then the Joker" * bool(rules.jokers)
    rank = "the same or a stronger rank" if rules.equal_rank else "a stronger rank"
    after_pass = (
        "and you are back in as soon as somebody else plays"
        if rules.play_after_pass
        else "but then you sit out until the pile clears"
    )
    tribute = "Next round, the poor hand their best cards to the rich. " * bool(tributes(rules))
    return [
        Entry("The aim", AIM),
        Entry("Weak to strong", f"{order}. Suits have no strength."),
        Entry(
            "Leading",
            f"On an empty table, play any single card, or two to four of one rank. {_opener(rules)}",
            _example(rules, "leading"),
        ),
        Entry(
            "Following",
            f"Answer the pile with as many cards of {rank} (a pair on a pair), or pass. You may pass even "
            f"if you could play, {after_pass}.",
            _example(rules, "following"),
        ),
        Entry("Winning the trick", "When nobody answers a play, the pile clears and its player leads again."),
        Entry(
            "Rich and poor",
            f"The order in which you go out gives you points and a title. {tribute}"
            "The most points after the last round win the match.",
        ),
        Entry("Your first match", FIRST_MATCH),
    ]


def _example(rules: Rules, topic: str) -> tuple[str, ...]:
    """None if the deck lacks its cards."""
    plays = EXAMPLES.get(topic, ())
    return plays if set(rules.deck).issuperset(card for play in plays for card in parse_cards(play)) else ()


def _opener(rules: Rules) -> str:
    if rules.diamond_three_leads:
        return "Whoever holds the 3♦ opens each round."
    who = "winner" if rules.winner_leads else "loser"
    return f"A lot says who opens the first round, and last round's {who} opens the others."


def strategy(rules: Rules) -> Page:
    return STRATEGY + [advice for field, advice in STRATEGY_UNDER.items() if in_force(rules, field)]


def rules_in_force(rules: Rules) -> Page:
    page = []
    for field, rule in HOUSE_RULES.items():
        if in_force(rules, field):
            name = rule.name if rule.is_switch else f"{rule.name}: {getattr(rules, field)}"
            page.append(
                Entry(f"{name} ({rule.romaji})", f"{rule.help} {rule.fine_print}", _example(rules, field))
            )
    if rules.uecda:
        page.append(UECDA)
    return page or [Entry("None", "This match is played by the basics alone.")]


def titles(rules: Rules) -> Page:
    page = [
        Entry(
            f"{title} ({TITLES[title][0]})",
            f"{ordinal(place + 1)} place, {plural(points, 'point')}. President's title: {TITLES[title][1]}.",
        )
        for place, (title, points) in enumerate(zip(rules.titles, rules.points, strict=True))
    ]
    tribute = ", and ".join(
        f"the {payer} gives the {receiver} {(_FURTHER_TRIBUTE if index else _FIRST_TRIBUTE)[count]}"
        for index, (payer, receiver, count) in enumerate(tributes(rules))
    )
    if not tribute:
        return [*page, Entry("Tribute", "None: everybody plays the hand that they are dealt.")]
    return [
        *page,
        Entry("Tribute", f"From the second round on, {tribute}."),
        Entry("Returning cards", "Whoever took tribute hands back as many cards: any that they like."),
    ]


def pages(rules: Rules) -> dict[str, tuple[str, Page]]:
    """Each page with its title, by id."""
    return {
        "basics": ("Basics", basics(rules)),
        "house_rules": ("House rules", rules_in_force(rules)),
        "titles": ("Titles", titles(rules)),
        "strategy": ("Strategy", strategy(rules)),
        "levels": ("Levels", LEVELS),
    }
