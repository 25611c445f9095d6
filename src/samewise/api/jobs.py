"""From the options of a call to its job."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from samewise.api.options.shared import Configured
from samewise.core.errors import InputError
from samewise.core.locations import FilePath, Source, Sources, locate
from samewise.core.options import Options, listed
from samewise.core.progress import advancing
from samewise.resolve.config import Config
from samewise.resolve.job import Job, dedupe_job, link_job
from samewise.resolve.model import Model
from samewise.resolve.settings import Settings
from samewise.tables.files import read_table


def read_job(
    tables: Sequence[Source],
    right: Source | None,
    config: Config,
    model: Model | FilePath | None = None,
    labels: Sources | None = None,
) -> Job:
    """The job of linking the one of `tables` to `right`, or, with none, of deduplicating them."""
    if not tables:
        raise InputError("There is no table to deduplicate: the list is empty.")
    if right is not None and len(tables) > 1:
        raise InputError("A link has one left table. Give one, or no right table.")
    with advancing("Reading"):
        frames = [read_table(source) for source in tables]
        if model is not None and not isinstance(model, Model):
            model = Model.load(model)
        if right is not None:
            return link_job(frames[0], read_table(right), config, model, listed(labels))
        sources = [
            str(locate(source)) if isinstance(source, str | PathLike) else str(number)
            for number, source in enumerate(tables, 1)
        ]
        return dedupe_job(frames, config, model, listed(labels), sources)


def config_of(call: Configured) -> Config:
    """The call's config, overridden by each of its settings that was given."""
    config, given = call.config, call.given(Settings)
    if not isinstance(config, Config):
        config = Config() if config is None else Config.load(config)
    if given.keys() & {"threshold", "min_precision"}:  # Either overrides both.
        given = {"threshold": None, "min_precision": None} | given
    return replace(config, **given)


def inputs_of(call: Options, config: Config) -> list[object]:
    """What the call reads, which no output may replace."""
    names = ("table", "left", "right", "labels", "pairs", "config", "model")
    return [
        *(one for name in names for one in listed(vars(call).get(name))),
        *config.files.values(),
    ]
