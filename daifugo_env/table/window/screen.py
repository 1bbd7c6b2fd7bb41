"""The base of every screen: what the window's loop asks of it."""

from .frame import Frame


class Screen:
    """Something that the window can show. It is drawn whole for each frame, controls and all.

    Attributes:
        overlay: Whether it is drawn over the last screen that was not an overlay.
        focus: The id of the control that Enter activates. None where the arrows have another job.
        done: Whether it has finished, which makes `Window.run` return.
    """

    overlay = False
    focus: str | None = None
    done = False

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def changed(self) -> bool:
        """Return whether something other than input or animation calls for a new frame."""
        return False

    def type(self, text: str, composing: bool) -> None:
        """Take typed text, or the text that an input method is still composing."""

    def finish(self) -> None:
        self.done = True
