"""`dedupe`, `link` and `rules` on Spark. Each is given the options of the verb, by name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NoReturn

from pyspark.sql import DataFrame

from samewise.api.mined import Rules
from samewise.api.mining import mine
from samewise.api.options import Outputs, Result, listed, settings
from samewise.config import Config
from samewise.fields.field import Kind
from samewise.job import Job, dedupe_job, link_job
from samewise.matching.model import Model
from samewise.mining.miner import Miner
from samewise.report.notebook import ROWS, notebook_html
from samewise.runtime.errors import InputError
from samewise.runtime.locations import Database, locate
from samewise.runtime.progress import advancing
from samewise.runtime.threads import thread_limit
from samewise.spark import pipeline
from samewise.spark.baskets import spread_baskets
from samewise.spark.blocks import collected, sent
from samewise.spark.miner import SpreadMiner
from samewise.spark.results import clustered_table, linked_table, summarise
from samewise.spark.tables import Table, check_new, plain_errors, read_parquet, session_at

_SETTINGS = {"id", "right_id", "threshold", "min_precision", "must_agree", "must_differ"}
_SETTINGS |= {"duplicate_free", "people", "keys", "fields", "method"}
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


def dedupe(table: Any, **options: Any) -> Result:
    if len(sources := listed(table)) != 1:
        raise InputError("Spark takes one table. Give a folder of files, or the DataFrames' union.")
    return _resolve(sources, options)


def link(left: Any, right: Any, **options: Any) -> Result:
    return _resolve([left, right], options)


def rules(
    baskets: Any, output: Any, report: Any, master: str | None, options: dict[str, Any]
) -> Rules:
    _refuse({"report": report, "threads": options.get("threads")})
    (frame,), path = _open([baskets], output, master)

    def read(source: DataFrame, fields: Sequence[str], **reading: Any) -> Any:
        return spread_baskets(Table.of(source), fields, **reading)

    with plain_errors():
        found = mine(
            SparkRules, Miner.rules, frame, None, options, read=read, miner_type=SpreadMiner
        )
        _write(found.table, path)
    return found


def _resolve(sources: Sequence[Any], options: dict[str, Any]) -> Result:
    _refuse({name: options[name] for name in options.keys() - _OPTIONS - _SETTINGS})
    chosen = settings(options["config"], **{n: options[n] for n in options.keys() & _SETTINGS})
    model = options["model"]
    outputs = Outputs(config=options["save_config"], model=options["save_model"])
    outputs.check(*sources, options["output"], options["config"], model)
    if model is not None and not isinstance(model, Model):
        model = Model.load(model)
    _check_settings(chosen, model)
    frames, path = _open(sources, options["output"], options["master"])

    with plain_errors(), thread_limit(None):
        with advancing("Reading"):
            tables = [Table.of(frame) for frame in frames]
            job = _job(tables, chosen, model)
        if job.link:
            decided = pipeline.find_links(tables[0], tables[1], job)
            table = linked_table(tables, job, decided.rows)
        else:
            decided = pipeline.find_duplicates(tables[0], job)
            table = clustered_table(tables[0], decided.rows)
        summary = summarise(tables, job, decided)
        _write(table, path)
    config, model = decided.findings.config, decided.findings.model
    if outputs.config is not None:
        config.save(outputs.config)
    if outputs.model is not None:
        model.save(outputs.model)
    return SparkResult(table=table, model=model, config=config, summary=summary, merging=_merging)


def _job(tables: Sequence[Table], config: Config, model: Model | None) -> Job:
    left = tables[0].sample_with_id(config.id)
    if len(tables) == 1:
        job = dedupe_job([left], config, model)
    else:
        job = link_job(left, tables[1].sample_with_id(config.right_id or config.id), config, model)
    for field in job.fields:
        if field.kind is Kind.POSITION:
            raise InputError(
                f"The Spark engine does not compare positions, as in {field.label!r}. "
                "Drop those columns, or ignore them in a config, or use the local engine."
            )
    return job


def _check_settings(config: Config, model: Model | None) -> None:
    _refuse({f.name: getattr(config, f.name) for f in fields(config) if f.name not in _SETTINGS})
    method = model.method if model else config.method or "default"
    if method == "zheng" or (method != "default" and model is None):
        raise InputError(f"The Spark engine cannot run the method {method}. Use the local engine.")
    if model and model.trees.categories:
        raise InputError(
            "The Spark engine cannot use a model with a tree of categories. Train one without."
        )
    if config.min_precision and not (model and model.held_out):
        raise InputError("On Spark, min_precision needs a model that was trained on labels.")


def _refuse(options: dict[str, Any]) -> None:
    for name, value in sorted(options.items()):
        if not (value is None or value is False or (isinstance(value, list | tuple) and not value)):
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
