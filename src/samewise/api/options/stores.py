"""The options of a store's verbs: first as an open `Store` takes them, then with its file."""

from dataclasses import KW_ONLY
from typing import Annotated, Any

from samewise.api.options.shared import Configured, Modelled, Taught, Threaded, Written, argument
from samewise.core.locations import FilePath, Incoming, Source
from samewise.core.options import Option, Options
from samewise.resolve.settings import Cutoff, Differing, KnownEntities, Matching


class MakeStore(
    Taught, KnownEntities, Matching, Differing, Configured, Modelled, Threaded, kw_only=False
):
    """Resolve a table and keep it in a store, to look records up in and add to."""

    table: Annotated[Source, argument("A table with an id for each row.")]
    _: KW_ONLY
    output: Annotated[FilePath, Option("The store to make.", "FILE", "store.md")]


class LookUp(Written, kw_only=False):
    records: Annotated[Incoming, argument("Records with the store's columns.")]
    _: KW_ONLY
    limit: Annotated[int, Option("The most entities for each record, up to 10.")] = 1
    threshold: Annotated[
        float | None, Option("The least probability to list. Default: the store's.", "P")
    ] = None


class Add(Taught, Threaded, kw_only=False):
    records: Annotated[Incoming | None, argument("Records with the store's columns.")] = None
    _: KW_ONLY
    output: Annotated[FilePath | None, Option("Also write the rows' cluster_id.", "FILE")] = None


class Remove(Threaded, kw_only=False):
    ids: Annotated[Any, argument("Values of the id column.", "ID", several=True)] = ()


class Refit(Modelled, Cutoff, Threaded):
    pass


class Export(Written):
    changes: Annotated[
        FilePath | None,
        Option("Also write every merge, split and removal.", "FILE", "store.md#ids"),
    ] = None


class OfStore(Options, kw_only=False):
    store: Annotated[FilePath, argument("The file that `index` made.", "STORE")]


class LookUpIn(LookUp, OfStore):
    """Find the entity of each record in a store, and change nothing."""


class AddTo(Add, OfStore):
    """Put new or changed rows, or labels, into a store."""


class RemoveFrom(Remove, OfStore):
    """Erase rows from a store, with every trace of their values."""


class RefitOf(Refit, OfStore):
    """Learn from a store's rows and labels as they now are. Entities keep their ids."""


class ExportFrom(Export, OfStore):
    """Write every row of a store with its cluster_id."""


class Serve(OfStore):
    """Answer lookups, additions and OpenRefine over HTTP, until Ctrl-C."""

    host: Annotated[str, Option("Any but a loopback address needs a token.")] = "127.0.0.1"
    port: Annotated[int, Option("0 takes any free one.")] = 8000
    token: Annotated[
        str | None,
        Option(
            "A secret that each request must carry. Other users can see a command line, so "
            "prefer the variable SAMEWISE_TOKEN.",
            variable="SAMEWISE_TOKEN",
        ),
    ] = None
