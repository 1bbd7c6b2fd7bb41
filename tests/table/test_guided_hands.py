"""The guided hands, played through the window."""

import re

import pygame
import pytest

from daifugo_env import Game, Rules
from daifugo_env.core.cards import parse_cards
from daifugo_env.core.moves import rank_name, readings
from daifugo_env.core.rules import DEFAULTS, PRESETS
from daifugo_env.match.summary import in_force
from daifugo_env.table.practice.hands import BASICS, HANDS
from daifugo_env.table.scenes.choice import cards_of, ranks_of
from daifugo_env.table.text.glossary import HOUSE_RULES
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.setup import Setup


def finish(person):
    """Do as the hand says, up to its last button."""
    while True:
        yield from person.wait(lambda: {"next", "hint", "ok"} & set(person.controls))
        if "next" in person.controls:
            return
        if "ok" in person.controls:
            yield from person.use("ok")
            continue
        wanted = person.screen.wanted
        yield from person.select(cards_of(wanted))
        for rank in ranks_of(wanted):
            yield from person.pick_rank(rank)
        yield from person.use("pass" if wanted[0].kind == "pass" else "play")


def events(game, hand):
    for moves, note in hand.script():
        for move in moves:
            if (game.turn == 0) != bool(note):
                raise ValueError(f"{move} is not that seat's")
            game.play(move)
    return [game.view(0).locked_suits, game.rules.deck, len(game.blind), *game.events()]


def test_every_house_rule_has_a_hand():
    assert set(HANDS) == {*BASICS, *HOUSE_RULES}


@pytest.mark.parametrize("rule", HOUSE_RULES)
def test_a_rules_hand_goes_otherwise_without_it(rule):
    hand = HANDS[rule]
    game = hand.deal()
    assert in_force(game.rules, rule) or rule == "tribute"
    if rule == "forbidden_finish":  # which the hand avoids
        for move in ("4C", "pass", "pass"):
            game.play(move)
        assert game.view(0).would_foul("2S")
        return
    told = events(game, hand)
    rules = game.rules.replace(**{rule: 13 if rule == "ranks" else type(DEFAULTS[rule])()})
    leader = 1 if rule == "diamond_three_leads" else hand.leader  # as a draw might have it
    try:
        otherwise = events(Game.from_hands(rules, hand.hands, leader, hand.previous, hand.exchange), hand)
    except ValueError:
        otherwise = None
    assert otherwise != told


@pytest.mark.parametrize("id", BASICS)
def test_a_basic_hand_names_the_cards_wherever_it_would_refuse_others(id):
    game = HANDS[id].deal()
    for moves, note in HANDS[id].script():
        others = [move for move in game.legal_moves() if move.cards and str(move) not in moves]
        cards = [card for move in moves if note and others for card in readings(move)[0].cards]
        for card in cards:
            name = "Joker" if card.is_joker else rank_name(card.rank)
            assert re.search(rf"(your|the) (new |three )?{name}s?\b", note), note
        for move in moves:
            game.play(move)


def test_a_first_launch_leads_through_the_basics_and_may_stop_there(person, home, written):
    def script():
        yield from person.press(pygame.K_RETURN)
        for _ in BASICS:
            yield from finish(person)
            yield from person.use("next")
        yield from person.press(pygame.K_ESCAPE)
        assert person.screen.focus == "new_match"
        yield from person.use("learn")
        assert person.screen.focus == "revolution"

    home.play(person, script())
    assert home.settings.practised == {f"hand {id}": True for id in BASICS}
    assert {"Guided hand", "The Joker", "Tycoon", "Select 9♠, then choose Play"} <= set(written)
    assert not [line for line in written if line.endswith((" pt", " pts", "TOTAL")) or "Round 1" in line]
    assert not (home.path / "match.json").exists()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_hand_can_be_finished(clicker, home, written, language):
    def script():
        yield from clicker.use("learn")
        for id in HANDS:
            yield from clicker.use(id)
            yield from finish(clicker)
            yield from clicker.use("next")

    home.save(Game(seed=0))
    home.play(clicker, script(), "--language", language)
    assert set(home.settings.practised) == {hand.key for hand in HANDS.values()}
    assert not [line for line in written if line.endswith("…") and len(line) > 12]


def test_another_move_is_explained_and_not_made(clicker, home, written):
    def script():
        yield from clicker.use("learn")
        yield from clicker.wait_for_turn()
        for cards, said in (
            ("4H", "It must be higher than 5♦"),
            ("4H KD", "That is legal, but not this time"),
        ):
            yield from clicker.select(parse_cards(cards))
            assert said in " ".join(written)
            assert not {"play", "pass"} & set(clicker.controls)
        for button in ("hint", "play", "leave"):
            yield from clicker.use(button)
        assert clicker.screen.focus == "learn"

    home.play(clicker, script())
    assert "You played 9♠" in written
    assert home.settings.practised == {}


def test_a_hand_is_reached_from_its_switch_and_from_help_in_a_match(person, home):
    def script():
        for button in ("new_match", "change", "eight_cut try"):
            yield from person.use(button)
        yield from finish(person)
        yield from person.use("next")
        assert isinstance(person.screen, Setup)
        for button in ("back", "continue"):
            yield from person.use(button)
        yield from person.wait_for_turn()
        table = person.screen
        yield from person.use("help")
        yield from person.press(pygame.K_RIGHT)
        yield from person.use("try revolution")
        yield from finish(person)
        yield from person.use("next")
        assert (type(person.screen), person.window.backdrop) == (Help, table)
        for button in ("hands", "coup", "leave", "close", "close"):
            yield from person.use(button)
        assert person.screen.choice

    home.save(Game.from_hands(Rules(players=3), ["3C KS", "4S 5S", "4D 5D"], leader=0))
    home.play(person, script())
    assert (list(home.settings.practised), home.game.moves) == (["hand eight_cut", "hand revolution"], [])
    assert home.settings.rules == PRESETS["simple"]
