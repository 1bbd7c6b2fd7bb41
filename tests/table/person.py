"""People for the tests, who use the window through real mouse and key events alone.

Each action is a generator that yields once a frame, so that a test reads as a script.
"""

import time

import pygame

from daifugo_env.table.window.screens.dialog import Dialog
from daifugo_env.table.window.screens.match import MatchScreen
from daifugo_env.table.window.screens.pickers import Readings
from daifugo_env.table.window.screens.results import Results
from daifugo_env.table.window.screens.rule_list import ROWS

PATIENCE = 240  # seconds, since a thread may have to compile first


class Person:
    def __init__(self):
        self.window = None
        self.script = iter(())
        self.met = set()  # phases, and ids of buttons

    @property
    def screen(self):
        return self.window.screen

    @property
    def controls(self):
        return {control.id: control for control in self.window.frame.controls}

    def tick(self, _frames_a_second):
        """Stands in for the window's clock. Every animation and pause ends within a frame."""
        if next(self.script, "finished") == "finished":
            pygame.event.post(pygame.event.Event(pygame.QUIT))
        return 10_000

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"still on {self.screen}, with {list(self.controls)}"
            time.sleep(0.001)  # for the bots' thread
            yield

    def wait_for_turn(self):
        yield from self.wait(lambda: isinstance(self.screen, MatchScreen) and self.screen.choice)

    def press(self, key):
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, key=key, mod=0))
        yield

    def write(self, text, kind=pygame.TEXTINPUT):
        pygame.event.post(pygame.event.Event(kind, text=text))
        yield

    def set_rule(self, id):
        if "change" in self.controls:
            yield from self.use("change")
        for way in [1] * len(ROWS) + [-1] * len(ROWS):
            if id not in self.controls:
                yield from self.scroll(way)
        yield from self.use(id)

    def select(self, cards):
        for index, (card, copy) in enumerate(self.screen.hand):
            if copy < list(cards).count(card):
                yield from self.toggle(index)

    def make(self, move):
        choice = self.screen.choice
        self.met.add(choice.view.phase)
        if move.kind == "pass":
            yield from self.use("pass")
            return
        if move.kind == "name":
            yield from self.pick_rank(move.rank)
        cards = list(move.cards)
        if choice.view.phase == "exchange":
            cards = list(choice.view.hand[: choice.view.picks_left])
        yield from self.select(cards)
        yield from self.use("play")
        if isinstance(self.screen, Readings):
            yield from self.use(str(move))
        if isinstance(self.screen, Dialog):
            yield from self.use("play_anyway")

    def play_on(self, bot, until):
        """Make the bot's moves and go past the standings of rounds, until the condition holds."""

        def wanted():
            return {"hint", "next_round", "standings", "skip", "uncover"} & set(self.controls)

        while True:
            yield from self.wait(lambda: until() or wanted())
            if until():
                return
            if isinstance(self.screen, Results) or not self.screen.choice:
                self.met |= wanted()
                yield from self.use(wanted().pop())
            else:
                yield from self.make(bot.act(self.screen.choice.view))


class Clicker(Person):
    def use(self, id):
        yield from self.wait(lambda: id in self.controls)
        box, scale = self.controls[id].box, self.window.frame.scale
        where = (box.left + 12) * scale, box.centery * scale  # the part of a card that its neighbour leaves
        pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=where))
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.event.Event(kind, pos=where, button=pygame.BUTTON_LEFT))
        yield

    def toggle(self, index):
        yield from self.use(f"card {index}")

    def pick_rank(self, rank):
        yield from self.use(f"rank {rank}")

    def scroll(self, way):
        pygame.event.post(pygame.event.Event(pygame.MOUSEWHEEL, x=0, y=-way))
        yield


class Typist(Person):
    def use(self, id):
        yield from self.wait(lambda: id in self.controls)
        if keys := self.controls[id].keys:
            yield from self.press(keys[0])
            return
        for _ in range(100):  # the list of rules scrolls along, and on the way round may hide it
            if self.screen.focus != id:
                yield from self.press(pygame.K_TAB)
        assert self.screen.focus == id
        yield from self.press(pygame.K_RETURN)

    def pick_rank(self, rank):
        picker = self.screen.picker
        while picker.ranks[picker.cursor] != rank:
            yield from self.press(pygame.K_RIGHT)
        yield from self.press(pygame.K_SPACE)

    def scroll(self, way):
        yield from self.press(pygame.K_PAGEDOWN if way > 0 else pygame.K_PAGEUP)

    def toggle(self, index):
        while self.screen.cursor != index:
            yield from self.press(pygame.K_RIGHT if self.screen.cursor < index else pygame.K_LEFT)
        yield from self.press(pygame.K_SPACE)
