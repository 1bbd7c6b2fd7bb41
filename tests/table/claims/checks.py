"""A check for each thing that the coach can say. It is given the move, and the blanks of its wording."""

import re

from referee import JOKER, plays_in

from .deal import power, rank_of
from .phrases import NAMES, RANK_NAMES, is_about, number, pattern_for

CLAIMS = []  # each a pattern and its check; the first pattern that fits is used


def claim(*wordings):
    def register(check):
        for wording in wordings:
            CLAIMS.append((pattern_for(wording), check))
        return check

    return register


def holds(text, move):
    """Return whether these words are true of the move. Words that no claim covers are an error."""
    for pattern, check in CLAIMS:
        if found := pattern.fullmatch(text):
            return bool(check(move, *found.groups()))
    raise AssertionError(f"nothing checks {text!r}")


# The figures


@claim("You come PLACES OFTEN")
def _chances(move, places, often):
    return is_about(move.chance(places), often)


@claim(r"You come PLACES OFTEN, where DOING gives ((?:about|less than|more than) \d+)")
def _contrast(move, places, often, best, other):
    gain = move.best.chance(places) - move.chance(places)
    return (
        move.best.is_named(best)
        and is_about(move.chance(places), often)
        and is_about(move.best.chance(places), other, int(often.split()[-1]))
        and (gain < 0 if places == "last" else gain > 0)
        and not often.replace("once", "1").startswith(other + " ")
    )


@claim("You come first OFTEN, where DOING wins for certain")
def _contrast_with_a_win(move, often, best):
    return move.best.is_named(best) and _is_certain(move.best, "1st") and _chances(move, "first", often)


@claim("With this you can make sure of PLACES place", "(last) place cannot be avoided now")
def _is_certain(move, place):
    return move.option.forced and move.chance(place.lower()) == 1


@claim("A forced win, wherever the hidden cards lie", "A forced win: RUN")
def _wins(move, run=None):
    return _is_certain(move, "first") and (not run or move.runs_out(run))


# The rules


@claim("nothing else is legal")
def _forced(move):
    return move.decision.table.legal_moves() == {"pass"}


@claim("goes out with a foul", "A foul puts you below everybody who has not fouled")
def _fouls(move):
    return move.seat in move.table.fouled


@claim("empties your hand")
def _empties(move):
    return not move.left and not _fouls(move)


@claim("leaves only CARDS to finish on", "Going out on CARDS is a foul, so keep something else for last")
def _strands(move, cards):
    plays = plays_in(tuple(move.left), move.rules)
    return sorted(cards.split()) == sorted(move.left) and all(map(move.leading().may_not_finish, plays))


@claim("clears the pile with the (.+)")
def _cuts(move, rule):
    before = move.decision.table
    play = move.play
    if rule in ("Sandstorm", "3♠ counter"):
        return play and (before.is_sandstorm(play) if rule == "Sandstorm" else before.is_counter(play))
    return play and before.cuts(play) and rule[0] in {face[0] for face in play.faces}


@claim("CARDS clears the pile")
def _named_cut(move, cards):
    table = move.which(cards).table
    return (table.pile, table.turn) == (None, move.seat)


@claim("turns the order over with a revolution")
def _revolts(move):
    return move.table.revolution != move.decision.table.revolution


@claim("turns this trick over with jack back")
def _jack_back(move):
    return move.table.jack_back and not move.decision.table.jack_back


@claim("lets you (give|throw) NUM cards? away", "lets you (bomb) NUM ranks?")
def _sheds(move, verb, count):
    most = move.play and (move.play.size if verb == "bomb" else min(move.play.size, len(move.left)))
    return move.table.phase == verb.replace("throw", "discard") and most == number(count)


@claim("skips the next player")
def _skips(move):
    return move.play and move.table.skips


@claim("reverses the direction of play")
def _reverses(move):
    return move.table.direction != move.decision.table.direction


@claim("locks the pile to (.+)")
def _locks(move, suits):
    named = {suit[0].upper() for suit in re.findall("spades|hearts|diamonds|clubs", suits)}
    return named == move.table.lock and named != move.decision.table.lock


@claim("locks the numbers")
def _locks_numbers(move):
    return move.table.numbers_locked and not move.decision.table.numbers_locked


# What can beat a play


@claim("nobody can answer it", "Nobody can answer CARDS")
def _unanswerable(move, cards=None):
    move = move.which(cards) if cards else move
    return move.play and not move.answers


@claim("With (the .+) gone, nobody can beat CARDS")
def _gone(move, ranks, cards):
    names = {RANK_NAMES.get(name, name) for name in re.findall(r"the (\w+?)s?\b", ranks)}
    held = [*move.decision.unseen, *(card for hand in move.decision.table.hands for card in hand)]
    return names.isdisjoint(map(rank_of, held)) and _unanswerable(move, cards)


@claim("only EITHER can beat it", "Only EITHER can beat CARDS")
def _only(move, answers, cards=None):
    move = move.which(cards) if cards else move
    return move.answers == {tuple(sorted(answer.split())) for answer in re.split(", | or ", answers)}


@claim(r"Of the cards that you have not seen, NUM beat this, and only NUM beat CARDS")
def _counts_answers(move, own, other, best):
    return move.best.is_named(best) and (len(move.answers), len(move.best.answers)) == (int(own), int(other))


@claim("Far fewer plays can beat CARDS", "is too easy to beat")
def _far_fewer(move, best=None):
    is_best = not best or move.best.is_named(best)
    good = [each for option, each in move.decision.moves.items() if not option.grade]
    is_easiest = move.play and all(len(move.answers) > len(each.answers) for each in good)
    return is_best and is_easiest and len(move.answers) >= 2 * len(move.best.answers)


@claim("CARDS is harder to beat")
def _harder(move, best):
    return move.best.is_named(best) and len(move.best.answers) < len(move.answers)


@claim("Few plays can beat CARDS")
def _few(move, best):
    return move.best.is_named(best) and len(move.best.answers) <= 3


@claim(r"risks letting (\w+) go out")
def _risks(move, name):
    size = len(move.table.hands[NAMES.index(name)])
    return any(len(answer) == size for answer in move.answers)


@claim(r"(\w+) has only NUM cards? left, and cannot answer CARDS")
def _shut_out(move, name, count, best):
    size = len(move.decision.table.hands[NAMES.index(name)])
    return (
        size == number(count) and move.best.is_named(best) and all(len(a) > size for a in move.best.answers)
    )


@claim("misses a sure trick", "You could then lead what you like")
def _misses_trick(move):
    return _unanswerable(move.best) and not _unanswerable(move)


@claim("gives up a trick that you might win")
def _gives_up(move):
    return move.words == ["pass"] and move.best.play


@claim("misses a sure way out")
def _misses_run(move):
    # That the best move has a run is checked where the note names it.
    return move.left and not (_unanswerable(move) and move.counts["play"] - move.counts["sure lead"] <= 1)


@claim("Nobody could stop you from playing RUN")
def _run(move, run):
    return move.best.runs_out(run)


# The hand


@claim("keeps your hand as it is")
def _keeps_all(move):
    return not move.spent


@claim(
    r"leaves (\w+ plays?) to get rid of", r"You still have (\w+ plays?) to get rid of", "This leaves you HAND"
)
def _leaves(move, words):
    return move.has(words)


@claim("You have HAND")
def _held(move, words):
    return move.before.has(words)


@claim("This leaves you NUM (weak play|play)s?, where DOING leaves NUM")
def _leaves_more(move, own, what, best, other):
    counts = number(own), 0 if other == "none" else number(other)
    return move.best.is_named(best) and (move.counts[what], move.best.counts[what]) == counts


@claim("leaves you further from going out")
def _longer(move):
    good = [each for option, each in move.decision.moves.items() if not option.grade]
    return all(move.counts["play"] > each.counts["play"] for each in good)


@claim("misses going out")
def _stays_in(move):
    return move.left and _empties(move.best)


@claim("DOING would empty your hand")
def _best_empties(move, best):
    return move.best.is_named(best) and _empties(move.best)


@claim("turns the order against you", "misses a revolution")
def _wrong_order(move):
    return _revolts(move) != _revolts(move.best) and move.counts["weak play"] > move.best.counts["weak play"]


@claim("spends your (Joker) too soon", "spends your CARDS too soon")
def _spends(move, cards):
    return set(cards.replace("Joker", JOKER).split()) <= set(move.spent)


@claim("(spends) a sure lead too soon", "(breaks) up a sure lead")
def _spends_sure(move, verb):
    sure = [play for split in move.before.splits for play in split if move.before.is_sure(play)]
    touched = [set(play.cards) for play in sure if set(play.cards) & set(move.spent)]
    is_used = any((cards <= set(move.spent)) == (verb == "spends") for cards in touched)
    return is_used and move.counts["sure lead"] < move.before.counts["sure lead"]


@claim(
    "DOING keeps the (Joker) to (?:win the lead later|go with your other cards)",
    "DOING keeps CARDS together",
    "DOING saves CARDS to fight for the lead later",
)
def _best_keeps(move, best, cards):
    cards = cards.replace("Joker", JOKER)
    return move.best.is_named(best) and move.best.keeps(cards) and set(cards.split()) & set(move.spent)


@claim("DOING keeps CARDS to win the lead later", "Lead CARDS, and keep CARDS to win it back")
def _best_keeps_sure(move, best, cards):
    plays = (play for play in plays_in(tuple(move.best.left), move.rules) if play.cards == cards.split())
    return _best_keeps(move, best, cards) and any(map(move.best.is_sure, plays))


@claim("You have the lead already")
def _leads(move):
    return move.play and not move.decision.table.pile


@claim("CARDS is enough here, so save your stronger CARDS for later")
def _enough(move, best, cards):
    low_wins = move.decision.table.revolution
    is_stronger = all(power(a, low_wins) > power(b, low_wins) for a in cards.split() for b in move.best.spent)
    return move.decision.table.pile and is_stronger and _best_keeps(move, best, cards)


@claim(r"breaks up your (?:pair|set) of (\w+)s", "breaks up your straight in (.+)")
def _breaks(move, name):
    def is_it(play):
        if name in ("spades", "hearts", "diamonds", "clubs"):
            return play.kind == "straight" and play.suits == {name[0].upper()}
        return play.kind != "straight" and rank_of(play.cards[0]) == RANK_NAMES.get(name, name)

    groups = [play for split in move.before.splits for play in split if is_it(play)]
    is_split = any(0 < len(set(play.cards) & set(move.spent)) < play.size for play in groups)
    return is_split and move.counts["play"] >= move.before.counts["play"]


@claim("misses the (7-give|10-discard|Queen bomber)")
def _misses_shedding(move, rule):
    phase = {"7": "give", "1": "discard", "Q": "bomb"}[rule[0]]
    return move.best.table.phase == phase and move.table.phase == "play"


@claim("DOING also (lets you .+)")
def _best_sheds(move, best, does):
    return move.best.is_named(best) and holds(does, move.best)


def _is_weak(move, cards):
    return any(
        play.cards == cards.split() and move.is_weak(play) for play in plays_in(tuple(move.left), move.rules)
    )


@claim("misses a chance to shed your weak CARDS")
def _keeps_weak(move, cards):
    is_more = move.counts["weak play"] > move.best.counts["weak play"]
    return is_more and _is_weak(move, cards) and set(cards.split()) <= set(move.best.spent)


@claim("You could then lead your weak CARDS")
def _could_lead(move, cards):
    return _unanswerable(move.best) and _is_weak(move.best, cards)


@claim("Weak cards seldom get a turn")
def _has_weak(move):
    return move.counts["weak play"]


@claim("leaves your (single card|pair)s waiting")
def _other_shape(move, shape):
    size = 2 if shape == "pair" else 1
    return _leads(move) and move.play.size != size and move.best.play.size == size


@claim("You have NUM (single card|pair)s")
def _alike(move, count, shape):
    sizes = [[play.size for play in split] for split in move.before.splits]
    return any(each.count(2 if shape == "pair" else 1) == number(count) for each in sizes)


@claim("Lead CARDS, and more of them may go in this trick")
def _can_follow(move, best):
    table = move.best.table
    plays = plays_in(tuple(move.best.left), move.rules)
    return move.best.is_named(best) and move.best.answers and any(map(table.beats, plays))


@claim("leads a play that can wait until last", "Your last play need not win a trick, so CARDS can wait")
def _weakest(move, cards=None):
    low_wins = move.decision.table.revolution
    weakest = min(power(card, low_wins) for card in move.before.left)
    is_weakest = _leads(move) and any(power(card, low_wins) == weakest for card in move.spent)
    is_whole = any(move.play in split for split in move.before.splits)
    is_kept = move.best.keeps(" ".join(move.spent)) and (not cards or cards.split() == move.spent)
    return is_weakest and is_whole and is_kept and not move.before.leading().may_not_finish(move.play)
