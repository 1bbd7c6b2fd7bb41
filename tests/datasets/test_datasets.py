"""Datasets, read back through Minari itself."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import minari
import numpy as np
import pytest
from helpers import played, random_rules

from daifugo_env import Game, Rules, load_bot
from daifugo_env.arena import arena
from daifugo_env.bots import weights_files
from daifugo_env.cli import main
from daifugo_env.datasets import save_dataset

SAMPLES = Path(__file__).parents[1] / "samples"
ID = "daifugo/test-v0"
pytestmark = pytest.mark.usefixtures("minari_folder")


def about(dataset, name):
    return [each[name] for each in dataset.storage.get_episode_metadata(dataset.episode_indices)]


def test_each_episode_holds_just_what_its_seat_saw_and_did():
    games = [played(random_rules(seed, rare=True), seed) for seed in range(4)]
    save_dataset(ID, games, history=6)
    dataset = minari.load_dataset(ID)
    episodes, widest = iter(dataset), max(game.rules.num_actions for game in games)
    assert (dataset.action_space.n, dataset.env_spec) == (widest, None)
    assert dataset.total_steps == sum(len(game.moves) for game in games)
    for game in games:
        replay, turns = game.at(0), []
        for move in game.moves:
            turns.append((replay.view(replay.turn), move.action))
            replay.play(move)
        for seat in range(game.rules.players):
            episode, (views, actions) = (
                next(episodes),
                zip(*(turn for turn in turns if turn[0].seat == seat), strict=True),
            )
            assert episode.actions.tolist() == list(actions)
            for step, view in enumerate([*views, game.view(seat)]):
                assert np.array_equal(episode.observations["observation"][step], view.observation(1))
                assert np.array_equal(episode.observations["history"][step], view.tokens(6))
                allowed = episode.infos["action_mask"][step].nonzero()[0]
                assert allowed.tolist() == (sorted(view.legal_actions()) or [0])
            places = [order.index(seat) for order in game.orders]
            assert episode.rewards.sum() == pytest.approx(
                sum(1 - 2 * place / (game.rules.players - 1) for place in places), abs=1e-6
            )
    kept = {name for each in dataset.storage.get_episode_metadata(range(len(dataset))) for name in each}
    assert kept == {"id", "options", "total_steps", "match", "source", "rules", "seat", "player", "players"}


@pytest.mark.parametrize("options", [{}, {"history": 0, "skip_forced": True}, {"reward": "match"}])
def test_an_episode_is_what_the_recovered_environment_gives(options):
    game, bot = Game(Rules.preset("all-in", rounds=2), seed=1), load_bot("heuristic-v0")
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    dataset = save_dataset(ID, game, **options)
    episode, single = dataset[0], dataset.recover_environment(opponents="heuristic-v0")
    assert single.observation_space == dataset.observation_space
    first, info = single.reset(options={"game": game.at(0)})
    seen, rewards, terminations, truncations, infos = zip(*map(single.step, episode.actions), strict=True)
    for each in (info, *infos):
        del each["opponent_ids"]  # The metadata names the players instead.
    for stored, steps in ((episode.observations, [first, *seen]), (episode.infos, [info, *infos])):
        stacked = (
            {name: [step[name] for step in steps] for name in steps[0]} if isinstance(stored, dict) else steps
        )
        np.testing.assert_equal(stored, stacked)
    np.testing.assert_equal(
        (episode.rewards, episode.terminations, episode.truncations), (rewards, terminations, truncations)
    )


def test_an_unfinished_match_is_truncated_and_a_seat_with_no_move_has_no_episode():
    game = played(Rules(), seed=0, moves=2)
    dataset = save_dataset(ID, game)
    assert len(dataset) == 2
    assert all(each.truncations.tolist() == [True] and not each.terminations.any() for each in dataset)


def test_bots_play_by_the_seed_on_other_deals_than_the_arena_and_take_little_room(tmp_path, minari_folder):
    def first_legal(observation, mask):
        return mask.argmax()

    table, rules = ["Random", "heuristic-v0", first_legal, "easy-v1"], Rules(rounds=2)
    first, again, other = (
        save_dataset(f"bots-v{number}", bots=table, rules=rules, matches=2, seed=seed)
        for number, seed in enumerate((0, 0, 1))
    )
    assert about(first, "player") == ["random", "heuristic-v0", "first_legal", "easy-v1"] * 2
    assert about(first, "match") == [0] * 4 + [1] * 4
    assert np.array_equal(first[2].actions, first[2].infos["action_mask"][:-1].argmax(axis=1))
    moves = [[each.actions.tolist() for each in dataset] for dataset in (first, again, other)]
    assert moves[0] == moves[1] != moves[2]
    assert (minari_folder / "bots-v0/data/main_data.hdf5").stat().st_size < 500 * first.total_steps
    assert sorted(minari.list_local_datasets()) == ["bots-v0", "bots-v1", "bots-v2"]

    arena("random", "random", rules, matches=8, seed=0, records=tmp_path / "records")
    scored = save_dataset("arena-v0", tmp_path / "records")
    hands = [
        {each.observations["observation"][0, :54].tobytes() for each in dataset}
        for dataset in (first, scored)
    ]
    assert not hands[0] & hands[1]


def test_the_command_takes_the_tables_folder_and_counts_each_match_once(tmp_path, capsys):
    (folder := tmp_path / "卓 [1]" / "older").mkdir(parents=True)
    shutil.copy(SAMPLES / "match-v2.json", folder.parent / "match.json")
    shutil.copy(SAMPLES / "settings-v2.json", folder.parent / "settings.json")
    (folder.parent / "match.damaged-1.json").write_text("{")
    for name in ("match-v1", "match-v2", "game-v2"):
        shutil.copy(SAMPLES / f"{name}.json", folder / f"{name}.JSON")
    assert main(["dataset", ID, str(folder.parent), str(SAMPLES / "game-v2.json")]) == 0
    assert f"minari.load_dataset({ID!r})" in capsys.readouterr().out
    dataset = minari.load_dataset(ID)
    assert list(dict.fromkeys(about(dataset, "source"))) == ["match.json", "game-v2.JSON", "match-v1.JSON"]
    assert json.loads(about(dataset, "players")[0]) == about(dataset, "player")[:3] == ["Ann", "easy", "はな"]
    assert main(["dataset", "people-v0", str(folder), "--only", "you", "はな", "--history", "0"]) == 0
    assert about(minari.load_dataset("people-v0"), "player") == ["You", "はな"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("old-v0 --bots random", "already exists"),
        ("new --bots random", "a name and a version"),
        ("../new-v0 --bots random", "a name and a version"),
        ("new-v0", "needs saved games, or bots"),
        ("new-v0 missing.json", "missing.json: No such file"),
        ("new-v0 empty", "holds no saved game"),
        ("new-v0 cut", "game.json: it is cut off"),
        ("new-v0 hollow", "match.json: it is not a daifugo-game file"),
        ("new-v0 seatless.json", 'seatless.json: "opponents" must list'),
        ("new-v0 unplayed.json", "no move to keep"),
        ("new-v0 unplayed.json --players 3", "for matches that --bots play"),
        ("new-v0 --bots nobody", "unknown bot"),
        ("new-v0 --bots random random", "one for each of the 4 seats"),
        ("new-v0 --bots random --matches 0", "matches must be"),
        ("new-v0 --bots random --history 5000", "history must be"),
        ("new-v0 --bots random --matches 100000 --only hard", "'hard' played in none"),
    ],
)
def test_bad_input_takes_one_line_and_changes_nothing(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("empty", "cut", "hollow", "minari/old-v0"):
        Path(name).mkdir(parents=True)
    Game().save("unplayed.json")
    Path("cut/game.json").write_text(Path("unplayed.json").read_text()[:-9])
    Path("hollow/match.json").write_text('{"format": "daifugo-match", "version": 1}')
    Path("seatless.json").write_text((SAMPLES / "match-v1.json").read_text().replace("opponents", "others"))
    before = sorted(tmp_path.rglob("*"))
    assert main(["dataset", *words.split()]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert sorted(tmp_path.rglob("*")) == before


def test_only_finds_a_bot_in_the_arena_s_records_even_where_its_games_are_all_alike(tmp_path):
    arena("heuristic", "heuristic", Rules(rounds=1), matches=4, name="mine", records=tmp_path / "records")
    dataset = save_dataset(ID, tmp_path / "records", only="mine")
    assert about(dataset, "seat") == [0, 1, 2, 3]
    assert json.loads(about(dataset, "players")[1]) == ["heuristic", "mine", "heuristic", "heuristic"]


def test_a_bot_that_fails_is_named_and_leaves_no_draft(minari_folder):
    def always_passes(observation, mask):
        return 0

    with pytest.raises(ValueError, match="always_passes moved illegally"):
        save_dataset(ID, SAMPLES / "game-v1.json", bots=always_passes)
    assert not list(minari_folder.iterdir())


@pytest.mark.parametrize("module", ["minari", "h5py", "PIL"])
def test_a_missing_library_gets_the_command_that_installs_it(module, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, module, None)
    assert main(["dataset", ID, "--bots", "random"]) == 1
    assert 'pip install ".[dataset]"' in capsys.readouterr().err


def test_the_first_format_opens_and_gives_its_environment(minari_folder):
    shutil.copytree(SAMPLES / "dataset-v1", minari_folder / "sample-v0")
    stored = minari.load_dataset("sample-v0")
    made = save_dataset(ID, bots="heuristic-v0", rules="mini", matches=1, history=2)
    assert stored.recover_environment().observation_space == made.observation_space
    assert len(stored) == 2
    for old, new in zip(stored, made, strict=True):
        del new.infos["round_done"]  # which the first release to write datasets did not have
        new.observations["observation"] = new.observations["observation"][:, :413]  # nor any later rule
        np.testing.assert_equal(vars(old), vars(new))


def test_a_match_that_one_file_has_further_than_another_counts_once():
    game, other = played(Rules(rounds=1), 0), Game(Rules(rounds=1), 0)
    other.play(next(move for move in other.legal_moves() if move != game.moves[0]))
    dataset = save_dataset(ID, [game.at(9), game, other, game.at(30)])
    assert about(dataset, "match") == [0, 0, 0, 0, 1]
    assert dataset.total_steps == len(game.moves) + 1


@pytest.mark.parametrize("name", ["a-v01", "data/a-v0", "my/data/a-v0", "my//own/a-v0", "old-v0/a-v0"])
def test_an_id_that_minari_would_lose_is_refused(name):
    with pytest.raises(ValueError, match="could not list"):
        save_dataset(name, bots="easy", matches=1)


def test_minari_lists_and_combines_datasets_with_who_played_but_no_local_path(minari_folder):
    bots = {"one/deep/a-v0": "heuristic", "b-v10": weights_files("easy")[0]}
    parts = [save_dataset(name, bots=bot, matches=1, rules="mini") for name, bot in bots.items()]
    assert minari.list_local_datasets(latest_version=True).keys() == bots.keys()
    options = about(minari.combine_datasets(parts, "both-v0"), "options")
    assert {(each["dataset"], each["match"], each["player"]) for each in options} == {
        ("one/deep/a-v0", 0, "heuristic"),
        ("b-v10", 0, "easy-v1.safetensors"),
    }
    assert not any(b"policies" in path.read_bytes() for path in minari_folder.rglob("*.*"))


FULL_DISK = """
import resource
from daifugo_env.datasets import save_dataset
from daifugo_env.cli import main
save_dataset("compiled-v0", bots="heuristic", matches=1)
for size in (100, 3000, 30_000, 200_000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, -1))
    print(main("dataset big-v0 --bots heuristic --matches 10".split()))
"""


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files")
def test_a_full_disk_is_told_in_a_line_and_leaves_no_draft(minari_folder):
    """With no bytecode, which the limit would cut short for every later run."""
    run = subprocess.run([sys.executable, "-Bc", FULL_DISK], capture_output=True, text=True)
    assert (run.returncode, run.stdout.split(), os.listdir(minari_folder)) == (0, ["1"] * 4, ["compiled-v0"])
    assert (run.stderr.count("big-v0: File too large"), "Traceback" in run.stderr) == (4, False)


def test_sigterm_leaves_no_draft(minari_folder, monkeypatch):
    monkeypatch.setattr(
        "daifugo_env.datasets.saving.episode_of", lambda *_: signal.raise_signal(signal.SIGTERM)
    )
    with pytest.raises(SystemExit, match="143"):
        main(["dataset", ID, "--bots", "easy"])
    assert not os.listdir(minari_folder)
