"""`daifugo play` in a window, by mouse alone and by keyboard alone."""

import threading

import pygame
import pytest
from table.person import PATIENCE

from daifugo_env import Game, Rules
from daifugo_env.core.cards import parse_cards
from daifugo_env.core.rules import DECLARATIONS
from daifugo_env.table.saves.storage import DataFolder
from daifugo_env.table.text import lessons
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.pickers import Readings

OTHERS = ["4S 5S 6D 9C QS KD", "4D 5C 6C 9D QH AD"]


def position(hand, preset="all-in", **options):
    options = options or {"leader": 0}
    return Game.from_hands(Rules.preset(preset, players=3, rounds=2), [hand, *OTHERS], **options)


def sit_down(person):
    yield from person.use("continue")
    yield from person.wait_for_turn()


def play(person, cards, button="play"):
    yield from person.wait_for_turn()
    yield from person.select(parse_cards(cards))
    yield from person.use(button)


def first_moves(home, count):
    return [str(move) for move in home.game.moves[:count]]


@pytest.mark.parametrize(
    ("preset", "players"), [("simple", 3), ("standard", 2), ("tournament", 5), ("local", 4), ("president", 4)]
)
def test_a_whole_match_with_a_quit_and_continue(person, home, bot, preset, players):
    def first_sitting():
        yield from person.use(preset)
        yield from person.use("deal")
        yield from person.play_on(bot, until=lambda: "hint" in person.controls and person.screen.scene.round)
        seen.append(person.screen.choice.view)

    def second_sitting():
        yield from sit_down(person)
        assert person.screen.choice.view == seen[0]
        yield from person.play_on(bot, until=lambda: "play_again" in person.controls)
        finished.append(home.game)
        yield from person.use("play_again")
        yield from person.wait_for_turn()

    seen, finished = [], []
    flags = "--opponents", "random", "--players", str(players), "--rounds", "2", "--seed", str(players - 1)
    home.play(person, first_sitting(), *flags)
    home.play(person, second_sitting())
    assert finished[0].phase == "over"
    assert finished[0].rules == home.game.rules == Rules.preset(preset, players=players, rounds=2)
    assert {"next_round", "standings", "play"} <= person.met
    assert {"simple": "exchange", "tournament": "skip", "local": "bomb"}.get(preset, "play") in person.met
    assert (home.game.round, home.game.seed == players - 1) == (0, False)


@pytest.mark.parametrize("reading", ["JK=6H 7H 8H", "7H 8H JK=9H"])
def test_each_reading_of_a_joker_has_a_button(person, home, reading):
    def script():
        yield from sit_down(person)
        yield from play(person, "7H 8H JK")
        assert isinstance(person.screen, Readings)
        yield from person.use(reading)

    home.save(position("3C 7H 8H JK"))
    home.play(person, script())
    assert first_moves(home, 1) == [reading]


@pytest.mark.parametrize(
    ("pair", "prompt"), [("7S 7H", "Give up to 2 cards to Aiko"), ("TS TH", "Discard up to 2 cards")]
)
@pytest.mark.parametrize(
    ("cards", "picks"), [("3C KS", ["pick 3C", "pick KS"]), ("3C", ["pick 3C", "pass"]), ("", ["pass"])]
)
def test_gifts_and_discards_survive_a_quit(person, home, written, pair, prompt, cards, picks):
    def before():
        yield from sit_down(person)
        yield from play(person, pair)

    def after():
        yield from sit_down(person)
        yield from play(person, cards, "play" if cards else "pass")
        yield from person.wait_for_turn()

    home.save(position(f"3C 3D KS {pair}"))
    home.set(auto_pass=False)
    home.play(person, before())
    home.play(person, after())
    assert first_moves(home, 1 + len(picks)) == [pair, *picks]
    assert prompt in written


def test_tribute_is_shown_and_any_card_goes_back(person, home, written):
    def script():
        yield from sit_down(person)
        assert {"Return 1 card to Botan", "Tribute", "Botan → You", "new"} <= set(written)
        assert "pass" not in person.controls
        yield from play(person, "AD")

    home.save(position("3C 3D KS", previous=[0, 1, 2], exchange=True))
    home.play(person, script())
    assert first_moves(home, 1) == ["pick AD"]


def test_a_forbidden_finish_warns_first(person, home, written):
    def script():
        yield from sit_down(person)
        yield from play(person, "2S")
        yield from person.use("back")
        assert home.game.moves == []
        yield from person.use("play")
        yield from person.use("play_anyway")
        yield from person.wait(lambda: "next_round" in person.controls)

    home.save(position("2S", "tournament"))
    home.play(person, script())
    assert home.game.orders[0][-1] == 0
    assert any(line.startswith("You went out on a forbidden card") for line in written)


def test_the_status_line_names_the_selection_or_the_fault(person, home, written):
    def script():
        yield from sit_down(person)
        yield from person.select(parse_cards("3C 3D"))
        assert "Pair of 3s" in written
        yield from person.select(parse_cards("KS"))
        assert "These cards are neither a set nor a straight" in written
        assert not {"play", "pass"} & set(person.controls)

    home.save(position("3C 3D KS"))
    home.play(person, script())


def test_the_window_answers_while_the_coach_thinks(clicker, home, written, analyst):
    def script():
        yield from sit_down(clicker)
        yield from clicker.use("hint")
        yield from clicker.use("help")
        assert isinstance(clicker.screen, Help)
        yield from clicker.use("close")
        assert not clicker.screen.selection
        yield from clicker.wait(lambda: any(line.startswith("Still thinking") for line in written))
        released.set()
        yield from clicker.wait(lambda: clicker.screen.selection)

    released, analyse = threading.Event(), analyst.analyse
    analyst.analyse = lambda *question: released.wait(PATIENCE) and analyse(*question)
    home.save(position("3C KS"))
    home.play(clicker, script())


def test_a_new_match_asks_before_it_replaces_one(person, home):
    def script():
        yield from sit_down(person)
        for button in ("leave", "leave", "new_match", "deal", "keep"):
            yield from person.use(button)
        assert home.game.to_dict() == game.to_dict()
        for button in ("new_match", "deal", "replace"):
            yield from person.use(button)
        yield from person.wait_for_turn()

    home.save(game := position("3C KS"))
    DataFolder(home.path, pytest.fail).load_settings().update(levels=("random",) * 4)
    home.play(person, script())
    assert home.game.rules == Rules.preset("simple")


def test_every_choice_is_remembered(person, home):
    def script():
        yield from sit_down(person)
        for button in ("speed", "sound", "leave", "leave", "new_match", "simple"):
            yield from person.use(button)
        for rule in ("five_skip", "jokers"):
            yield from person.set_rule(rule)
        for button in ("opponents up", "rounds down", "level 4 up", "tournament", "custom"):
            yield from person.use(button)

    home.save(position("3C KS"))
    home.play(person, script())
    settings = DataFolder(home.path, pytest.fail).load_settings()
    assert settings.rules == Rules.preset("simple", five_skip=True, jokers=2, players=5, rounds=3)
    assert (settings.opponents[-1], settings.speed, settings.sound) == ("normal", "fast", True)


def test_scrolling_shows_every_house_rule(person, home):
    def script():
        for button in ("new_match", "custom"):
            yield from person.use(button)
        for _ in DECLARATIONS:
            offered.update(id.split()[0] for id in person.controls if id)
            yield from person.scroll(1)

    offered = set()
    home.play(person, script())
    assert set(DECLARATIONS) - offered == {"players", "uecda"}  # the first is offered as "opponents"


def test_an_impossible_deck_is_explained_and_mini_keeps_its_size_to_itself(person, home, written):
    def script():
        for button in ("new_match", "opponents up", "opponents up"):
            yield from person.use(button)
        assert "each player needs at least two" in " ".join(written)
        assert person.window.settings.rules == Rules.preset("mini", players=3)
        yield from person.use("president")
        assert person.window.settings.rules == Rules.preset("president")
        for rule in ("blind up", "ranks down", "equal_skip"):
            yield from person.set_rule(rule)

    home.set(rules=Rules.preset("mini"))
    home.play(person, script())
    rules = DataFolder(home.path, pytest.fail).load_settings().rules
    assert rules == Rules.preset("president", blind=1, ranks=12, equal_rank=True, equal_skip=True)


@pytest.mark.parametrize(
    ("ranks", "moves"), [("4S 3S", ["name 4", "name 3"]), ("4S", ["name 4", "pass"]), ("", ["pass"])]
)
def test_ranks_are_chosen_to_bomb(person, home, written, ranks, moves):
    def script():
        yield from sit_down(person)
        yield from play(person, "QD QC")
        yield from person.wait_for_turn()
        for card in parse_cards(ranks):
            yield from person.pick_rank(card.rank)
        assert person.screen.selection == list(parse_cards("3C" * ("3" in ranks)))
        yield from person.use("play" if ranks else "pass")
        yield from person.wait_for_turn()

    home.save(position("3C 7H QD QC KS", "local"))
    home.set(auto_pass=False)
    home.play(person, script())
    assert first_moves(home, 1 + len(moves))[1:] == moves
    assert {"Queen bomber!", "Bomb up to 2 ranks"} <= set(written)
    assert ("Aiko lost 4♠ to the bomb" in written) == bool(ranks)


def test_a_long_help_page_goes_on(person, home, written, monkeypatch):
    def script():
        yield from person.use("help")
        assert "Entry 0" in written
        assert "Entry 29" not in written
        yield from person.use("more")
        assert {entry.heading for entry in lessons.basics(Rules())} <= set(written)

    monkeypatch.setattr(
        lessons, "basics", lambda _: [lessons.Entry(f"Entry {number}", "Text") for number in range(30)]
    )
    home.play(person, script())


def test_the_arrows_reach_every_choice(clicker, home):
    def script():
        for button in ("new_match", "custom"):
            yield from clicker.use(button)
        rule_list, reached, unexplored = clicker.screen._rule_list, {"deal"}, [("deal", 0)]
        while unexplored:
            start, first = unexplored.pop()
            for key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_UP, pygame.K_DOWN):
                clicker.screen.focus = rule_list._focus = start
                rule_list._first = first
                clicker.window.draw(clicker.screen)
                yield from clicker.press(key)
                offered.update(filter(None, clicker.controls))
                if clicker.screen.focus not in reached:
                    unexplored.append((clicker.screen.focus, rule_list._first))
                    reached.add(clicker.screen.focus)
        assert reached == offered >= {"jokers", "gekokujo"}

    offered = set()
    home.play(clicker, script())


def test_a_missing_opponent_is_named_and_the_match_kept(clicker, home, written):
    def script():
        yield from clicker.use("continue")
        yield from clicker.use("ok")
        assert "continue" in clicker.controls

    home.save(position("3C KS"))
    saved = home.path / "match.json"
    saved.write_text(content := saved.read_text().replace("heuristic", "gone.safetensors"))
    home.play(clicker, script())
    assert "there is no weights file gone.safetensors" in written
    assert saved.read_text() == content


def test_no_audio_device_is_no_error(clicker, home, written, monkeypatch):
    def script():
        yield from sit_down(clicker)
        assert "Sound off" in written
        yield from clicker.use("sound")
        yield from play(clicker, "3C")

    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    home.save(position("3C KS"))
    home.play(clicker, script())
    assert "No audio" in written
    assert first_moves(home, 1) == ["3C"]
