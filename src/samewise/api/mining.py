"""The verbs that mine: `rules`, `itemsets` and `predict`."""

from typing import TypeVar

from samewise.api.jobs import on_spark
from samewise.api.mined import Itemsets, Predictions, Rules, check_per_record
from samewise.api.miners import mine
from samewise.api.options.items import Mine, MineItemsets, MineRules, Predict
from samewise.core.options import takes
from samewise.mining.miner import Miner

_Table = TypeVar("_Table", Rules, Itemsets, Predictions)


@takes(MineRules)
def rules(call: MineRules) -> Rules:
    """Find the association rules that hold once variant spellings count together.

    `baskets` is a list of lists, a `.txt` or `.dat` file with one basket a line, or a table. A rule
    needs a `min_support` of 0.01 and a `min_confidence` of 0.5 unless they are given, and meets
    them by equalling them. With `exact`, only equal items count together.

    >>> found = rules([["Tea", "milk"], ["tea", "milk"], ["tea"]], min_confidence=1)
    >>> found.text.select("antecedent", "consequent", "count", "exact_count").rows()
    [('{milk}', '{tea (Tea)}', 2, 1)]
    """
    if on_spark(call, call.baskets):
        from samewise.api import spark

        return spark.rules(call)
    found = _written(call, mine(Rules, Miner.rules, call, report=call.report))
    if call.report is not None:
        found.write_report(call.report)
    return found


@takes(MineItemsets)
def itemsets(call: MineItemsets) -> Itemsets:
    """Find the sets of items that are in at least `min_support` of the baskets, as in `rules`.

    >>> itemsets([["tea", "milk"], ["tea"]], closed=True, exact=True).text.rows()
    [('{tea}', 2, 1.0), ('{milk, tea}', 1, 0.5)]
    """
    return _written(call, mine(Itemsets, Miner.itemsets, call))


@takes(Predict)
def predict(call: Predict) -> Predictions:
    """Mine rules from `baskets`, and give the items that they expect in `records` and do not find.

    Without `records`, it is the baskets themselves that are completed.

    >>> predict([["tea", "milk"], ["tea", "milk"], ["tea"]]).text.select("id", "value").rows()
    [(3, 'milk')]
    """
    check_per_record(call.per_record)
    found = mine(Rules, Miner.rules, call, call.records)
    return _written(
        call,
        found.predict(call.records, per_record=call.per_record, basket=call.basket, id=call.id),
    )


def _written(call: Mine, result: _Table) -> _Table:
    if call.output is not None:
        result.write(call.output)
    return result
