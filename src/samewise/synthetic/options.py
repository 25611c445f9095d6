"""The options of `generate`."""

from dataclasses import KW_ONLY

from samewise.core.options import Options, option

_SHAPES = "mailing, households, businesses, text, giant, misplaced or places."


class Generate(Options, kw_only=False):
    shape: str = option(_SHAPES, "SHAPE", argument=True, default="mailing")
    _: KW_ONLY
    rows: int = option("How many rows.", default=1000)
    duplicates: float | None = option(
        "The share of rows that are copies. Default: as usual for the shape."
    )
    noise: float = option("Multiplies the chance of each mistake; 0 is exact.", default=1.0)
    seed: int = option("The same options and seed give the same tables.", default=0)
