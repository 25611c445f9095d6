"""The options of a store's verbs: first as an open `Store` takes them, then with its file."""

from dataclasses import KW_ONLY
from typing import Any

from samewise.api.options.shared import Configured, Modelled, Taught, Threaded, Written
from samewise.core.locations import FilePath, Incoming, Listed, Source
from samewise.core.options import Options, flag, option, required
from samewise.resolve.settings import Agreeing, Columns, Cutoff, Differing, KnownEntities, Matching


class MakeStore(
    Taught, KnownEntities, Matching, Differing, Configured, Modelled, Threaded, kw_only=False
):
    """Resolve a table and keep it in a store, to look records up in and add to."""

    table: Source = required("A table with an id for each row.", "FILE", argument=True)
    _: KW_ONLY
    output: FilePath = required("The store to make.", "FILE")
    duplicate_free: bool = flag("Never merge two of the table's rows.")


class LookUp(Written, kw_only=False):
    records: Incoming = required("The records to look up.", "FILE", argument=True)
    _: KW_ONLY
    limit: int = option("The most matches for each record: up to 100, or 10 in a store.", default=1)
    threshold: float | None = option(
        "The least probability to list. Default: that of a match.", "P"
    )


class Add(Taught, Threaded, kw_only=False):
    records: Incoming | None = option("Records with the store's columns.", "FILE", argument=True)
    _: KW_ONLY
    output: FilePath | None = option("Also write the rows' cluster_id.", "FILE")


class Remove(Threaded, kw_only=False):
    ids: Any = option("Values of the id column.", "ID", repeatable=True, argument=True, default=())


class Refit(Modelled, Cutoff, Threaded):
    pass


class Export(Written):
    changes: FilePath | None = option("Also write every merge, split and removal.", "FILE")


class OfStore(Options, kw_only=False):
    store: FilePath = required("The file that `index` made.", "STORE", argument=True)


class _OfReference(Options, kw_only=False):
    reference: Listed = required("A table, or a store.", "REFERENCE", argument=True)


class LookUpIn(LookUp, _OfReference, Columns, Agreeing, Configured, Threaded):
    """Write every row of FILE with its match in a table or a store, and change nothing."""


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

    host: str = option("Any but a loopback address needs a token.", default="127.0.0.1")
    port: int = option("0 takes any free one.", default=8000)
    token: str | None = option(
        "A secret that each request must carry. Other users can see a command line, so "
        "prefer the variable SAMEWISE_TOKEN.",
        variable="SAMEWISE_TOKEN",
    )
