"""Mixed tables, matches won, differences and margins."""

import numpy as np
import pytest

from daifugo_env import Game, Rules
from daifugo_env.arena import BotError, Interrupted, arena, compare, contests, load_json, round_robin
from daifugo_env.arena.estimates import Measured, deals_for_margin, estimate
from daifugo_env.arena.play import run as runner
from daifugo_env.cli import main
from tests.arena.players import AlwaysPasses, Eager, Highest, Impatient, Scores, Singly, first_legal

QUICK = Rules.preset("standard", rounds=1)


@pytest.fixture(autouse=True)
def short_pilot(monkeypatch):
    monkeypatch.setattr(contests, "PILOT_ROUNDS", 1)


def games_in(folder):
    return [(int(path.stem[-1]), Game.load(path)) for path in sorted(folder.iterdir())]


def test_a_mixed_table_sits_in_its_order_after_the_bot(tmp_path):
    players = [Eager(), first_legal, "heuristic", Highest()]
    result = arena(players[0], players[1:], QUICK, matches=4, records=tmp_path)
    assert result.opponent.name == "first_legal, heuristic, Highest"
    bots = list(map(Singly, players))
    for seat, record in games_in(tmp_path):
        game = record.at(0)
        while game.turn is not None:
            game.play(bots[(game.turn - seat) % 4].act(game.view(game.turn)))
        assert game.moves == record.moves


@pytest.mark.parametrize("table", [["heuristic", Scores(), "easy"], [Eager(), Scores(), "heuristic"]])
def test_batches_change_no_game_of_a_mixed_table(table):
    rules = QUICK.replace(rounds=2)
    batched = arena(Highest(), table, rules, matches=12)
    single = arena(Singly(Highest()), [*map(Singly, table)], rules, matches=12)
    assert (batched.places, batched.wins) == (single.places, single.wins)


def test_a_mixed_table_names_its_weights_by_seat_and_the_bot_that_fails(tmp_path):
    with pytest.raises(BotError, match="AlwaysPasses moved illegally") as caught:
        arena("heuristic", ["easy-v1", AlwaysPasses(), "easy-v1"], records=tmp_path)
    assert list(caught.value.result.opponent.weights) == ["1/easy-v1.safetensors", "3/easy-v1.safetensors"]


@pytest.mark.parametrize("bot", [Highest(), Eager()])
def test_those_who_tie_share_a_match(bot, tmp_path):
    result = arena(bot, Highest(), Rules.preset("simple", players=3, rounds=2), matches=45, records=tmp_path)
    shares = [
        (game.scores[seat] == max(game.scores)) / game.scores.count(max(game.scores))
        for seat, game in games_in(tmp_path)
    ]
    assert {0, 0.5, 1} <= set(shares)
    assert result.wins == pytest.approx(np.reshape(shares, (15, 3)).sum(axis=1))
    assert result.matches_won.mean == pytest.approx(np.mean(shares))


def test_the_command_compares_two_arenas_deal_by_deal(tmp_path, capsys):
    command = "compare heuristic easy normal easy --players 3 --rounds 1 --matches 30 --seed 4"
    assert main([*command.split(), f"--json={tmp_path}/a.json"]) == 0
    a, b = (
        arena(bot, ["normal", "easy"], QUICK.replace(players=3), matches=30, seed=4)
        for bot in ("heuristic", "easy")
    )
    result, printed = load_json(tmp_path / "a.json"), capsys.readouterr().out
    assert result.arenas == (a, b)
    assert result.difference == estimate(Measured(a.points_by_deal - b.points_by_deal, -2, 2, 6))
    assert "heuristic minus easy, against a table of normal, easy" in printed
    assert f"Difference in points a round: {result.difference}" in printed
    assert f"{a.matches_won:.1%}" in printed


def test_a_bot_is_exactly_as_good_as_itself_whatever_its_luck():
    result = compare("random", "random", "random", QUICK, matches=20, names=("old", "new"))
    assert [each.bot.name for each in result.arenas] == ["old", "new"]
    assert result.arenas[0].places == result.arenas[1].places
    assert result.difference.mean == 0


def test_a_pilot_of_other_deals_sizes_the_run(monkeypatch):
    seeds, schedule = [], runner.schedule

    def watched(*call, **flags):
        tasks = list(schedule(*call, **flags))
        seeds.append({deal.seed for task in tasks for deal in task})
        return iter(tasks)

    monkeypatch.setattr(runner, "schedule", watched)
    result = arena("heuristic", Singly(Highest()), QUICK, margin=0.08)
    pilot, counted = seeds
    assert (len(pilot), len(counted), pilot & counted) == (16, result.deals, set())
    assert 0.04 < result.points.margin <= 0.08
    assert result == arena("heuristic", Singly(Highest()), QUICK, matches=result.matches)


def test_the_margin_is_that_of_the_difference_or_of_the_widest_cell():
    assert 0.03 < compare("heuristic", "normal", "easy", QUICK, margin=0.1).difference.margin <= 0.1
    cells = round_robin(["heuristic", Highest()], QUICK, margin=0.1).cross_table.values()
    assert 0.05 < max(cell.margin for cell in cells) <= 0.1


def test_sized_runs_mostly_reach_their_margin_and_cover_the_truth():
    rng, runs = np.random.default_rng(0), []

    def run(deals):
        return estimate(Measured(rng.normal(size=deals), -5, 5, 4))

    for _ in range(300):
        runs.append(run(deals_for_margin(0.1, run(64).margin, 64, 64)))
    assert 0.85 < np.mean([run.margin <= 0.1 for run in runs]) < 0.98
    assert 0.92 < np.mean([run.low <= 0 <= run.high for run in runs]) < 0.98


def test_a_pilot_that_is_stopped_leaves_no_deal_and_no_record(tmp_path, monkeypatch):
    monkeypatch.setattr(contests, "PILOT_ROUNDS", 1024)
    with pytest.raises(Interrupted) as caught:
        arena(Impatient(), "random", QUICK, margin=0.1, records=tmp_path)
    assert (caught.value.result.deals, list(tmp_path.iterdir())) == (0, [])
