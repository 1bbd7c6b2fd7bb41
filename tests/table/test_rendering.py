"""The table as the environment's render modes."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from pettingzoo.test import render_test

from daifugo_env import PRESETS, Game, Rules, env, load_bot
from daifugo_env.table import Table, TableClosed
from daifugo_env.table.errors import NoDisplayError
from daifugo_env.table.scenes.scene import Scene, scenes_of, scenes_of_round, seats_for
from daifugo_env.table.window import sound
from daifugo_env.table.window.board import HandLook, Layout, cards

ROOT = Path(__file__).parents[2]


def frame(game, human_seat):
    aec = env(game.rules, "rgb_array", human_seat=human_seat)
    aec.reset(options={"game": game})
    return aec.render()


def last_scene(game):
    return list(scenes_of(game, seats_for(game.rules.players), None))[-1]


def test_pettingzoos_render_test(clicker):
    clicker.script = iter(lambda: None, "never")
    render_test(env)


def test_frames_need_no_display(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    pygame.quit()
    pixels = frame(Game(seed=0), None)
    assert (pixels.shape, pixels.dtype) == ((800, 1280, 3), np.uint8)
    assert not pygame.display.get_init()
    with pytest.raises(NoDisplayError):
        env(render_mode="human", human_seat=0).reset()


def test_a_frame_is_the_same_when_hidden_hands_are_swapped():
    hands = ["3S 7H 7D KS", "4C 5D 9S 2H", "6H 8C JD JK"]
    games = [
        Game.from_hands(Rules(players=3), order, leader=0) for order in (hands, [hands[0], *hands[:0:-1]])
    ]
    for game in games:
        game.play("3S")
    assert np.array_equal(*(frame(game, 0) for game in games))
    assert not np.array_equal(*(frame(game, None) for game in games))


def test_a_frame_depends_on_the_seats_view_alone():
    game, bot = Game(Rules.preset("all-in"), seed=2), load_bot("random", seed=0)
    while game.round < 2:
        game.play(bot.act(game.view(game.turn)))
        if game.round == 1 and game.phase in ("exchange", "give"):
            assert np.array_equal(frame(game, 2), frame(game.view(2).sample_game(seed=1), 2))


@pytest.mark.parametrize(
    "rules",
    [
        *PRESETS.values(),
        Rules.preset("local", players=2, blind=3),
        Rules.preset("all-in", jokers=2, players=3),
    ],
)
@pytest.mark.parametrize("viewer", [None, 1])
def test_the_scene_keeps_up_with_the_game(rules, viewer):
    game, bot = Game(rules.replace(rounds=3), seed=5), load_bot("random", seed=0)
    scene, events = Scene(game.rules, seats_for(rules.players), viewer), game.events()
    layout = Layout(pygame.FRect(0, 0, 800, 600), rules.players, viewer or 0)
    while game.turn is not None:
        *steps, scene = scene.unfold(events, game)
        for index, seat in enumerate(scene.seats):
            held = list(game.hand(index))
            assert sorted(seat.hand) == held if viewer in (None, index) else seat.hand == (None,) * len(held)
            assert (seat.exit is None) == game.in_round[index]
        assert scene.trick[-1:] == (((game.pile_owner, game.pile),) if game.pile else ())
        assert (scene.turn, scene.reversed, scene.round) == (game.turn, game.reversed, game.round)
        keys = [sprite.key for sprite in cards.sprites(steps[0], layout, HandLook())]
        assert len(set(keys)) == len(keys)
        events = game.play(bot.act(game.view(game.turn)))


@pytest.mark.parametrize("viewer", [None, 1])
def test_the_latest_round_alone_gives_the_same_scene(viewer):
    game, bot = Game(Rules.preset("local", rounds=3, blind=2), seed=1), load_bot("random", seed=0)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
        if len(game.moves) % 23 == 0 or game.phase in ("exchange", "over"):
            *_, whole = scenes_of(game, seats_for(4), viewer)
            *_, latest = scenes_of_round(game, seats_for(4), viewer)
            assert latest == whole


def test_a_joker_sits_in_its_place_and_the_hand_follows_the_order():
    game = Game.from_hands(Rules(players=3), ["7H 9H JK 3C KC 5S 5H 5D 5C", "3S", "4S"], leader=0)
    for move in ("5S 5H 5D 5C", "pass", "pass"):
        game.play(move)
    assert " ".join(map(str, last_scene(game).hand(0))) == "KC 9H 7H 3C JK"
    game.play("7H 9H JK")
    sprites = list(cards.sprites(last_scene(game), Layout(pygame.FRect(0, 0, 800, 600), 3, 0), HandLook()))
    assert [sprite.face for sprite in sorted(sprites[-3:], key=lambda s: s.pose.x)] == ["7♥", "★=8♥", "9♥"]


def test_the_last_frame_has_the_standings(written):
    aec = env(Rules(players=3, rounds=1), "rgb_array")
    aec.reset(options={"game": Game.from_hands(aec.rules, ["3S", "4S", "5S 6D"], leader=0)})
    for move in ("3S", "4S"):
        aec.step(move)
    aec.render()
    assert "Player 0 wins the match" in written


def test_the_documented_loop_seats_a_person(clicker, bot):
    def script():
        yield from clicker.play_on(bot, until=lambda: "done" in clicker.controls)
        yield from clicker.use("done")

    clicker.script = script()
    loop = re.search(r"```python\n(.*?)```", (ROOT / "docs/table.md").read_text(), re.DOTALL)[1]
    exec(loop, names := {})
    assert len([line for line in loop.splitlines() if line]) <= 10
    assert names["aec"].unwrapped.game.phase == "over"
    assert "play" in clicker.met


def test_closing_the_window_ends_a_script_quietly(clicker):
    table = Table("human", human_seat=0)
    with pytest.raises(SystemExit) as ending:
        table.reset(Game(seed=0))
    table.close()
    assert (ending.type, ending.value.code) == (TableClosed, None)


def test_sound_survives_the_driver_that_pettingzoo_picks(monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "dsp")
    monkeypatch.setattr(
        pygame.mixer, "init", lambda *_, **__: drivers.append(sound.os.getenv("SDL_AUDIODRIVER"))
    )
    drivers = []
    sound.Speaker()._open()
    assert drivers == [None]


def test_a_users_audio_driver_is_kept_and_windows_is_told_to_scale():
    code = (
        "import os, daifugo_env.table; print(*map(os.getenv, ['SDL_AUDIODRIVER', 'SDL_WINDOWS_DPI_SCALING']))"
    )
    environment = os.environ | {"SDL_AUDIODRIVER": "pipewire"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [
        b"pipewire",
        b"1",
    ]


@pytest.mark.parametrize("effect", sound.EFFECTS)
def test_each_effect_plays(effect):
    pygame.mixer.quit()
    sound.Speaker().play(effect)
    assert pygame.mixer.get_busy()
    assert 0.05 < np.abs(sound.EFFECTS[effect]() * sound.VOLUME).max() < 1
