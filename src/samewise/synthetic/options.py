"""The options of `generate`."""

from dataclasses import KW_ONLY
from typing import Annotated

from samewise.core.options import Option, Options

_SHAPES = "mailing, households, businesses, text, giant, misplaced or places."


class Generate(Options, kw_only=False):
    shape: Annotated[str, Option(_SHAPES, "SHAPE", argument=True)] = "mailing"
    _: KW_ONLY
    rows: Annotated[int, Option("How many rows.")] = 1000
    duplicates: Annotated[
        float | None, Option("The share of rows that are copies. Default: as usual for the shape.")
    ] = None
    noise: Annotated[float, Option("Multiplies the chance of each mistake; 0 is exact.")] = 1.0
    seed: Annotated[int, Option("The same options and seed give the same tables.")] = 0
