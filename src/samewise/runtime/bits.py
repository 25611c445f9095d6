"""Single instructions on the bits of an integer, for kernels only."""

from collections.abc import Callable
from typing import Any, cast

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic


def _ones_in(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


ones_in = cast(Callable[[Any], int], intrinsic(_ones_in))
lowest_one = cast(Callable[[int], int], trailing_zeros)
