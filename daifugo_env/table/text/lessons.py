"""The help pages, for the window and the terminal alike."""

from typing import NamedTuple

from ...core.cards import parse_cards
from ...core.declarations import told_under
from ...core.rules import Rules
from ...match.summary import deck_ranks, in_force, tributes
from .glossary import HOUSE_RULES, TITLES
from .language import mark, plural, tr
from .words import ordinal, rank_face, romaji, rule_name


class Entry(NamedTuple):
    """One paragraph of a help page."""

    heading: str
    text: str
    example: tuple[str, ...] = ()  # plays, each on the one before
    rule: str = ""  # the house rule that it is about


Page = list[Entry]

# The plays that show each basic topic or house rule.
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
    Entry(mark("Easy"), mark("Plays on the pile whenever it can, and so spends its best cards too soon.")),
    Entry(
        mark("Normal"), mark("Sheds its weakest cards first and passes to keep its best, but makes no plans.")
    ),
    Entry(
        mark("Hard"),
        mark("Looks a move or two ahead, and remembers more than half of the cards that have gone."),
    ),
    Entry(
        mark("Expert"),
        mark("Remembers every card, works out the hands from the play, and learns how you play."),
    ),
    Entry(
        mark("No peeking"), mark("Every bot, and the hint, knows only what a person in its seat would know.")
    ),
]

AIM = mark(
    "Be the first to get rid of your cards. Daifugo, “the grand millionaire”, is "
    "also called Daihinmin, “the very poor”, and is a cousin of President."
)
FIRST_MATCH = mark("Choose the Simple rules and easy opponents, and ask for a hint whenever in doubt.")

STRATEGY: Page = [
    Entry(
        mark("Shed weak cards on the lead"),
        mark(
            "A low card beats nothing, so a lead is its only way out. Spend your leads on your worst cards."
        ),
    ),
    Entry(
        mark("Leave combinations intact"),
        mark("A combination goes in one turn and is hard to answer. Pass rather than break one cheaply."),
    ),
    Entry(
        mark("Count your sure leads"),
        mark(
            "Sort your hand into plays: singles, sets and straights. One that nobody can answer is a sure "
            "lead, and each weak play needs a lead. With enough for all but the last, you can run out."
        ),
    ),
    Entry(
        mark("Track the top cards"),
        mark("Count the strongest cards as they fall. Once they are gone, the next rank down is as good."),
    ),
]

# Advice that is given only under the rule that it is about.
STRATEGY_UNDER = {
    "revolution": Entry(
        mark("When a revolution pays"),
        mark(
            "Revolt when the cards you keep are mostly low, as a Pauper's often are. Spend high cards first."
        ),
    ),
    "forbidden_finish": Entry(
        mark("Avoid fouls"),
        mark("Never keep for last a card that fouls. Win the lead with it, then go out on something plain."),
    ),
    "dethroning": Entry(
        mark("Avoid dethroning"),
        mark(
            "As last round's winner, second place is last place. Watch for short hands, and "
            "spend top cards to stop them."
        ),
    ),
    "queen_bomber": Entry(
        mark("What to bomb"),
        mark(
            "Name a rank that you are stuck with, or one that beats your best. Mind whose hand it may empty."
        ),
    ),
}

KEYS: Page = [
    Entry(
        mark("← →  and  Space"),
        mark(
            "Move along your hand, or the ranks to bomb, and select one or put it back. A "
            "click does the same."
        ),
    ),
    Entry("Enter", mark("Play the selected cards.")),
    Entry("P", mark("Pass, keep your cards after 7s and 10s, or bomb nothing after Queens.")),
    Entry("Backspace", mark("Put all the selected cards back.")),
    Entry(
        "H", mark("Hint: the best few moves, and why. It knows only what you know. Press again for the next.")
    ),
    Entry("U", mark("Undo your last move of this round, when you play against bots alone.")),
    Entry("N", mark("Show or hide the figures in a hint or a review.")),
    Entry("S", mark("Skip to the end of the round, once you are out.")),
    Entry(mark("F  and  M"), mark("Change the speed; turn the sound on or off.")),
    Entry(mark("C  and  O"), mark("Show or hide the count of unseen cards; open the settings.")),
    Entry(mark("F1  or  ?"), mark("These pages.")),
    Entry("Esc", mark("Go back, or leave the table.")),
    Entry(
        mark("In menus"),
        mark("The arrows or Tab move, and Enter chooses. Page Up and Page Down scroll the rules."),
    ),
]

UECDA = Entry(
    "UECda",
    mark(
        "The computer tournament's game: Jokers name a suit, straights may not overlap "
        "and can cut, a leader may pass, and the pile clears only once its owner has "
        "passed too."
    ),
)

# What a tribute is, by its number of cards. The second that a sentence names can be put more briefly.
_FIRST_TRIBUTE = {1: mark("their strongest card"), 2: mark("their two strongest cards")}
_FURTHER_TRIBUTE = {1: mark("one")}


def basics(rules: Rules) -> Page:
    """Return the page that teaches the game itself, as these rules have it."""
    order = " ".join(map(rank_face, deck_ranks(rules)))
    if rules.jokers:
        order = tr("{order}, and then the Joker", order=order)
    rank = tr("the same or a stronger rank") if rules.equal_rank else tr("a stronger rank")
    after_pass = (
        tr("and you are back in as soon as somebody else plays")
        if rules.play_after_pass
        else tr("but then you sit out until the pile clears")
    )
    scoring = [tr("The order in which you go out gives you points and a title.")]
    if tributes(rules):
        scoring.append(tr("Next round, the poor hand their best cards to the rich."))
    scoring.append(tr("The most points after the last round win the match."))
    return [
        Entry(tr("The aim"), tr(AIM)),
        Entry(tr("Weak to strong"), tr("{order}. Suits have no strength.", order=order)),
        Entry(
            tr("Leading"),
            tr(
                "On an empty table, play any single card, or two to four of one rank. {opener}",
                opener=_opener(rules),
            ),
            _example(rules, "leading"),
        ),
        Entry(
            tr("Following"),
            tr(
                "Answer the pile with as many cards of {rank} (a pair on a pair), or pass. You "
                "may pass even if you could play, {after}.",
                rank=rank,
                after=after_pass,
            ),
            _example(rules, "following"),
        ),
        Entry(
            tr("Winning the trick"),
            tr("When nobody answers a play, the pile clears and its player leads again."),
        ),
        Entry(tr("Rich and poor"), " ".join(scoring)),
        Entry(tr("Your first match"), tr(FIRST_MATCH)),
    ]


def _example(rules: Rules, topic: str) -> tuple[str, ...]:
    """Return the plays that show a topic. There are none if the deck lacks their cards."""
    plays = EXAMPLES.get(topic, ())
    cards = {card for play in plays for card in parse_cards(play)}
    return plays if cards <= set(rules.deck) else ()


def _with_romaji(name: str, japanese: str) -> str:
    return f"{name} ({japanese})" if romaji(japanese) else name


def _opener(rules: Rules) -> str:
    if rules.diamond_three_leads:
        return tr("Whoever holds the 3♦ opens each round.")
    if rules.winner_leads:
        return tr("The first player is drawn at random, and the last round's winner opens each later one.")
    return tr("The first player is drawn at random, and the last round's loser opens each later one.")


def translated(page: Page) -> Page:
    return [Entry(tr(entry.heading), tr(entry.text)) for entry in page]


def strategy(rules: Rules) -> Page:
    """Return the page of advice: what always holds, and then what holds under these rules."""
    for_rules = [advice for field, advice in STRATEGY_UNDER.items() if in_force(rules, field)]
    return translated(STRATEGY + for_rules)


def rules_in_force(rules: Rules) -> Page:
    """Return the page that explains each house rule in force."""
    page = [_rule_entry(rules, field) for field in HOUSE_RULES if in_force(rules, field)]
    if rules.uecda:
        page += translated([UECDA])
    return page or [Entry(tr("None"), tr("This match is played by the basics alone."))]


def _rule_entry(rules: Rules, field: str) -> Entry:
    rule = HOUSE_RULES[field]
    name = rule_name(rule) if rule.is_switch else f"{rule_name(rule)}: {getattr(rules, field)}"
    sentences = [rule.help, *told_under(rules, rule.fine_print)]
    text = " ".join(map(tr, sentences))
    return Entry(_with_romaji(name, rule.romaji), text, _example(rules, field), field)


def titles(rules: Rules) -> Page:
    """Return the page that explains the titles, their points and the tribute."""
    page = []
    for place, (title, points) in enumerate(zip(rules.titles, rules.points, strict=True), 1):
        japanese, in_president = TITLES[title]
        text = tr(
            "{place} place, {points}. President's title: {title}.",
            place=ordinal(place),
            points=plural(points, "point"),
            title=tr(in_president),
        )
        page.append(Entry(_with_romaji(tr(title), japanese), text))
    return page + _tribute_entries(rules)


def _tribute_entries(rules: Rules) -> Page:
    payments: list[str] = []
    for payer, receiver, count in tributes(rules):
        cards = _FURTHER_TRIBUTE[count] if payments else _FIRST_TRIBUTE[count]
        words = {"payer": tr(payer), "receiver": tr(receiver), "cards": tr(cards)}
        payments.append(tr("the {payer} gives the {receiver} {cards}", **words))
    if not payments:
        return [Entry(tr("Tribute"), tr("None: everybody plays the hand that they are dealt."))]
    tribute = tr(", and ").join(payments)
    return [
        Entry(tr("Tribute"), tr("From the second round on, {tribute}.", tribute=tribute)),
        Entry(
            tr("Returning cards"), tr("Whoever took tribute hands back as many cards: any that they like.")
        ),
    ]


def pages(rules: Rules) -> dict[str, tuple[str, Page]]:
    """Return each help page with its title, by id."""
    return {
        "basics": (tr("Basics"), basics(rules)),
        "house_rules": (tr("House rules"), rules_in_force(rules)),
        "titles": (tr("Titles"), titles(rules)),
        "strategy": (tr("Strategy"), strategy(rules)),
        "levels": (tr("Levels"), translated(LEVELS)),
    }
