"""Take out of a model what it remembers of records that are gone."""

from collections.abc import Iterable
from dataclasses import replace

from samewise.matching.model import Model
from samewise.matching.trees import TreeScorer
from samewise.similarity.word_weights import WordWeights
from samewise.store.counts import key_of


def forget(model: Model, gone: set[str], values: Iterable[str]) -> Model:
    """`gone` are the keys that no record holds any more, and `values` those records' values.

    The model itself is returned if it knows none of them.
    """
    known = model.frequencies
    frequencies = replace(
        known,
        values=tuple(
            {text: count for text, count in own.items() if key_of(at, text) not in gone}
            for at, own in enumerate(known.values)
        ),
        words={word: count for word, count in known.words.items() if word not in gone},
    )
    if frequencies != known:
        model = replace(model, frequencies=frequencies)
    if not isinstance(model.scorer, TreeScorer):
        return model
    holders: dict[str, set[int]] = {}
    for at, value in enumerate(values):
        for word in value.split():
            holders.setdefault(word, set()).add(at)

    def tells(phrase: str) -> bool:
        """Common words can still make a rare name together."""
        words = phrase.split()
        together = len(words) > 1 and set.intersection(*(holders.get(w, set()) for w in words))
        return bool(together) or not gone.isdisjoint(words)

    entries = model.scorer.words.entries
    kept = tuple(entry for entry in entries if not (tells(entry[1]) or tells(entry[2])))
    if len(kept) == len(entries):
        return model
    return replace(model, scorer=replace(model.scorer, words=WordWeights(kept)))
