from collections.abc import Callable

from ....core.rules import Rules
from ...text.language import tr
from ...warmup import Warmup, warm_up
from ..frame import Frame
from ..loop import UNNOTICED_SECONDS, Result, Screen, Window
from ..paint import theme

HALF_A_STEP_SECONDS = 10
REDRAW_SECONDS = 0.25  # seldom, since the compiler shares the interpreter


def when_compiled(window: Window, rules: Rules, steps: int, work: Callable[[], Result]) -> Result:
    """Do slow work that needs this many steps of the warm-up."""
    warmup = warm_up(rules)
    screen = Shuffling(window, warmup, steps)
    if not warmup.wait(steps, UNNOTICED_SECONDS):
        window.run(screen, until=lambda: warmup.done >= steps)
    return window.wait_for(work, screen)


class Shuffling(Screen):
    """Shown while bots load and, on the very first run, until this many steps of compiling are done."""

    def __init__(self, window: Window, warmup: Warmup, steps: int) -> None:
        self._window, self._warmup, self._steps = window, warmup, steps
        self._step, self._began, self._drawn = warmup.done, window.now, window.now

    def changed(self) -> bool:
        return self._window.now > self._drawn + REDRAW_SECONDS

    def draw(self, frame: Frame) -> None:
        frame.felt()
        x, y = frame.area.center
        for angle in (-12, 0, 12):
            frame.card(None, (x + 2 * angle, y - 40 + abs(angle) / 3), 80, angle=angle)
        frame.text(tr("Shuffling…"), (x, y + 52), 20, theme.GOLD, "center", bold=True)
        self._drawn = self._window.now
        if self._step != self._warmup.done:
            self._step, self._began = self._warmup.done, self._drawn
        if self._step < self._steps:
            # The compiler does not say how far it is, so within a step the bar only creeps.
            creep = 1 - 0.5 ** ((self._drawn - self._began) / HALF_A_STEP_SECONDS)
            frame.progress_bar((x, y + 84), (self._step + creep) / self._steps)
            label = tr("Getting ready… ({step}/{steps})", step=self._step + 1, steps=self._steps)
            frame.text(label, (x, y + 106), 13, anchor="center")
            frame.text(
                tr("Only the very first run takes this long."), (x, y + 128), 12, theme.MUTED, "center"
            )
