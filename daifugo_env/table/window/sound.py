"""Sound effects, synthesised when first played."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray

RATE = 44_100  # samples a second
VOLUME = 0.3
MIDDLE_C = 261.63  # hertz
LOUDEST_SAMPLE = np.iinfo(np.int16).max
Wave = NDArray[np.float64]


def _swish(seconds: float, softness: int, times: int = 1) -> Wave:
    """Return the sound of a card on cloth: noise, smoothed over `softness` samples, that dies away."""
    noise = np.random.default_rng(0).uniform(-1, 1, int(RATE * seconds))
    smooth = np.convolve(noise, np.ones(softness) / softness**0.5, "same")
    decay = np.exp(-6 * np.linspace(0, 1, len(noise)))
    return np.tile(0.5 * smooth * decay, times)


def _chime(*semitones: int, gap: float = 0.09) -> Wave:
    """Return plucked notes, `gap` seconds apart. Each is counted in semitones from middle C."""
    time = np.arange(RATE // 2) / RATE  # each note lasts half a second
    attack = np.minimum(time * 400, 1)
    decay = np.exp(-10 * time)
    wave = np.zeros(len(time) + int(RATE * gap * len(semitones)))
    for index, semitone in enumerate(semitones):
        phase = 2 * np.pi * MIDDLE_C * 2 ** (semitone / 12) * time
        overtone = 0.3 * np.sin(2 * phase)
        note = (np.sin(phase) + overtone) * decay * attack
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
    """Plays the effects. It opens the audio device for the first one, and is silent if there is none."""

    def __init__(self) -> None:
        self.missing = False  # whether the audio device has failed to open
        self._sounds: dict[str, pygame.mixer.Sound] = {}

    def play(self, effect: str) -> None:
        if not self.missing and not pygame.mixer.get_init():
            self._open()
        if self.missing:
            return
        if effect not in self._sounds:
            wave = np.clip(EFFECTS[effect]() * VOLUME, -1, 1)
            samples = (wave * LOUDEST_SAMPLE).astype(np.int16)
            self._sounds[effect] = pygame.mixer.Sound(buffer=samples.tobytes())
        self._sounds[effect].play()

    def _open(self) -> None:
        # Importing PettingZoo picks this driver, which hardly any Linux has.
        if os.environ.get("SDL_AUDIODRIVER") == "dsp":
            del os.environ["SDL_AUDIODRIVER"]
        try:
            pygame.mixer.init(RATE, size=-16, channels=1, allowedchanges=0)
        except (pygame.error, NotImplementedError):
            self.missing = True
