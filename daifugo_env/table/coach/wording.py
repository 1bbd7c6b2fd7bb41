"""The coach's reasons and facts, put as a good player would say them to a beginner."""

from collections.abc import Iterator, Sequence

from ...core.cards import JOKER, SUIT_NAMES, write_cards
from ...core.moves import rank_name
from ..scenes.choice import Choice, Plan, cards_of, ranks_of
from ..text.glossary import HOUSE_RULES
from ..text.language import mark, plural, tr
from ..text.words import either, joined, listed, ordinal, rule_name, sentence, spelt, suit_list
from .chances import chance_of, contrast_for, hope_of
from .hands import Cards
from .outcomes import Outcome
from .ranking import Option, Ranking
from .reasons import FEW, Reason

# What each kind of reason says of the move. A puzzle can say it after a wrong try, too.
FAULTS = {
    "foul": mark("goes out with a foul"),
    "only_fouls": mark("leaves only {cards} to finish on"),
    "stays_in": mark("misses going out"),
    "misses_run": mark("misses a sure way out"),
    "lets_out": mark("risks letting {name} go out"),
    "bad_revolution": mark("turns the order against you"),
    "misses_revolution": mark("misses a revolution"),
    "spends_joker": mark("spends your Joker too soon"),
    "spends_sure_lead": mark("spends a sure lead too soon"),
    "breaks_sure_lead": mark("breaks up a sure lead"),
    "misses_lead": mark("misses a sure trick"),
    "breaks_up": mark("breaks up your {group}"),
    "spends_strength": mark("spends your {cards} too soon"),
    "misses_shedding": mark("misses the {rule}"),
    "keeps_weak": mark("misses a chance to shed your weak {cards}"),
    "more_plays": mark("leaves you further from going out"),
    "gives_up_trick": mark("gives up a trick that you might win"),
    "easily_beaten": mark("is too easy to beat"),
    "wrong_shape": mark("leaves your {shapes} waiting"),
    "weakest_first": mark("leads a play that can wait until last"),
}
# What a play does by each house rule that does not clear the pile.
RULE_FACTS = {
    "revolution": mark("turns the order over with a revolution"),
    "jack_back": mark("turns this trick over with jack back"),
    "seven_give": mark("lets you give {cards} away"),
    "ten_discard": mark("lets you throw {cards} away"),
    "queen_bomber": mark("lets you bomb {ranks}"),
    "five_skip": mark("skips the next player"),
    "equal_skip": mark("skips the next player"),
    "nine_reverse": mark("reverses the direction of play"),
    "suit_lock": mark("locks the pile to {suits}"),
    "number_lock": mark("locks the numbers"),
}
# A move as the subject of a sentence, by phase.
_DOING = {
    "play": mark("playing {cards}"),
    "exchange": mark("returning {cards}"),
    "give": mark("handing over {cards}"),
    "discard": mark("discarding {cards}"),
}
MOST_NAMED = 4  # cards that are named as answers
MOST_GONE = 3  # ranks that are named as gone


def fault(choice: Choice, reason: Reason) -> str:
    """Say in a few words what is wrong with the move."""
    shedding = reason.best.sheds
    return tr(
        FAULTS[reason.kind],
        cards=write_cards(reason.cards),
        group=_group_name(reason.cards) if reason.cards else "",
        name="" if reason.seat is None else choice.names[reason.seat],
        shapes=tr("single cards") if len(reason.best.spent) == 1 else tr("pairs"),
        rule=rule_name(HOUSE_RULES[shedding]) if shedding else "",
    )


def explanation(choice: Choice, reason: Reason) -> str:
    """Say why the fault matters to this hand, and what the best move does instead."""
    return joined([sentence(each) for each in _explaining(choice, reason)])


def _explaining(choice: Choice, reason: Reason) -> list[str]:
    """Return the sentences of an explanation. In them, `doing` and `move` both name the best move."""
    kind, hand, own, best, about, seat = reason
    view = choice.view
    words = {"doing": _doing(choice, best.plan), "move": str(best.plan[0]), "cards": write_cards(about)}
    best_is_play = bool(best.spent) and not choice.picking
    match kind:
        case "foul":
            return [tr("A foul puts you below everybody who has not fouled.")]
        case "only_fouls":
            return [tr("Going out on {cards} is a foul, so keep something else for last.", **words)]
        case "stays_in":
            return [tr("{doing} would empty your hand.", **words)]
        case "misses_run":
            return [tr("Nobody could stop you from playing {plays}.", plays=_run(best))]
        case "lets_out" if seat is not None:
            words["name"] = choice.names[seat]
            words["left"] = spelt(plural(view.hand_sizes[seat], "card"))
            return [tr("{name} has only {left} left, and cannot answer {move}.", **words)]
        case "bad_revolution" | "misses_revolution":
            return [_leaving(_weak_plays(own), len(best.weak), words["doing"])]
        case "spends_joker" if any(JOKER in play.cards and len(play.cards) > 1 for play in best.plays):
            return [_holding(hand), tr("{doing} keeps the Joker to go with your other cards.", **words)]
        case "spends_joker":
            return [_holding(hand), tr("{doing} keeps the Joker to win the lead later.", **words)]
        case "spends_sure_lead" | "breaks_sure_lead" if best_is_play and not view.pile:
            return [tr("You have the lead already. Lead {move}, and keep {cards} to win it back.", **words)]
        case "spends_sure_lead" | "breaks_sure_lead":
            return [_holding(hand), tr("{doing} keeps {cards} to win the lead later.", **words)]
        case "misses_lead" if about:
            return [_unbeatable(best), tr("You could then lead your weak {cards}.", **words)]
        case "misses_lead":
            return [_unbeatable(best), tr("You could then lead what you like.")]
        case "breaks_up" if len(own.plays) <= len(best.plays):
            still = tr("You still have {plays} to get rid of.", plays=_plays(own))
            return [still, tr("{doing} keeps {cards} together.", **words)]
        case "breaks_up" | "more_plays":
            return [_leaving(_plays(own), len(best.plays), words["doing"])]
        case "spends_strength" if best_is_play and view.pile:
            return [tr("{move} is enough here, so save your stronger {cards} for later.", **words)]
        case "spends_strength":
            return [_holding(hand), tr("{doing} saves {cards} to fight for the lead later.", **words)]
        case "misses_shedding":
            return [_holding(hand), tr("{doing} also {does}.", does=_rule(best.sheds, best), **words)]
        case "keeps_weak":
            leaving = _leaving(_weak_plays(own), len(best.weak), words["doing"])
            return [tr("Weak cards seldom get a turn."), leaving]
        case "gives_up_trick":
            return [_holding(hand), _hard_to_beat(own, best)]
        case "easily_beaten":
            return [_hard_to_beat(own, best)]
        case "wrong_shape":
            size = len(best.spent)
            count = sum(len(play.cards) == size for play in hand.plays)
            words["alike"] = spelt(plural(count, "pair") if size > 1 else plural(count, "single card"))
            return [tr("You have {alike}. Lead {move}, and more of them may go in this trick.", **words)]
        case "weakest_first":
            return [
                tr(
                    "Your last play need not win a trick, so {cards} can wait. {move} is harder to beat.",
                    **words,
                )
            ]
    raise ValueError(f"no reason is of the kind {kind!r}")


def contrast(choice: Choice, ranking: Ranking, option: Option) -> str:
    """Set the move's chances beside the best move's. Return "" if they do not differ clearly."""
    found = contrast_for(ranking, option)
    if not found:
        return ""
    best = ranking[0]
    scale = 10 if _differ_in_tenths(found.own, found.best) else 100
    best_is_play = not choice.picking and best.plan != choice.passing
    words = {
        "places": _places(found.places, len(option.places)),
        "often": _often(found.own, scale),
        "best": best.plan[0] if best_is_play else _doing(choice, best.plan),
    }
    is_about_first = found.places == range(1)
    if best.wins and is_about_first:
        return tr("You come {places} {often}, where {best} wins for certain.", **words)
    count = _times(found.best, scale)
    if count == 0:
        other = tr("less than 1")
    elif count == scale:
        other = tr("more than {count}", count=scale - 1)
    else:
        other = tr("about {count}", count=count)
    return tr("You come {places} {often}, where {best} gives {other}.", other=other, **words)


def prospects(option: Option, outcome: Outcome, best: Option) -> str:
    """Say where a good move leads: what is proved, or else how the hand then stands, and its chances."""
    if option.wins and outcome.run:
        return tr("A forced win: {plays}.", plays=_run(outcome))
    if option.wins:
        return tr("A forced win, wherever the hidden cards lie.") if outcome.left else ""
    if option.forced and option.places[-1]:
        return tr("Last place cannot be avoided now.")
    if option.forced:
        return tr("With this you can make sure of {place} place.", place=ordinal(option.places.index(1) + 1))

    said = []
    if _can_name_gone(outcome):
        said.append(_unbeatable(outcome))
    if outcome.left and not outcome.sheds:
        said.append(tr("This leaves you {hand}.", hand=_hand(outcome)))
    if option.places:  # A quick look has no chances.
        hope = hope_of(best)
        often = _often(chance_of(option, hope), 10)
        said.append(tr("You come {places} {often}.", places=_places(hope, len(option.places)), often=often))
    return joined(said)


def rule_facts(outcome: Outcome) -> Iterator[str]:
    """Say what house rules the move brings into play."""
    if outcome.cut:
        yield tr("clears the pile with the {rule}", rule=rule_name(HOUSE_RULES[outcome.cut]))
    yield from (_rule(rule, outcome) for rule in outcome.rules)


def facts(choice: Choice, outcome: Outcome) -> Iterator[str]:
    """Say what is so of any move, good or bad, the weightiest first. There is at least one thing."""
    if choice.forced:
        yield tr("nothing else is legal")
        return
    if not outcome.left:
        yield tr(FAULTS["foul"]) if outcome.fouls else tr("empties your hand")
        return
    if outcome.strands:
        yield tr(FAULTS["only_fouls"], cards=write_cards(outcome.left))
    yield from rule_facts(outcome)
    if outcome.wins_lead and not outcome.cut:
        yield tr("nobody can answer it")
    elif _can_name(outcome.answers or ()):
        yield tr("only {answers} can beat it", answers=_answers(outcome))
    if not outcome.spent:
        yield tr("keeps your hand as it is")
    elif not outcome.sheds:
        yield tr("leaves {plays} to get rid of", plays=_plays(outcome))


def _doing(choice: Choice, plan: Plan) -> str:
    """Name a move so that it can be the subject of a sentence."""
    if choice.ranks:
        ranks = [tr("{rank}s", rank=tr(rank_name(rank))) for rank in ranks_of(plan)]
        return tr("bombing the {ranks}", ranks=listed(ranks)) if ranks else tr("bombing nothing")
    cards = cards_of(plan)
    if not cards:
        return tr("keeping your cards") if choice.picking else tr("passing")
    written = write_cards(cards) if choice.picking else str(plan[0])
    return tr(_DOING[choice.view.phase], cards=written)


def _rule(rule: str, outcome: Outcome) -> str:
    """Say what a play does by one house rule."""
    count = len(outcome.spent)
    if rule != "queen_bomber":
        count = min(count, len(outcome.left))  # Only cards that are left can be given or thrown away.
    return tr(
        RULE_FACTS[rule],
        cards=spelt(plural(count, "card")),
        ranks=spelt(plural(count, "rank")),
        suits=suit_list(outcome.suits) if outcome.suits else "",
    )


def _plays(outcome: Outcome) -> str:
    return spelt(plural(len(outcome.plays), "play"))


def _weak_plays(outcome: Outcome) -> str:
    return spelt(plural(len(outcome.weak), "weak play"))


def _hand(outcome: Outcome) -> str:
    """Count a hand's sure leads beside its weak plays or, where those say little, beside all its plays."""
    sure = spelt(plural(len(outcome.sure), "sure lead")) if outcome.sure else tr("no sure lead")
    if len(outcome.weak) > 1:
        return tr("{weak} and {sure}", weak=_weak_plays(outcome), sure=sure)
    if outcome.sure:
        return tr("{plays}, including {sure}", plays=_plays(outcome), sure=sure)
    return tr("{plays} and no sure lead", plays=_plays(outcome))


def _holding(hand: Outcome) -> str:
    return tr("You have {hand}.", hand=_hand(hand))


def _leaving(own: str, count: int, doing: str) -> str:
    """Set what the move leaves, in words, beside the `count` that the best move leaves."""
    if not count:
        return tr("This leaves you {own}, where {doing} leaves none.", own=own, doing=doing)
    other = spelt(str(count))
    return tr("This leaves you {own}, where {doing} leaves {other}.", own=own, doing=doing, other=other)


def _run(outcome: Outcome) -> str:
    return " → ".join(map(str, outcome.run))


def _can_name_gone(outcome: Outcome) -> bool:
    return 0 < len(outcome.gone) <= MOST_GONE


def _can_name(answers: Sequence[Cards]) -> bool:
    """Return whether there are some answers, and few enough to name them all."""
    return 0 < len(answers) <= FEW and sum(map(len, answers)) <= MOST_NAMED


def _answers(outcome: Outcome) -> str:
    """Name what can beat a play, as in "AS, 2S or JK"."""
    *others, last = (write_cards(answer) for answer in outcome.answers or ())
    if not others:
        return last
    return either([tr(", ").join(others), last])


def _unbeatable(outcome: Outcome) -> str:
    """Say that a play wins its trick, and why if that is quickly said."""
    move = outcome.plan[0]
    if outcome.cut:
        return tr("{move} clears the pile.", move=move)
    if not _can_name_gone(outcome):
        return tr("Nobody can answer {move}.", move=move)
    names = [
        tr("the Joker") if rank == JOKER.rank else tr("the {rank}s", rank=tr(rank_name(rank)))
        for rank in outcome.gone
    ]
    return tr("With {ranks} gone, nobody can beat {move}.", ranks=listed(names), move=move)


def _hard_to_beat(own: Outcome, best: Outcome) -> str:
    """Say how little can beat the best move, as exactly as a short sentence allows."""
    move = best.plan[0]
    answers = best.answers or ()
    if not answers:
        return _unbeatable(best)
    if _can_name(answers):
        return tr("Only {answers} can beat {move}.", answers=_answers(best), move=move)
    if own.answers and all(len(answer) == 1 for answer in (*own.answers, *answers)):
        return tr(
            "Of the cards that you have not seen, {own} beat this, and only {other} beat {move}.",
            own=len(own.answers),
            other=len(answers),
            move=move,
        )
    if own.answers:
        return tr("Far fewer plays can beat {move}.", move=move)
    return tr("Few plays can beat {move}.", move=move)


def _places(places: range, players: int) -> str:
    if places[0] == players - 1:
        return tr("last")
    if places[-1] == 0:
        return tr("first")
    if len(places) == 1:
        return ordinal(places[0] + 1)
    return tr("in the top {count}", count=spelt(str(places[-1] + 1)))


def _times(chance: float, scale: int) -> int:
    """Return a chance as so many times in `scale`. A half is rounded up."""
    return int(chance * scale + 0.5)


def _differ_in_tenths(one: float, other: float) -> bool:
    """Return whether tenths tell two chances apart fairly. "About 9" beside "more than 9" would not."""
    counts = {_times(one, 10), _times(other, 10)}
    return len(counts) == 2 and counts not in ({0, 1}, {9, 10}) and abs(one - other) >= 0.05


def _often(chance: float, scale: int) -> str:
    count = _times(chance, scale)
    if count == 0:
        return tr("less than once in {scale}", scale=scale)
    if count == 1:
        return tr("about once in {scale}", scale=scale)
    if count == scale:
        return tr("more than {count} times in {scale}", count=scale - 1, scale=scale)
    return tr("about {count} times in {scale}", count=count, scale=scale)


def _group_name(group: Cards) -> str:
    real = [card for card in group if not card.is_joker]
    if not real:
        return tr("pair of Jokers")
    if real[0].rank != real[-1].rank:
        return tr("straight in {suit}", suit=tr(SUIT_NAMES[real[0].suit]))
    rank = tr(rank_name(real[0].rank))
    return tr("pair of {rank}s", rank=rank) if len(group) == 2 else tr("set of {rank}s", rank=rank)
