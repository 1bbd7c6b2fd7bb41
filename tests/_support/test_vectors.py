"""Each vector intrinsic gives in compiled code what its NumPy twin gives."""

import numpy as np

from daifugo_env._support.compiling import entry
from daifugo_env._support.intrinsics import vectors
from daifugo_env._support.intrinsics.spread import comparer, range_checker
from daifugo_env._support.intrinsics.vectors import as_bits, load, nibbles, store, where

in_range = range_checker(21, -0.25, 1.5)
above = comparer(16)


def work_out(bits, numbers, out):
    small, large = nibbles(bits), load(numbers)
    store(vectors.running_sums(where(small > 7, large - small, 3)), out[0])
    store(vectors.rounded_up(1 - large * small / (small + 1) * 2.5), out[1])
    store((large >> small) & 0xFF, out[2])
    flags = as_bits((small != 2) & (large == 5))
    return vectors.three_largest(large), vectors.smallest_of(large), vectors.sum_of(large), flags


compiled_work_out = entry(work_out)


@entry
def compare(numbers):
    return in_range(numbers), above(numbers, 3, 0.5)


def test_vectors_work_as_arrays_do():
    rng = np.random.default_rng(0)
    for highest in (2, 7, 2**20) * 100:  # with many ties, and with none
        bits, numbers = int(rng.integers(-(2**63), 2**63)), rng.integers(highest, size=16, dtype=np.int32)
        out, expected = np.zeros((2, 3, 16), np.int32)
        assert compiled_work_out(bits, numbers, out) == work_out(bits, numbers, expected)
        np.testing.assert_array_equal(out, expected)


def test_one_stray_number_is_found_wherever_it_is():
    low, high = np.float32([-0.25, 1.5])
    inside = [np.nextafter(low, high), -0.0, 0, high]
    outside = [low, np.nextafter(high, 2 * high), np.inf, -np.inf, np.nan, -np.nan]
    for place in range(22):
        for number in inside + outside:
            numbers = np.zeros(22, np.float32)
            numbers[place] = number
            bit = 1 << (place - 3) if number > 0.5 and 3 <= place < 19 else 0
            assert compare(numbers) == (place == 21 or number in inside, bit)
