"""The groups of options that verbs of several jobs take."""

from typing import TYPE_CHECKING, Annotated, Literal

from samewise.core.locations import FilePath, Sources
from samewise.core.options import Option, Options

if TYPE_CHECKING:
    from samewise.resolve.config import Config
    from samewise.resolve.model import Model

Engine = Literal["local", "spark"]


def argument(help: str, takes: str = "FILE", *, several: bool = False) -> Option:
    """A table that the command takes by its place."""
    return Option(help, takes, argument=True, repeatable=several)


class Written(Options):
    output: Annotated[
        FilePath | None,
        Option("Where to write; the ending gives the format. Commands default to stdout.", "FILE"),
    ] = None


class Reported(Options):
    report: Annotated[
        FilePath | None,
        Option("Also write one .html file that works offline.", "FILE", "report.md"),
    ] = None


class Taught(Options):
    labels: Annotated[
        Sources | None,
        Option("Judged pairs: left_id, right_id, match.", "FILE", "labels.md", repeatable=True),
    ] = None


class Configured(Options):
    config: Annotated[
        "Config | FilePath | None",
        Option("Settings, which options override.", "FILE", "#config-file"),
    ] = None


class Modelled(Options):
    model: Annotated[
        "Model | FilePath | None",
        Option("Use a saved model, and learn none.", "FILE", "#model-file"),
    ] = None


class Threaded(Options):
    threads: Annotated[int | None, Option("Default: one for each core.")] = None


class OnEngine(Threaded):
    engine: Annotated[
        Engine | None,
        Option("spark works on Parquet, on a cluster. Default: local.", see="spark.md"),
    ] = None
    master: Annotated[
        str | None,
        Option("Spark's master, or sc://HOST for Spark Connect. Default: its own.", "URL"),
    ] = None
