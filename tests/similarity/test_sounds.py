from functools import cache
from random import Random

import numpy as np
import polars as pl
import pytest

from samewise.core.text.packed import pack
from samewise.similarity.sounds import costs, sound_alike

GAP, SWAP = costs()


@cache
def distance(a, b):
    if not (a and b):
        return size(a + b)
    return min(
        SWAP[ord(a[0]), ord(b[0])] + distance(a[1:], b[1:]),
        size(a[0]) + distance(a[1:], b),
        size(b[0]) + distance(a, b[1:]),
    )


def size(text):
    return sum(GAP[ord(letter)] for letter in text)


def slow(a, b):
    a, b = sorted((a, b), key=size)
    words = b.split()
    parts = [" ".join(words[i:j]) for j in range(len(words) + 1) for i in range(j)]
    part = min(distance(a, own) for own in parts)
    return 1 - distance(a, b) / size(a + b), max(0, 1 - part / (2 * size(a)))


def test_the_kernel_agrees_with_the_definition():
    rng = Random(0)
    names = [
        " ".join(
            "".join(rng.choices("aeiubpkghst1", k=rng.randint(1, 5)))
            for _ in range(rng.randint(1, 3))
        )
        for _ in range(300)
    ]
    left = np.array(
        [at for at in range(150) if abs(size(names[at]) - size(names[at + 150])) > 1e-6]
    )
    found = sound_alike(pack(pl.Series(names)), left, left + 150)
    for at, (whole, part) in zip(left, found.T, strict=True):
        expected = slow(names[at], names[at + 150])
        assert whole == pytest.approx(expected[0], abs=1e-6)
        assert part == pytest.approx(expected[1], abs=1e-6)
