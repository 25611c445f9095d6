"""Values that differ by the ending which a field shows to be its plural, or the like."""

import numpy as np
import polars as pl

from samewise.core.arrays import Bools, Ints
from samewise.variants.typos import Suspects

_FEWEST_PAIRS = 10
_SHORTEST_STEM = 3


def inflections(forms: pl.DataFrame, counts: Ints, eligible: Bools) -> Suspects:
    """Pair the `forms` that differ by the field's commonest ending, if it has a clear one.

    That is a last letter that accounts for many such pairs. One more may come before it, as in
    tomatoes, where that too recurs. The longer form must be `eligible`; the rarer is the variant.
    """
    forms = forms.select("words", "key").with_row_index()
    stems, inflected = forms.filter(counts > 0), forms.filter(eligible & (counts > 0))
    key, ending = pl.col("key"), pl.col("ending")

    def pairs_by(letters: int) -> pl.DataFrame:
        long = pl.col("words").str.contains(rf"\p{{L}}{{{_SHORTEST_STEM + letters}}}$")
        cut = inflected.filter(long).select(
            "index",
            key.str.head(-letters),
            ending=key.str.tail(letters),
            degree=1 - letters / key.str.len_chars(),
        )
        return cut.join(stems, on="key")

    pairs = pairs_by(1)
    uses = pairs["ending"].value_counts().sort("count", "ending")
    commonest, most = uses.row(-1) if len(uses) else ("", 0)
    if most < max(_FEWEST_PAIRS, len(pairs) / 3):
        pairs = pairs.clear()
    else:
        two = pairs_by(2).filter(ending.str.ends_with(commonest)).join(pairs, "index", "anti")
        two = two.filter(2 * pl.len().over("ending") >= max(_FEWEST_PAIRS, len(two)))
        pairs = pl.concat([pairs.filter(ending=commonest), two]).sort("index")
    longer, shorter = pairs.select("index", "index_right").to_numpy().astype(np.int64).T
    variant, source = np.where(
        counts[longer] <= counts[shorter], [longer, shorter], [shorter, longer]
    )
    return Suspects(variant, source, np.zeros(len(pairs)), pairs["degree"].to_numpy())
