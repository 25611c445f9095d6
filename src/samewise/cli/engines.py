"""The options that choose the engine."""

from enum import StrEnum
from typing import Annotated, Literal

from typer import Option

from samewise.runtime.errors import InputError


class Engine(StrEnum):
    local = "local"
    spark = "spark"


EngineName = Annotated[
    Engine | None, Option(help="spark reads and writes Parquet on a cluster. Default: local.")
]
Master = Annotated[
    str | None,
    Option(metavar="URL", help="Spark's master, or sc://HOST for Spark Connect. Default: its own."),
]


def engine_for(engine: Engine | None, output: object) -> Literal["spark"] | None:
    if engine is not Engine.spark:
        return None
    if output is None:
        raise InputError("Spark cannot write to standard output. Name one: -o result.parquet.")
    return "spark"
