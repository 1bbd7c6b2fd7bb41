"""The settings of a match, and the named presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from types import MappingProxyType
from typing import Any

from .._support.arguments import usual_spelling
from .actions import ALL_ACTIONS, CARD_ACTIONS, EVERYDAY_ACTIONS, UECDA_ACTIONS
from .cards import DECK, JOKER, Card
from .declarations import Declaration, Sentence, rule

MAX_PLAYERS = 5
_TITLES = {
    2: ("Rich", "Poor"),
    3: ("Rich", "Commoner", "Poor"),
    4: ("Tycoon", "Rich", "Poor", "Pauper"),
    5: ("Tycoon", "Rich", "Commoner", "Poor", "Pauper"),
}
_UECDA: dict[str, Any] = {
    "players": 5,
    "jack_back": False,
    "straight_revolution": 5,
    "diamond_three_leads": True,
    "uecda": True,
}


def _can_revolt(rules: "Rules") -> bool:
    return rules.revolution or rules.coup or rules.straight_revolution > 0


def _can_reverse(rules: "Rules") -> bool:
    return _can_revolt(rules) or rules.jack_back


def _can_lock(rules: "Rules") -> bool:
    return rules.suit_lock or rules.number_lock


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The settings of a match: its table, its deck and its house rules.

    A `Rules` never changes. It takes its fields as keywords, and the defaults are the `standard` preset.
    docs/rules.md explains each field.

    Raises:
        ValueError: If a field has a value that it cannot take, the deck leaves a player fewer than two cards,
            or `uecda` is on with other settings than its preset's.

    Example:
        >>> rules = Rules.preset("all-in", players=3)
        >>> rules.name, rules.seven_give, rules.titles
        ('all-in', True, ('Rich', 'Commoner', 'Poor'))
        >>> rules.replace(jokers=2).name
        'custom'
    """

    # A new field goes last, with a default that leaves the game as it was.
    # fmt: off
    players: int = rule(
        4, "Players", "人数", "ninzū", group="Match", values=(2, 3, 4, MAX_PLAYERS),
        help="Seats at the table.",
    )
    rounds: int = rule(
        4, "Rounds", "ゲーム数", "gēmu-sū", group="Match", values=range(1, 1001),
        help="Rounds in a match.",
    )
    jokers: int = rule(
        1, "Jokers", "ジョーカー", "jōkā", group="Deck and deal", values=(0, 1, 2),
        help="The strongest card alone, and wild among others.",
        fine_print=[
            Sentence("It can fill a set.", lambda rules: not rules.straights),
            Sentence("It can fill a set or a straight.", lambda rules: rules.straights),
        ],
        details=[
            Sentence("A Joker counts as the rank of its set, which needs one real card."),
            Sentence("In a straight it may take any place.", lambda rules: rules.straights),
            Sentence("Jokers alone beat any set of their size."),
            Sentence("They do so in either order.", _can_reverse),
            Sentence("No lock stops them.", _can_lock),
        ],
    )
    straights: bool = rule(
        True, "Straights", "階段", "kaidan", group="Answering",
        help="Three or more cards in a row, of one suit, are a play.",
        fine_print=[
            Sentence("A stronger straight of the same length beats one.", lambda rules: not rules.uecda),
            Sentence(
                "To beat one, a straight of the same length must lie wholly beyond it.",
                lambda rules: rules.uecda,
            ),
        ],
        details=[
            Sentence("Straights do not wrap from 2 to 3."),
            Sentence("They compare by their lowest rank, and may overlap.", lambda rules: not rules.uecda),
        ],
    )
    revolution: bool = rule(
        True, "Revolution", "革命", "kakumei",
        help="Four of a kind turns the order of the ranks over.",
        fine_print=[
            Sentence("Low cards win while it is turned over."),
            Sentence("It lasts until the next one, or the round's end."),
        ],
        details=[Sentence("A play is judged by the order in force before it.")],
        banner="The order turns over",
        event="Revolution: the order turns over",
    )
    eight_cut: bool = rule(
        True, "8-cut", "8切り", "hachi-giri",
        help="8s clear the pile at once, and their player leads.",
        banner="The pile clears at once", event="8-cut",
    )
    suit_lock: bool = rule(
        True, "Suit lock", "縛り", "shibari", group="Answering",
        help="Matching the pile's suits locks them until it clears.",
        fine_print=[
            Sentence("Play hearts on hearts, and the suit to follow is hearts."),
            Sentence("A Joker may stand for a locked suit.", lambda rules: rules.jokers and not rules.uecda),
        ],
        details=[
            Sentence(
                "No lock starts if either play holds a Joker.",
                lambda rules: rules.jokers and not rules.uecda,
            ),
            Sentence("All of the suits must match.", lambda rules: not rules.partial_lock),
        ],
        banner="These suits only, until the pile clears",
        event="The suits are locked",
    )
    spade_three: bool = rule(
        True, "3♠ counter", "スペ3返し", "supe-san gaeshi",
        help="The 3♠ beats a single Joker and clears the pile.",
        details=[
            Sentence("It does so in either order.", _can_reverse),
            Sentence("No lock stops it.", _can_lock),
        ],
        banner="The Joker is beaten", event="The 3 of spades counters the Joker",
    )
    jack_back: bool = rule(
        True, "Jack back", "イレブンバック", "eleven back",
        help="Jacks turn the order over until the pile clears.",
        details=[
            Sentence("During a revolution, that makes high cards win.", _can_revolt),
            Sentence("More Jacks on that pile do not turn it back.", lambda rules: rules.equal_rank),
        ],
        banner="The order turns over until the pile clears",
        event="Jack back: the order turns over for this trick",
    )
    dethroning: bool = rule(
        False, "Dethroning", "都落ち", "miyako-ochi", group="Finishing",
        help="Last round's winner is out as soon as somebody else wins.",
        fine_print=[
            Sentence("That puts them last.", lambda rules: not rules.forbidden_finish),
            Sentence("That puts them below all but those who foul.", lambda rules: rules.forbidden_finish),
        ],
        details=[
            Sentence("Their cards stay unseen."),
            Sentence("To go out with a foul is not to win.", lambda rules: rules.forbidden_finish),
        ],
    )
    forbidden_finish: bool = rule(
        False, "Forbidden finish", "あがり禁止", "agari-kinshi", group="Finishing",
        help="Going out on the most powerful cards is a foul.",
        fine_print=[
            Sentence("A foul puts you below all who do not foul."),
            Sentence("You foul if your last play holds a 2.", lambda rules: not _can_revolt(rules)),
            Sentence("You foul if your last play holds a 2, or in a revolution a 3 instead.", _can_revolt),
            Sentence("Going out with a Joker is a foul too.", lambda rules: rules.jokers),
            Sentence("Going out on an 8-cut is a foul too.", lambda rules: rules.eight_cut),
            Sentence("Going out on the 3♠ alone is a foul too.", lambda rules: rules.spade_three),
        ],
        details=[
            Sentence("Jack back does not change which rank fouls.", lambda rules: rules.jack_back),
            Sentence(
                "No other way to clear the pile is a foul in itself.",
                lambda rules: rules.two_cut or rules.nine_cut or rules.six_cut or rules.sandstorm,
            ),
            Sentence("A foul is a legal move, and the earliest comes last."),
            Sentence(
                "Your last play counts even if its effect then takes the rest of your hand.",
                lambda rules: rules.seven_give or rules.ten_discard or rules.queen_bomber,
            ),
        ],
    )
    five_skip: bool = rule(
        False, "5-skip", "5飛び", "go-tobi",
        help="Each 5 played skips one player.",
        details=[Sentence("Being skipped is not passing, and those who have passed are not counted.")],
        banner="One player is skipped for each 5", event="5-skip",
    )
    seven_give: bool = rule(
        False, "7-give", "7渡し", "nana-watashi",
        help="For each 7, you may give the next player a card.",
        details=[Sentence("Only the two of you see it, and it may be your last card.")],
        banner="As many cards may be given away",
    )
    nine_reverse: bool = rule(
        False, "9-reverse", "9リバース", "kyū-ribāsu",
        help="9s turn the direction of play round.",
        details=[Sentence("It turns once, however many 9s there are, until the next 9s or the round's end.")],
        banner="Play changes direction", event="9-reverse: play changes direction",
    )
    ten_discard: bool = rule(
        False, "10-discard", "10捨て", "jū-sute",
        help="For each 10, you may throw a card away.",
        details=[Sentence("It goes face up, and may be your last card.")],
        banner="As many cards may be thrown away",
    )
    straight_revolution: int = rule(
        0, "Long straights", "階段革命", "kaidan kakumei", values=(0, 4, 5),
        help="A straight of at least this length starts or ends a revolution.",
        details=[
            Sentence(
                "Low cards win in a revolution, which ends with the round.",
                lambda rules: not rules.revolution,
            ),
        ],
    )
    diamond_three_leads: bool = rule(
        False, "3♦ leads", "ダイヤ3スタート", "daiya-san sutāto", group="Deck and deal",
        help="Whoever holds the 3♦ leads each round.",
        details=[Sentence("They need not play it.")],
    )
    uecda: bool = rule(
        False, "UECda", "UECda", "UECda", group="Match",
        help="Play as the UECda server does.",
        details=[
            Sentence(
                "A Joker in a set names a suit that the set lacks (7S JK=7H), counts as that suit, and can "
                "start a lock.",
            ),
            Sentence("Four real cards and the Joker are five of a kind, which revolts."),
            Sentence("In a straight it may stand below 3 or above 2 (JK=-H 3H 4H, AH 2H JK=+H)."),
            Sentence("A straight that covers the 8 cuts."),
            Sentence("After 20 passes in a row, the round ends and the open places are drawn at random."),
        ],
    )
    ranks: int = rule(
        13, "Ranks", "数字の種類", "sūji no shurui", group="Deck and deal", values=range(2, 14),
        help="The deck has only this many ranks, from the 3 up.",
    )
    blind: int = rule(
        0, "Blind cards", "ブラインドカード", "buraindo kādo", group="Deck and deal",
        values=range(51),
        help="This many cards are set aside, unseen.",
        fine_print=[
            Sentence("They are drawn anew in each round."),
            Sentence("They are never Jokers.", lambda rules: rules.jokers),
        ],
    )
    tribute: int = rule(
        2, "Tribute", "カード交換", "kādo kōkan", group="Deck and deal", values=(0, 1, 2),
        help="The last pays the first this many cards (1 at most with 2 or 3 players).",
    )
    winner_leads: bool = rule(
        False, "Winner leads", "大富豪スタート", "daifugō sutāto", group="Deck and deal",
        help="Last round's winner leads, in place of its loser.",
        fine_print=[
            Sentence("Whoever holds the 3♦ still leads first.", lambda rules: rules.diamond_three_leads),
        ],
    )
    play_after_pass: bool = rule(
        False, "Play after a pass", "パス後の復帰", "pasu-go no fukki", group="Answering",
        help="Each play brings those who passed back into the trick.",
    )
    equal_rank: bool = rule(
        False, "Equal ranks", "同数字出し", "dō-sūji-dashi", group="Answering",
        help="A play of the same rank answers the pile too.",
    )
    equal_skip: bool = rule(
        False, "Equal skip", "同数字スキップ", "dō-sūji sukippu", group="Answering",
        needs="equal_rank",
        help="Answering with the same rank skips the next player.",
        details=[Sentence("That is on top of any whom its 5s skip.", lambda rules: rules.five_skip)],
        banner="The next player is skipped", event="An equal rank skips a player",
    )
    number_lock: bool = rule(
        False, "Number lock", "数縛り", "kazu-shibari", group="Answering",
        help="After a step of exactly one rank, sets must go on one rank at a time.",
        fine_print=[
            Sentence("It lasts until the pile clears."),
            Sentence("Jokers alone still win.", lambda rules: rules.jokers),
        ],
        details=[
            Sentence("Each step is to the next stronger rank."),
            Sentence("No equal rank answers then.", lambda rules: rules.equal_rank),
            Sentence("Straights never lock numbers.", lambda rules: rules.straights),
        ],
        banner="One rank at a time, until the pile clears", event="The numbers are locked",
    )
    partial_lock: bool = rule(
        False, "Partial lock", "片縛り", "kata-shibari", group="Answering", needs="suit_lock",
        help="Any suit that a set shares with the one beneath is locked.",
        fine_print=[
            Sentence("Each later set must hold every locked suit."),
            Sentence("A Joker supplies a missing one.", lambda rules: rules.jokers),
        ],
        details=[Sentence("Later sets can add suits to the lock.")],
    )
    two_cut: bool = rule(
        False, "2-cut", "2切り", "ni-giri",
        help="2s clear the pile at once.",
        banner="The pile clears at once", event="2-cut",
    )
    nine_cut: bool = rule(
        False, "9-cut", "救急車", "kyūkyūsha",
        help="Exactly two 9s clear the pile at once.",
        banner="The pile clears at once", event="9-cut",
    )
    six_cut: bool = rule(
        False, "6-cut", "ろくろ首", "rokurokubi",
        help="Exactly two 6s clear the pile at once.",
        banner="The pile clears at once", event="6-cut",
    )
    straight_cut: bool = rule(
        False, "Straight cut", "階段8切り", "kaidan hachi-giri", needs="eight_cut",
        help="A straight that covers the 8 cuts too.",
    )
    sandstorm: bool = rule(
        False, "Sandstorm", "砂嵐", "suna-arashi",
        help="Exactly three 3s go on any pile, and clear it.",
        details=[
            Sentence("They also clear the pile when led."),
            Sentence("They beat Jokers too.", lambda rules: rules.jokers),
            Sentence("No lock stops them.", _can_lock),
        ],
        banner="Three 3s sweep the pile away", event="Sandstorm",
    )
    coup: bool = rule(
        False, "Coup", "クーデター", "kūdetā",
        help="Exactly three 9s start or end a revolution.",
        details=[
            Sentence(
                "Low cards win in a revolution, which ends with the round.",
                lambda rules: not rules.revolution,
            ),
        ],
        banner="Three 9s make a revolution", event="Coup",
    )
    queen_bomber: bool = rule(
        False, "Queen bomber", "Qボンバー", "Q-bonbā",
        help="For each Queen, you may name a rank that everybody throws away.",
        fine_print=[Sentence("Your own cards of that rank go too.")],
        details=[Sentence("Those left with no cards go out in turn, starting from you.")],
        banner="As many ranks may be named",
    )
    gekokujo: bool = rule(
        False, "Gekokujo", "下剋上", "gekokujō", group="Finishing",
        help="If last round's loser goes out first, all the titles turn over.",
        fine_print=[
            Sentence("The round ends at once."),
            Sentence("Any who fouled stay at the bottom.", lambda rules: rules.forbidden_finish),
        ],
        details=[
            Sentence("Going out with a foul does not count.", lambda rules: rules.forbidden_finish),
            Sentence("Nobody is dethroned.", lambda rules: rules.dethroning),
        ],
        banner="The round ends, and the titles turn over", event="Gekokujo: the titles turn over",
    )
    # fmt: on

    def __post_init__(self) -> None:
        for name, declared in DECLARATIONS.items():
            object.__setattr__(self, name, declared.checked(name, getattr(self, name)))
        if self.uecda:
            for name, fixed in (DEFAULTS | _UECDA).items():
                value = getattr(self, name)
                if name != "rounds" and value != fixed:
                    raise ValueError(
                        f"uecda admits no change but rounds: {name} must be {fixed}, not {value}"
                    )
        dealt = len(self.deck) - self.blind
        if dealt < 2 * self.players:
            raise ValueError(
                f"{self.players} players need at least {2 * self.players} cards, but ranks={self.ranks}, "
                f"jokers={self.jokers} and blind={self.blind} leave {max(dealt, 0)} to deal"
            )

    @classmethod
    def preset(cls, name: str = "standard", /, **changes: Any) -> "Rules":
        """Return a preset, with any changes.

        Args:
            name: A key of `PRESETS`, in any case, and with `-`, `_` or a space between its words.
            **changes: Fields to change, such as `players=3`.

        Returns:
            The rules.

        Raises:
            ValueError: If there is no such preset or field, or the changed rules are not valid.
        """
        if not isinstance(name, str) or usual_spelling(name) not in PRESETS:
            raise ValueError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
        return PRESETS[usual_spelling(name)].replace(**changes)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rules":
        """Return the rules that `to_dict` describes.

        Args:
            values: A mapping from fields to their values. A field that is missing has its default.

        Returns:
            The rules.

        Raises:
            ValueError: If it is no mapping or names an unknown field, or the rules are not valid.
        """
        if not isinstance(values, Mapping):
            raise ValueError(f"rules must map fields to values, not be a {type(values).__name__}")
        return cls().replace(**values)

    def to_dict(self) -> dict[str, Any]:
        """Return the rules as data that JSON can hold.

        Returns:
            A new dict with the value of every field.
        """
        return {name: getattr(self, name) for name in DECLARATIONS}

    def replace(self, /, **changes: Any) -> "Rules":
        """Return these rules with some fields changed.

        Args:
            **changes: The fields and their new values, such as `jokers=2`.

        Returns:
            The changed rules. These stay as they are.

        Raises:
            ValueError: If a field is unknown, or the changed rules are not valid.
        """
        for name in changes:
            if name not in DECLARATIONS:
                raise ValueError(f"unknown rule {name!r}; choose from {', '.join(DECLARATIONS)}")
        return replace(self, **changes) if changes else self

    @property
    def name(self) -> str:
        """The name of the preset with these house rules, whatever its players and rounds, or "custom"."""
        for name, preset in PRESETS.items():
            if preset.to_dict() | {"players": self.players, "rounds": self.rounds} == self.to_dict():
                return name
        return "custom"

    @property
    def deck(self) -> tuple[Card, ...]:
        """Every card of the game, the blind ones too, from weak to strong."""
        return (*DECK[: 4 * self.ranks], *[JOKER] * self.jokers)

    @property
    def num_actions(self) -> int:
        """How many action ids these rules need, from 0 up. It is the length of an action mask."""
        if self.queen_bomber:
            return ALL_ACTIONS
        if self.jokers == 2:
            return CARD_ACTIONS
        return UECDA_ACTIONS if self.uecda else EVERYDAY_ACTIONS

    @property
    def titles(self) -> tuple[str, ...]:
        """The title that each place earns, from first to last."""
        return _TITLES[self.players]

    @property
    def points(self) -> tuple[int, ...]:
        """The points that each place earns, from first to last."""
        for_last = 1 if self.uecda else 0
        return tuple(reversed(range(for_last, for_last + self.players)))


DECLARATIONS: Mapping[str, Declaration] = {
    field.name: field.metadata["declaration"] for field in fields(Rules)
}
DEFAULTS: dict[str, Any] = {field.name: field.default for field in fields(Rules)}
# Most tables change only these. The others are the rare rules, which compiled code skips with one test.
COMMON_RULES = tuple(DECLARATIONS)[: list(DECLARATIONS).index("uecda") + 1]
COMMON_SWITCHES = tuple(name for name in COMMON_RULES if DECLARATIONS[name].is_switch)


def as_rules(rules: "str | Rules", **changes: Any) -> Rules:
    """Return the `Rules` for what every entry point accepts: a preset's name or a `Rules`, and changes.

    A mapping of the fields will do too, since that is what Gymnasium's JSON makes of a `Rules`.
    """
    if isinstance(rules, Mapping):
        rules = Rules.from_dict(rules)
    return rules.replace(**changes) if isinstance(rules, Rules) else Rules.preset(rules, **changes)


_SIMPLE = Rules(
    straights=False, revolution=False, eight_cut=False, suit_lock=False, spade_three=False, jack_back=False
)
_ALL_IN = Rules(
    dethroning=True,
    forbidden_finish=True,
    five_skip=True,
    seven_give=True,
    nine_reverse=True,
    ten_discard=True,
)
_PRESIDENT = _SIMPLE.replace(jokers=0, tribute=1, winner_leads=True, play_after_pass=True)
_LOCAL = "number_lock partial_lock nine_cut six_cut sandstorm coup queen_bomber gekokujo"
PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        "simple": _SIMPLE,
        "standard": Rules(),
        "tournament": Rules(jack_back=False, dethroning=True, forbidden_finish=True),
        "all-in": _ALL_IN,
        "uecda": Rules(rounds=100, **_UECDA),
        "president": _PRESIDENT,
        "party": _PRESIDENT.replace(tribute=2, equal_rank=True, equal_skip=True, two_cut=True),
        "local": _ALL_IN.replace(**dict.fromkeys(_LOCAL.split(), True)),
        "mini": _SIMPLE.replace(players=2, rounds=1, jokers=0, ranks=3, blind=6),
    }
)
"""The presets, as a read-only mapping from each name to its `Rules`. docs/rules.md describes them."""
