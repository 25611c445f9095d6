"""Find clusters, and show a page of them."""

from collections.abc import Sequence

import numpy as np

from samewise.api.review.clustering import Clustering
from samewise.api.review.texts import RowTexts, Shown
from samewise.core.arrays import Bools, Pairs
from samewise.resolve.cluster.answers import Answers

_CLUSTERS_PER_PAGE = 20
_ROWS_PER_CLUSTER = 200
_NEIGHBOURS = 3


class ClusterPages:
    """The clusters at one moment. `doubts` are pairs of rows, the likeliest first."""

    def __init__(
        self, texts: RowTexts, clustering: Clustering, answers: Answers, doubts: Pairs
    ) -> None:
        self._texts, self._clustering, self._doubts = texts, clustering, doubts
        self._groups, self._in_doubt = answers.groups(), clustering.in_doubt(doubts)

    def page(self, search: str, rows: Sequence[int], doubtful: bool, start: int) -> Shown:
        """The clusters that hold `rows`, or else a row with every word of `search`.

        Those in doubt come first, and among them those with the least confident row.
        """
        own, hits = self._clustering, self._texts.holding(search)
        if rows:
            found = np.array(list(dict.fromkeys(own.cluster[list(rows)])))
        else:
            found = np.unique(own.cluster[hits])
            found = found[self._in_doubt[found] | (not doubtful)]
            least = np.ones(len(own.sizes))
            np.fmin.at(least, own.cluster, own.confidence)
            found = found[np.lexsort((least[found], own.sizes[found] == 1, ~self._in_doubt[found]))]
        numbers = found[start : start + _CLUSTERS_PER_PAGE].tolist()
        return {
            "clusters": [self._cluster(number, hits) for number in numbers],
            "total": len(found),
            "page": _CLUSTERS_PER_PAGE,
        }

    def _cluster(self, number: int, hits: Bools) -> Shown:
        cluster, doubts = self._clustering.cluster, self._doubts
        members = np.flatnonzero(cluster == number)
        confidence = self._clustering.confidence
        listed = np.sort(
            members[np.lexsort((confidence[members], ~hits[members]))][:_ROWS_PER_CLUSTER]
        )
        left, right = cluster[doubts.left] == number, cluster[doubts.right] == number
        others = np.where(left, doubts.right, doubts.left)[left != right]
        _, first = np.unique(cluster[others], return_index=True)
        rows = zip(
            self._texts.contrasted(listed.tolist()), confidence[listed].tolist(), strict=True
        )
        return {
            "number": number,
            "members": members.tolist(),
            "doubtful": bool(self._in_doubt[number]),
            "confirmed": len(members) > 1 and len(set(self._groups[members])) == 1,
            "near": others[np.sort(first)][:_NEIGHBOURS].tolist(),
            "rows": [row | {"confidence": None if np.isnan(sure) else sure} for row, sure in rows],
        }
