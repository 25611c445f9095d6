"""Single instructions on the bits of an integer, for kernels only."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite.ir import IntType
from numba.extending import intrinsic


def _ones_in(context: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


def _lowest_one(context: Any, word: Any) -> Any:
    def count(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], IntType(1)(0))

    return word(word), count


ones_in = cast(Callable[[Any], int], intrinsic(_ones_in))
lowest_one = cast(Callable[[int], int], intrinsic(_lowest_one))
