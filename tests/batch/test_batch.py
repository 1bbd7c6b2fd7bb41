import numpy as np
import pytest
from helpers import COPIERS, played, random_rules, same_game

from daifugo_env import BatchEnv, Game, IllegalMoveError, Rules
from daifugo_env.encoding.critic import HAND_SIZE
from daifugo_env.engine.state import STATE

MIX = [random_rules(seed, rare=seed % 2) for seed in range(8)]


def pick(step, rng):
    return step.legal[step.offsets[:-1] + rng.integers(np.diff(step.offsets))]


def trace(batch, step, steps=60):
    rng, seen = np.random.default_rng(0), []
    for _ in range(steps):
        step = batch.step(pick(step, rng))
        seen += [
            getattr(step, name).tobytes() for name in ("observation", "legal", "offsets", "seat", "rewards")
        ]
    return seen


def twin(batch, index):
    return Game(MIX[index], int(batch._games.rows.view(STATE)["seed"][index, 0]))


@pytest.mark.parametrize("skip_forced", [False, True])
def test_each_game_plays_as_a_single_game_does(skip_forced):
    batch, rng = (
        BatchEnv(MIX, len(MIX), seed=1, skip_forced=skip_forced, history=20),
        np.random.default_rng(0),
    )
    step, matches = batch.reset(), 0
    games = [twin(batch, index) for index in range(len(MIX))]
    for _ in range(260):
        actions = pick(step, rng)
        before, step = step, batch.step(actions)
        for index, game in enumerate(games):
            view, players, scores = game.view(game.turn), game.rules.players, np.array(game.scores)
            assert before.seat[index] == game.turn
            assert np.array_equal(before.observation[index], view.observation())
            assert np.array_equal(before.history[index], view.tokens(20))
            assert np.array_equal(before.action_mask[index].nonzero(), view.action_mask().nonzero())
            held = before.state[index, :600].reshape(5, HAND_SIZE)[:players, :54].sum(axis=1)
            assert before.state[index, 600:].sum() == len(game.blind)
            assert held.tolist() == np.roll(game.hand_sizes, -game.turn).tolist()
            game.play(actions[index])
            while skip_forced and len(game.legal_moves()) == 1:
                game.play(game.legal_moves()[0])
            points = game.scores - scores
            assert step.rewards[index, :players] == pytest.approx(
                (points - points.mean()) * 2 / (players - 1)
            )
            assert step.done[index] == (game.turn is None)
            if step.done[index]:
                games[index], matches = twin(batch, index), matches + 1
    assert matches >= len(MIX) // 2


@pytest.mark.parametrize("part", [lambda seen: seen, lambda seen: seen[3:5].T, lambda seen: seen[2].data])
def test_no_later_step_writes_to_what_the_caller_kept(part):
    batch, rng = BatchEnv(num_envs=128, seed=0), np.random.default_rng(0)
    step, kept, addresses = batch.reset(), [], set()
    for count in range(30):
        if count % 10 == 0:
            kept.append((part(step.observation), np.array(part(step.observation))))
        step = batch.step(pick(step, rng))
        addresses.add(step.observation.ctypes.data)
    assert all(np.array_equal(now, then) for now, then in kept)
    assert len(addresses) <= len(kept) + 4


def test_threads_change_nothing():
    # With two Jokers and three players, the first leads overflow the usual room for legal actions.
    batches = [
        BatchEnv([Rules(players=3, jokers=2), "uecda"], 701, seed=3, threads=count) for count in (1, 3)
    ]
    assert trace(batches[0], batches[0].reset()) == trace(batches[1], batches[1].reset())
    few = BatchEnv("simple", 2, threads=4, seed=0)
    assert len(few.reset().seat) == 2


@pytest.mark.parametrize("clone", COPIERS)
def test_a_copy_plays_on_identically(clone):
    batch = BatchEnv("all-in", 300, threads=2, seed=0)
    step = batch.reset()
    assert trace(clone(batch), step) == trace(batch, step)


def test_a_step_stays_true_after_later_steps():
    batch, other = BatchEnv(num_envs=4, seed=0), BatchEnv(num_envs=4, seed=0)
    step, fresh = batch.reset(), other.reset()
    trace(batch, step)
    for name in ("observation", "move_features", "state", "action_mask"):
        assert np.array_equal(getattr(step, name), getattr(fresh, name))
    assert not np.array_equal(batch.reset().observation, fresh.observation)
    assert np.array_equal(batch.reset(seed=0).observation, fresh.observation)


@pytest.mark.parametrize("bad", [0, -1, 8384, 8397, 2**62])
def test_one_bad_action_names_its_game_and_steps_none(bad):
    batch, other = BatchEnv(num_envs=5, seed=0), BatchEnv(num_envs=5, seed=0)
    step = batch.reset()
    actions = step.legal[step.offsets[:-1]]
    actions[3] = bad
    with pytest.raises(IllegalMoveError, match="game 3: "):
        batch.step(actions)
    assert trace(batch, step) == trace(other, other.reset())


def test_writing_to_a_step_cannot_make_an_action_legal():
    batch = BatchEnv(num_envs=5, seed=0)
    step = batch.reset()
    step.legal[:] = 2000
    with pytest.raises(IllegalMoveError, match="game 0: "):
        batch.step(step.legal[step.offsets[:-1]])


def test_a_game_comes_back_out_of_the_batch_and_goes_in_again():
    rules = [each.replace(rounds=3) for each in MIX]
    batch, rng = BatchEnv(rules, 8, history=30, seed=0), np.random.default_rng(0)
    step, games = batch.reset(), [batch.game(index) for index in range(8)]
    for count in range(1, 200):
        actions = pick(step, rng)
        step = batch.step(actions)
        for index, game in enumerate(games):
            game.play(actions[index])
            games[index] = batch.game(index) if step.done[index] else game
        if count % 33 == 0:
            again = BatchEnv(rules, 8, history=30, seed=0)
            assert np.array_equal(again.reset(games=games).history, step.history)
            for index, game in enumerate(games):
                for found in (batch.game(index), Game.from_dict(again.game(index).to_dict())):
                    assert (found.orders, found.seed, found.blind) == (game.orders, game.seed, game.blind)
                    assert all(found.view(seat) == game.view(seat) for seat in range(game.rules.players))
    assert any(game.round for game in games)


def test_copies_of_one_position_part_after_their_match():
    start = played(Rules.preset("mini"), 0, moves=1)
    batch = BatchEnv("mini", 40, seed=0)
    step, before = batch.reset(games=[start]), start.copy()
    assert len(np.unique(step.observation, axis=0)) == 1
    while not step.done.all():
        step = batch.step(step.legal[step.offsets[1:] - 1])
    assert len(np.unique(step.observation, axis=0)) > 20
    assert same_game(start, before)
    for games, message in (
        ([Game()], "same rules"),
        ([played(start.rules, 0)], "already over"),
        ([], "list of"),
    ):
        with pytest.raises(ValueError, match=message):
            batch.reset(games=games)


def test_every_seat_is_observed_on_request_and_so_is_the_end():
    rules = [Rules.preset("mini"), Rules.preset("local", rounds=1)]
    batch, ended = BatchEnv(rules, 4, seat_observations=True, final_observations=True, seed=0), 0
    step, rng = batch.reset(), np.random.default_rng(0)
    for _ in range(80):
        games, actions = [batch.game(index) for index in range(4)], pick(step, rng)
        before, step = step, batch.step(actions)
        for index, game in enumerate(games):
            players = game.rules.players
            assert np.array_equal(before.seat_observations[index, :players], observations(game))
            game.play(actions[index])
            final = observations(game) if game.turn is None else 0
            assert (step.final_observations[index, :players] == final).all()
            assert not step.final_observations[index, players:].any()
            ended += game.turn is None
    assert ended > 10


def observations(game):
    return np.stack([game.view(seat).observation() for seat in range(game.rules.players)])


def test_best_and_select_refuse_what_they_could_only_guess_at():
    step = BatchEnv(num_envs=4, history=2, seed=0).reset()
    scores = np.zeros(len(step.legal))
    scores[step.offsets[2]] = np.nan
    with pytest.raises(ValueError, match="position 2 has a score that is NaN"):
        step.best(scores)
    with pytest.raises(ValueError, match="one for each legal move"):
        step.best(scores[:4])
    with pytest.raises(ValueError, match="position 0 has no legal move"):
        Game(seed=0).view((Game(seed=0).turn + 1) % 4).decision().best([])
    for chosen in ([0, 1, 1, 0], np.arange(4), [True], True):
        with pytest.raises(ValueError, match="4 booleans"):
            step.select(chosen)
    chosen = step.select([False, True, False, False])
    assert chosen.legal.tolist() == step.legal[step.offsets[1] : step.offsets[2]].tolist()
    assert chosen.history.shape == (1, 2, 8)


def test_bad_arguments():
    batch = BatchEnv(num_envs=2, seed=0)
    with pytest.raises(RuntimeError, match="reset"):
        batch.step([1, 2])
    batch.reset()
    for actions in ([1], [1.0, 2.0], [[1, 2]], None):
        with pytest.raises(IllegalMoveError, match="2 whole numbers"):
            batch.step(actions)
    for options in (
        {"num_envs": 0},
        {"threads": 1.5},
        {"rules": []},
        {"reward": "x"},
        {"seed": "a"},
        {"version": 2},
        {"history": -1},
        {"history": 10**9},
    ):
        with pytest.raises(ValueError, match=next(iter(options))):
            BatchEnv(**options)
    with pytest.raises(MemoryError, match=r"would need [\d,.]+ GB"):
        BatchEnv(num_envs=10**11, seed=0)
