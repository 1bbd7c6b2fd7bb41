import random
import re

import pytest

from daifugo_env import PRESETS, Game, Rules
from daifugo_env.core.cards import parse_card
from daifugo_env.match import showing


def played(rules, moves, seed=0):
    game = Game(rules, seed)
    rng = random.Random(seed)
    while len(game.moves) < moves and game.turn is not None:
        game.play(rng.choice(game.legal_moves()))
    return game


def cards_in(source):
    """Every card that the source names: as a drawing, in a sentence, or in notation."""
    text = source.partition("</style>")[2].replace("<br>", "")
    words = re.findall(r"(?:10|[2-9JQKA])[♠♥♦♣]|\b[2-9TJQKA][SHDC]\b|JK|Joker", text)
    return {parse_card(word.upper()) for word in words}


def frames_of(game):
    return re.split(r'<div class="frame"', game._repr_html_())[1:]


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize("moves", [0, 25, 110, 100_000])
def test_a_view_shows_its_hand_and_no_card_that_it_has_not_seen(rules, moves):
    game = played(Rules.preset(rules, rounds=2), moves)
    for seat in range(game.rules.players):
        view = game.view(seat)
        seen = {card for turn in view.history if turn.move for card in turn.move.cards}
        named = {card for turn in view.history if turn.move for card in turn.move.stands_for if card}
        seen |= {*view.hand, *view.tribute, *(parse_card(card, imaginary=True) for card in named)}
        assert set(view.hand) <= cards_in(view._repr_html_()) <= seen


def test_a_views_source_is_the_same_wherever_the_hidden_cards_lie():
    game = played("all-in", 20)
    view = game.view(1)
    other = view.sample_game(seed=1)
    assert other.hand(2) != game.hand(2)
    assert other.view(1)._repr_html_() == view._repr_html_()


def test_a_game_has_a_step_for_each_move_and_opens_at_the_last():
    game = played("standard", 12)
    frames = frames_of(game)
    assert [frame.startswith(" hidden") for frame in frames] == [True] * 12 + [False]
    assert 'max="12" value="12"' in game._repr_html_()
    for number, frame in enumerate(frames):
        then = game.at(number)
        held = {card for seat in range(4) for card in then.hand(seat)}
        on_the_pile = set(then.pile.cards if then.pile else ())
        assert cards_in("</style>" + frame.partition('class="felt"')[2]) - on_the_pile == held


def test_a_long_game_keeps_its_latest_steps_and_says_where_the_others_are(monkeypatch):
    monkeypatch.setattr(showing, "MOST_STEPS", 5)
    game = played(Rules.preset("simple", rounds=1), 100_000)
    frames = frames_of(game)
    assert len(frames) == 6
    assert f"game.at({len(game.moves) - 5})" in frames[0]
    assert "The match is over" in frames[-1]
