import re
from pathlib import Path

import numpy as np
import pytest

from daifugo_env import BadFileError, Game
from daifugo_env.cli import main
from daifugo_env.uecda import log, read_log
from scripts.figures import uecda_score

LOG = Path(__file__).parents[1] / "data" / "uecda_server.log"
TEXT = LOG.read_text()
NAMES = ("default #0", "heuristic", "rascal #2", "default #3", "rascal #4")


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "a.log").write_bytes(text.encode(encoding))
        return tmp_path / "a.log"

    return save


def records(path):
    return [(logged.names, logged.game().to_dict()) for logged in read_log(path)]


def test_the_games_score_what_the_server_says_stalemates_too():
    totals, stalemates = np.zeros(5, int), 0
    for logged, said in zip(read_log(LOG), re.findall("%points% (.*)", TEXT), strict=True):
        game = Game.from_dict(logged.game().to_dict())
        totals[list(logged.players)] += game.scores
        stalemates += sum(bool(game.hand(seat)) for seat in range(5)) > 1
        assert totals.tolist() == list(map(int, said.split()))
        assert logged.names == tuple(NAMES[player] for player in logged.players)
    assert stalemates >= 3


def test_a_refused_attempt_is_a_pass():
    assert "%play%  0DTDJDQDKEE 4SAEE 3EE" in TEXT
    assert list(map(str, read_log(LOG)[0].game().moves[:3])) == ["TD JD QD KD", "pass", "pass"]


@pytest.mark.parametrize(
    ("logged", "move"),
    [
        ("Kx", "JK"),
        ("MxD3D4", "JK=-D 3D 4D"),
        ("DAD2Mx", "AD 2D JK=+D"),
        ("S7L7", "7S JK=7H"),
        ("S7H7D7C7J7", "7S 7H 7D 7C JK"),
        *(
            (refused, "pass")
            for refused in ("J3", "S7J7", "S7H7D7C7J3", "D3D4Mx", "S7L8", "Dx", "S2", "KxLx")
        ),
    ],
)
def test_a_joker_is_read_from_where_it_was_sent(logged, move):
    game = Game.from_hands(log.RULES, ["3D 4D 7S 7H 7D 7C AD 2D JK", "3S", "3H", "3C", "4S"])
    log._attempt(game, logged)
    assert str(game.moves[0]) == move


def test_a_log_as_windows_saves_it_is_the_same(saved):
    assert records(saved(TEXT.replace("\n", "\r\n") + "\r\n", "utf-8-sig")) == records(LOG)
    assert records(saved(TEXT.replace("\n", "\r"))) == records(LOG)


def test_a_log_cut_off_anywhere_keeps_what_is_whole(saved):
    start, end = TEXT.index("%00002%mibun"), TEXT.index("%00002%points")
    whole, lengths = read_log(LOG)[2].game(), set()
    for cut in [*range(start, end - 1, 4), end - 2]:
        games = read_log(saved(TEXT[:cut]))
        assert len(games) == 2 + (cut >= TEXT.index("\n%00002%change") - 1)
        if len(games) == 3:
            game = games[2].game()
            assert game.turn is not None  # It was a stalemate, whose lot only the result tells.
            assert game.moves == whole.moves[: len(game.moves)]
            lengths.add(len(game.moves))
    assert (min(lengths), max(lengths)) == (0, len(whole.moves) - 1)
    assert read_log(saved(TEXT[: end - 1]))[2].game().orders == whole.orders


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("%RULE_5TOBI% NO", "%RULE_5TOBI% YES", "tournament's rules: RULE_5TOBI"),
        ("%00000%seat% 43210\n", "", "line 23 holds palyer_cards, where seat is due"),
        ("%00000%seat% 43210", "%00000%seat% 43211", "line 22, must hold each"),
        ("%00000%seat% 43210", "hello", "line 23 is not a whole line"),
        ("%00000%result% 10324", "%00000%result% 01324", "line 22 is damaged: its plays do not lead"),
        (" 0DTDJDQDKEE", " 1DTDJDQDKEE", "play 1, 1DTDJDQDKEE, is out of turn"),
        ("14S5D9EE", "14S3D9EE", "line 29 is damaged.*3S"),
        (TEXT, TEXT[:200], "holds no game"),
    ],
    ids=range(8),
)
def test_damage_is_named(old, new, cause, saved):
    with pytest.raises(BadFileError, match=rf"a\.log.*{cause}"):
        records(saved(TEXT.replace(old, new)))


def test_replay_opens_any_game_of_a_log(capsys, saved):
    assert main(["replay", str(saved(TEXT.replace("heuristic", "a\x1b[2J"))), "--game", "2"]) == 0
    printed = capsys.readouterr().out
    assert "Game 2 of 8" in printed
    assert r"Scores: rascal #4 1, default #3 4, rascal #2 2, a\x1b[2J 5, default #0 3" in printed
    assert main(["replay", str(LOG), "--game", "9"]) == 1
    assert "from 1 to 8, not 9" in capsys.readouterr().err


def test_the_script_scores_the_finished_games_of_every_piece(saved, capsys):
    uecda_score.main([LOG, saved(TEXT[: TEXT.index("%00002%play")])], player="heuristic", multiple=0)
    printed = capsys.readouterr().out
    assert "Games: 10. Blocks: 3." in printed
    assert re.search(r"\| heuristic \| (4\.80 ± \S+) \| \1 \| 4\.50 \|", printed)
    assert "| heuristic minus default #0 | +1.00 ± " in printed


def test_pieces_need_the_same_programs_but_in_any_order(saved, capsys):
    names = "default heuristic rascal default rascal"
    uecda_score.main([LOG, saved(TEXT.replace(names, "rascal heuristic default default rascal"))], multiple=0)
    assert "Games: 16." in capsys.readouterr().out
    with pytest.raises(ValueError, match="has other players"):
        uecda_score.main([LOG, saved(TEXT.replace(names, "default heuristic default default rascal"))])


@pytest.mark.parametrize("previous", [None, [3, 0, 4, 1, 2]])
def test_luck_goes_to_the_seat_with_the_best_cards_and_averages_nothing(previous):
    critic, rng, deck = uecda_score.Critic(0), np.random.default_rng(1), sorted(log.RULES.deck)

    def luck(cards):
        hands = [
            cards[first:last] for first, last in zip((0, 11, 22, 33, 43), (11, 22, 33, 43, 53), strict=True)
        ]
        return critic.luck(Game.from_hands(log.RULES, hands, previous=previous, exchange=bool(previous)))

    rest = [deck[index] for index in rng.permutation(42)]
    assert luck(rest[:11] + deck[42:] + rest[11:]).argmax() == 1
    lucks = np.array([luck([deck[index] for index in rng.permutation(53)]) for _ in range(36)])
    assert (abs(lucks.mean(axis=0)) < 3 * lucks.std(axis=0) / 6).all()
