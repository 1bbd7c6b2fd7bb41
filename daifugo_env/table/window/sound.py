"""Sound effects, synthesised when first played."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray

RATE = 44_100
VOLUME = 0.3
Wave = NDArray[np.float64]


def _swish(seconds: float, softness: int, times: int = 1) -> Wave:
    """Card on cloth: noise, smoothed over `softness` samples, that dies away."""
    noise = np.random.default_rng(0).uniform(-1, 1, int(RATE * seconds))
    smooth = np.convolve(noise, np.ones(softness) / softness**0.5, "same")
    return np.tile(0.5 * smooth * np.exp(-6 * np.linspace(0, 1, len(noise))), times)


def _chime(*semitones: int, gap: float = 0.09) -> Wave:
    """Plucked notes one after another, counted in semitones from middle C."""
    time = np.arange(RATE // 2) / RATE
    wave = np.zeros(len(time) + int(RATE * gap * len(semitones)))
    for index, semitone in enumerate(semitones):
        phase = 2 * np.pi * 261.63 * 2 ** (semitone / 12) * time
        note = (np.sin(phase) + 0.3 * np.sin(2 * phase)) * np.exp(-10 * time) * np.minimum(time * 400, 1)
        start = int(RATE * gap * index)
        wave[start : start + len(note)] += 0.5 * note
    return wave


EFFECTS: dict[str, Callable[[], Wave]] = {
    "select": partial(_swish, 0.03, 3),
    "card": partial(_swish, 0.1, 8),
    "deal": partial(_swish, 0.06, 6, times=10),
    "sweep": partial(_swish, 0.35, 40),
    "pass": partial(_chime, -5),
    "turn": partial(_chime, 12, 19),
    "rule": partial(_chime, 7, 12, 14),
    "cheer": partial(_chime, 0, 4, 7, 12, 16),
    "groan": partial(_chime, 3, 2, 1, -5, gap=0.14),
}


class Speaker:
    def __init__(self) -> None:
        self.missing = False  # there is no audio device
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def play(self, effect: str) -> None:
        if self.missing or not (pygame.mixer.get_init() or self._open()):
            return
        if effect not in self._sounds:
            wave = np.clip(EFFECTS[effect]() * VOLUME, -1, 1)
            self._sounds[effect] = pygame.mixer.Sound(buffer=(wave * 32_767).astype(np.int16).tobytes())
        self._sounds[effect].play()

    def _open(self) -> bool:
        # Importing PettingZoo picks this driver, which hardly any Linux has.
        if os.environ.get("SDL_AUDIODRIVER") == "dsp":
            del os.environ["SDL_AUDIODRIVER"]
        try:
            pygame.mixer.init(RATE, size=-16, channels=1, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.missing = True
        return not self.missing
