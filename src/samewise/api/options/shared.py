"""The groups of options that verbs of several jobs take."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from samewise.core.locations import FilePath, Sources
from samewise.core.options import Options, option

if TYPE_CHECKING:
    from samewise.resolve.config import Config
    from samewise.resolve.model import Model

Engine = Literal["local", "spark"]


class Written(Options):
    output: FilePath | None = option(
        "Where to write; the ending gives the format. Commands default to stdout.", "FILE"
    )


class Reported(Options):
    report: FilePath | None = option("Also write one .html file that works offline.", "FILE")


class Taught(Options):
    labels: Sources | None = option(
        "Judged pairs: left_id, right_id, match.", "FILE", repeatable=True
    )


class Configured(Options):
    config: "Config | Mapping[str, object] | FilePath | None" = option(
        "Settings, which options override.", "FILE"
    )


class Modelled(Options):
    model: "Model | FilePath | None" = option("Use a saved model, and learn none.", "FILE")


class Threaded(Options):
    threads: int | None = option("Default: one for each core.")


class OnEngine(Threaded):
    engine: Engine | None = option("spark works on Parquet, on a cluster. Default: local.")
    master: str | None = option(
        "Spark's master, or sc://HOST for Spark Connect. Default: its own.", "URL"
    )
