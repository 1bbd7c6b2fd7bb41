"""Importing PettingZoo overwrites SDL_AUDIODRIVER. This module is imported before it, to see the user's."""

import os

_CHOSEN = os.environ.get("SDL_AUDIODRIVER")


def restore_audio_driver() -> None:
    if _CHOSEN is not None:
        os.environ["SDL_AUDIODRIVER"] = _CHOSEN
