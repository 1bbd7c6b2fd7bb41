"""What `daifugo replay` and `daifugo review` show of a saved game, and what they withhold."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from helpers import played, positions

from daifugo_env import Game, Rules
from daifugo_env.arena import arena
from daifugo_env.cli import main, replay, review
from daifugo_env.core.cards import write_cards
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder

RULES = Rules.preset("standard", players=3, rounds=2, blind=2)
SEED = 918273
ALONE, FRIENDS = (), ("Ann", "Bo", "")


@pytest.fixture
def daifugo(tmp_path, capsys):
    def run(*words):
        assert main([*map(str, words), "--folder", str(tmp_path), "--language", "en"]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def reviewed(monkeypatch):
    """In place of the search: the seat of each review, and every round that its window could turn to."""
    calls = []

    def note(judged, rounds, seat, settings=None):
        calls.append((seat, [each.index for each in judged.rounds]))

    monkeypatch.setattr(review, "_print", note)
    monkeypatch.setattr(review, "_show", note)
    return calls


def in_the_second_round():
    return next(game for game in positions(RULES, SEED) if game.round and game.pile)


def at_the_table(folder, game, people):
    DataFolder(folder, pytest.fail).save_match(Match(game, ("easy", "easy"), people))


@pytest.mark.parametrize(("people", "shown"), [(ALONE, [0]), (FRIENDS, [])])
def test_a_replay_withholds_the_round_under_way_and_the_seed(people, shown, daifugo, tmp_path):
    at_the_table(tmp_path, game := in_the_second_round(), people)
    printed = daifugo("replay")
    finished, under_way = printed.split("Round 2 of 2")
    hands = [write_cards(event.cards) for event in game.events() if event.kind == "deal"]
    assert all(hand in finished for hand in hands[:3])
    assert [seat for seat, hand in enumerate(hands[3:]) if hand in under_way] == shown
    assert ("Blind" in finished, "Blind" in under_way, str(SEED) in printed) == (True, False, False)
    assert f"played {game.pile}" in under_way
    assert people == ALONE or not [
        card for card in game.rules.deck if str(card) in under_way.split("played")[0]
    ]


@pytest.mark.parametrize(("people", "shown"), [(ALONE, {0}), (FRIENDS, set())])
def test_so_does_its_window(people, shown, daifugo, tmp_path, monkeypatch):
    screens = []
    monkeypatch.setattr(replay, "opened_window", lambda _: nullcontext(SimpleNamespace(run=screens.append)))
    at_the_table(tmp_path, in_the_second_round(), people)
    daifugo("replay", "--window")
    (screen,) = screens
    open_hands = [set(), set()]  # by round
    while screen._exists(screen.step):
        open_hands[screen.scene.round] |= {at for at, seat in enumerate(screen.scene.seats) if any(seat.hand)}
        screen.step += 1
    assert open_hands == [{0, 1, 2}, shown]


def test_a_finished_match_and_any_plain_game_are_shown_whole(daifugo, tmp_path):
    at_the_table(tmp_path, finished := played(RULES, SEED), FRIENDS)
    (unfinished := in_the_second_round()).save(tmp_path / "game.json")
    for game, name in ((finished, "match.json"), (unfinished, "game.json")):
        printed = daifugo("replay", tmp_path / name)
        assert f"seed {SEED}" in printed
        assert all(write_cards(event.cards) in printed for event in game.events() if event.kind == "deal")


@pytest.mark.parametrize("flags", [[], ["--window"]])
def test_only_one_s_own_round_under_way_is_reviewed(flags, daifugo, reviewed, tmp_path):
    at_the_table(tmp_path, in_the_second_round(), ALONE)
    daifugo("review", *flags)
    daifugo("review", "--seat", 1, *flags)
    assert reviewed == [(0, [0, 1]), (1, [0])]
    assert main(["review", "--folder", str(tmp_path), "--seat", "1", "--round", "2"]) == 1


def test_a_record_is_told_by_its_players_names_and_the_scored_bot_is_reviewed(daifugo, reviewed, tmp_path):
    arena("heuristic", "random", "mini", matches=1, name="runs/mine\x1b[2J", records=tmp_path / "records")
    (record,) = tmp_path.glob("records/*seat1.json")
    first, second = Game.load(record).scores
    printed = daifugo("replay", record)
    assert "Player 0: random\nPlayer 1: runs/mine\\x1b[2J\n" in printed
    assert rf"Scores: Random (0) {first}, mine\x1b[2J (1) {second}" in printed
    daifugo("review", record)
    daifugo("review", record, "--seat", 0)
    assert [seat for seat, _ in reviewed] == [1, 0]
