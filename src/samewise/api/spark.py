"""`dedupe`, `link` and `rules` on Spark."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

from pyspark.sql import DataFrame

from samewise.api.jobs import config_of, inputs_of
from samewise.api.mined import Rules
from samewise.api.miners import mine
from samewise.api.options.items import MineRules
from samewise.api.options.rows import Resolve
from samewise.api.results import Outputs, Result
from samewise.core.errors import InputError
from samewise.core.locations import Database, locate
from samewise.core.options import listed
from samewise.core.progress import advancing
from samewise.core.threads import thread_limit
from samewise.engines.spark.baskets import spread_baskets
from samewise.engines.spark.blocks import collected, sent
from samewise.engines.spark.miner import SpreadMiner
from samewise.engines.spark.results import clustered_table, linked_table, summarise_decided
from samewise.engines.spark.stages import resolve_on_spark
from samewise.engines.spark.tables import Table, check_new, plain_errors, read_parquet, session_at
from samewise.mining.miner import Miner
from samewise.pages.report.notebook import ROWS, notebook_html
from samewise.resolve.config import Config
from samewise.resolve.job import Job, dedupe_job, link_job
from samewise.resolve.model import Model

_SETTINGS = {"id", "right_id", "threshold", "min_precision", "must_agree", "must_differ"}
_SETTINGS |= {"duplicate_free", "thing", "synonyms", "on", "ignore", "keys", "fields", "method"}
_OPTIONS = {"engine", "master", "output", "config", "model", "save_config", "save_model"}
_CURES = {
    "labels": "Run `train` on the labelled rows and some others, and give its model.",
    "threads": "Spark's own settings decide the cores.",
}


class SparkResult(Result):
    def _repr_html_(self) -> str:
        return notebook_html(self.summary, collected(self.table.limit(ROWS)))


@dataclass(frozen=True, kw_only=True, repr=False)
class SparkRules(Rules):
    @cached_property
    def table(self) -> DataFrame:
        return sent(self.source.sparkSession, self.frame)


def rules(call: MineRules) -> Rules:
    _refuse(call.given().keys() & {"report", "threads"})
    (frame,), path = _open([call.baskets], call.output, call.master)

    def read(source: DataFrame, fields: Sequence[str], **reading: Any) -> Any:
        return spread_baskets(Table.of(source), fields, **reading)

    with plain_errors():
        here = replace(call, baskets=frame, output=None)
        found = mine(SparkRules, Miner.rules, here, read=read, miner_type=SpreadMiner)
        _write(found.table, path)
    return found


def resolve(call: Resolve, left: Sequence[Any], right: Any) -> Result:
    if len(left) != 1:
        raise InputError("Spark takes one table. Give a folder of files, or the DataFrames' union.")
    _refuse(call.given(Resolve).keys() - _OPTIONS - _SETTINGS)
    chosen, model = config_of(call), call.model
    outputs = Outputs(config=call.save_config, model=call.save_model)
    outputs.check(*inputs_of(call, chosen), call.output)
    if model is not None and not isinstance(model, Model):
        model = Model.load(model)
    _check_settings(chosen, model)
    frames, path = _open([*left, *listed(right)], call.output, call.master)

    with plain_errors(), thread_limit(None):
        with advancing("Reading"):
            tables = [Table.of(frame) for frame in frames]
            job = _job(tables, chosen, model)
        decided = resolve_on_spark(tables, job)
        if job.link:
            table = linked_table(tables, job, decided.rows)
        else:
            table = clustered_table(tables[0], decided.rows)
        summary = summarise_decided(tables, job, decided)
        _write(table, path)
    config, model = decided.findings.config, decided.findings.model
    outputs.write(None, decided.findings)
    return SparkResult(table=table, model=model, config=config, summary=summary, merging=_merging)


def _job(tables: Sequence[Table], config: Config, model: Model | None) -> Job:
    left = tables[0].sample_with_id(config.id)
    if len(tables) == 1:
        job = dedupe_job([left], config, model)
    else:
        job = link_job(left, tables[1].sample_with_id(config.right_id or config.id), config, model)
    for field in job.fields:
        if field.type.spatial:
            raise InputError(
                f"The Spark engine does not compare positions, as in {field.label!r}. "
                "Drop those columns, or ignore them in a config, or use the local engine."
            )
    return job


def _check_settings(config: Config, model: Model | None) -> None:
    _refuse(config.given().keys() - _SETTINGS)
    method = model.method if model else config.method or "default"
    if method == "zheng" or (method != "default" and model is None):
        raise InputError(f"The Spark engine cannot run the method {method}. Use the local engine.")
    if model and model.hierarchies.categories:
        raise InputError(
            "The Spark engine cannot use a model with a tree of categories. Train one without."
        )


def _refuse(options: Collection[str]) -> None:
    for name in sorted(options):
        cure = _CURES.get(name, "Leave it out, or use the local engine.")
        raise InputError(f"The Spark engine does not take the option {name}. {cure}")


def _open(
    sources: Sequence[Any], output: Any, master: str | None
) -> tuple[list[DataFrame], str | None]:
    """The tables, and the output's path, which is checked."""
    given = [source if isinstance(source, DataFrame) else _path(source) for source in sources]
    path = None if output is None else _path(output)
    own = [source.sparkSession for source in given if isinstance(source, DataFrame)]
    with advancing("Starting Spark"):
        session = own[0] if own else session_at(master)
    if path is not None:
        check_new(session, path)
    return [read_parquet(session, s) if isinstance(s, str) else s for s in given], path


def _path(source: Any) -> str:
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"The Spark engine takes Spark DataFrames and Parquet paths, not a "
            f"{type(source).__name__}. Convert it with createDataFrame."
        )
    place = locate(source)
    if isinstance(place, Database):
        plain = not (place.table or place.query or place.secrets)
    else:
        plain = not place.options
    if not plain:
        raise InputError(
            f"The Spark engine takes a plain Parquet path, with no option or password: {place}. "
            "Read anything else into a DataFrame, and call samewise from Python."
        )
    return str(place)


def _write(table: DataFrame, path: str | None) -> None:
    if path is not None:
        with advancing("Writing"):
            table.write.parquet(path)


def _merging() -> NoReturn:
    raise InputError("The Spark engine does not merge records. Group the table by cluster_id.")
