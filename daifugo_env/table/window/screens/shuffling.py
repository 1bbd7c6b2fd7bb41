"""The screen that is shown while bots load, or while code is compiled."""

from collections.abc import Callable

from ....core.rules import Rules
from ...text.language import tr
from ...warmup import Warmup, warm_up
from ..frame import Frame
from ..loop import UNNOTICED_SECONDS, Result, Window
from ..paint import theme
from ..screen import Screen

HALF_A_STEP_SECONDS = 10  # in which the bar creeps over half of what is left of a step
REDRAW_SECONDS = 0.25  # seldom, since the compiler shares the interpreter


def when_compiled(window: Window, rules: Rules, steps: int, work: Callable[[], Result]) -> Result:
    """Wait for this many steps of the warm-up, and then do slow work and return its result."""
    warmup = warm_up(rules)
    screen = Shuffling(window, warmup, steps)
    if not warmup.wait(steps, UNNOTICED_SECONDS):
        window.run(screen, until=lambda: warmup.done >= steps)
    return window.wait_for(work, screen)


class Shuffling(Screen):
    """Shown while bots load and, on the very first run, until this many steps of compiling are done."""

    def __init__(self, window: Window, warmup: Warmup, steps: int) -> None:
        self._window = window
        self._warmup = warmup
        self._steps = steps
        self._steps_done = warmup.done
        self._step_began = window.now
        self._drawn_at = window.now

    def changed(self) -> bool:
        return self._window.now > self._drawn_at + REDRAW_SECONDS

    def draw(self, frame: Frame) -> None:
        frame.felt()
        x, y = frame.area.center
        for angle in (-12, 0, 12):
            frame.card(None, (x + 2 * angle, y - 40 + abs(angle) / 3), 80, angle=angle)
        frame.text(tr("Shuffling…"), (x, y + 52), 20, theme.GOLD, "center", bold=True)
        now = self._window.now
        self._drawn_at = now
        if self._steps_done != self._warmup.done:
            self._steps_done = self._warmup.done
            self._step_began = now
        if self._steps_done < self._steps:
            # The compiler does not say how far it is, so within a step the bar only creeps.
            creep = 1 - 0.5 ** ((now - self._step_began) / HALF_A_STEP_SECONDS)
            frame.progress_bar((x, y + 84), (self._steps_done + creep) / self._steps)
            label = tr("Getting ready… ({step}/{steps})", step=self._steps_done + 1, steps=self._steps)
            frame.text(label, (x, y + 106), 13, anchor="center")
            comfort = tr("Only the very first run takes this long.")
            frame.text(comfort, (x, y + 128), 12, theme.MUTED, "center")
