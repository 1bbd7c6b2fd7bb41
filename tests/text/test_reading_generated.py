"""What must hold for every reply, tried on generated ones."""

import json
from functools import cache

from helpers import positions, random_rules
from hypothesis import given, settings
from hypothesis import strategies as st
from seeded import quickly
from text.views import leading

from daifugo_env import IllegalMoveError
from daifugo_env.core.cards import SUIT_NAMES, SUIT_SYMBOLS
from daifugo_env.core.moves import rank_name
from daifugo_env.text import read_reply


@cache
def varied_views():
    """Positions of every phase, under mixes of every rule."""
    views = []
    for seed in range(8):
        games = positions(random_rules(seed, rounds=2, rare=True), seed)
        views += [game.view(game.turn) for game in games if game.turn is not None]
    return views


def test_every_legal_move_is_read_in_the_notation_and_by_its_name():
    for view in varied_views():
        moves = view.legal_moves()
        for move in moves[:: max(len(moves) // 4, 1)]:
            assert read_reply(f"Hmm.\n<answer>{move}</answer>", view) == move
            if sum(other.name == move.name for other in moves) == 1:
                assert read_reply(f"**{move.name}**", view) == move
    assert {view.phase for view in varied_views()} == {"exchange", "play", "give", "discard", "bomb"}


@cache
def plays_of_several_cards():
    return [(view, move) for view in varied_views() for move in view.legal_moves() if len(move.cards) > 1]


def spellings(card, stands_for):
    if card.is_joker:
        return [f"{joker}={stands_for}" if stands_for else joker for joker in ("JK", "Joker")]
    rank, symbol = str(card)[0].replace("T", "10"), SUIT_SYMBOLS[card.suit]
    words = f"the {rank_name(card.rank)} of {SUIT_NAMES[card.suit]}"
    return [str(card), str(card).lower(), rank + symbol, symbol + rank, words]


DRESS = ["{}", "**{}**", "`{}`", '"{}"', "[{}]", "<b>{}</b>", r"\text{{{}}}", "${}$"]
GAPS = [" ", ", ", "; ", " and ", " + ", "\u2013", "\n", "\r\n", "\n- ", "、"]
MARKS = ["{}", "<answer>{}</answer>", r"\boxed{{{}}}", "Final answer: {}", "**Move:**\n{}"]
ODD_DRESS = ["({})", "<{}>", r"\boxed{{{}}}", "<answer>{}</answer>", "\nMove: {}", '{{"move": "{}"}}']
ODD_GAPS = ["", "\n\n", "/", " | ", " or ", ". ", " then ", " together with ", " と ", " \U0001f44d "]


@st.composite
def marked_plays(draw, dress, gaps):
    """A view, a play of several cards, and a reply that marks all of those cards."""
    view, move = draw(st.sampled_from(plays_of_several_cards()))
    cards = draw(st.permutations(list(zip(move.cards, move.stands_for, strict=True))))
    style = draw(st.integers(0, 4))
    written = [(each := spellings(*card))[style % len(each)] for card in cards]
    if draw(st.integers(0, 5)) == 0:
        return view, move, json.dumps({"move": written, "why": "KC"}, indent=draw(st.sampled_from([None, 2])))
    first, *others = (draw(st.sampled_from(dress)).format(card) for card in written)
    answer = first + "".join(draw(st.sampled_from(gaps)) + card for card in others)
    return view, move, draw(st.sampled_from(MARKS)).format(answer)


@settings(quickly, max_examples=300)
@given(marked_plays(DRESS, GAPS))
def test_a_play_is_read_in_any_markup_and_over_any_lines(case):
    view, move, reply = case
    try:
        assert read_reply(reply, view) == move
    except IllegalMoveError as error:
        assert "a small s" in str(error)  # "7s joker" may be several sevens


# Words between two marks withdraw the first, so marks are parted only by what parts cards.
@settings(quickly, max_examples=600)
@given(
    marked_plays(DRESS, GAPS + ODD_GAPS) | marked_plays(DRESS + ODD_DRESS, [*GAPS, "", "\n\n", " or ", "/"])
)
def test_no_reply_is_read_as_part_of_what_it_marked(case):
    view, move, reply = case
    try:
        read = read_reply(reply, view)
    except IllegalMoveError:
        return
    assert read == move


WORDS = [
    *["7S", "7h", "JK", "=", "pass", "pair of", "five", "jokers", "9s", "name", "K", "below 3", "above 2"],
    *["of", "hearts", "straight in", "to", "2", "3", "<answer>", "</answer>", "{0}", "%s", "\x1b[2J", "the"],
    *["\ue000", "\ud800", "\u212a", "\u017fingle", "s\u0131x", "\u0130", "\n", ".", "**", "play", "-", "or"],
    *["Move:", "\\boxed{", "}", '{"move":', '"', "(", "♠", "10", "\\\u017fpadesuit", "\\SPADESUIT", "sixes"],
]


@settings(quickly, max_examples=400)
@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8),
    st.sampled_from(["", " "]),
    st.sampled_from(["{}", "<answer>{}</answer>", "<answer>8S</answer>{}", "Move: {}<answer>8S</answer>"]),
)
def test_any_text_is_a_legal_move_or_a_short_plain_error(words, gap, frame):
    view = leading()
    try:
        assert read_reply(frame.format(gap.join(words)), view) in view.legal_moves()
    except IllegalMoveError as error:
        assert str(error).isascii() and str(error).isprintable() and len(str(error)) < 300
