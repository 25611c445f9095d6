"""Take out of a model what it remembers of records that are gone."""

from collections.abc import Iterable
from dataclasses import replace

from samewise.engines.store.counts import key_of
from samewise.resolve.model import Model


def forget(model: Model, gone: set[str], values: Iterable[str]) -> Model:
    """`gone` are the keys that no record holds any more, and `values` those records' values.

    The model itself is returned if it knows none of them.
    """
    known = model.frequencies
    frequencies = known._replace(
        values=tuple(
            {text: count for text, count in own.items() if key_of(at, text) not in gone}
            for at, own in enumerate(known.values)
        ),
        words={word: count for word, count in known.words.items() if word not in gone},
    )
    if frequencies != known:
        model = replace(model, frequencies=frequencies)
    postings: dict[str, set[int]] = {}
    for at, value in enumerate(values):
        for word in value.split():
            postings.setdefault(word, set()).add(at)

    def tells(phrase: str) -> bool:
        """Common words can still make a rare name together."""
        words = phrase.split()
        together = len(words) > 1 and set.intersection(*(postings.get(w, set()) for w in words))
        return bool(together) or not gone.isdisjoint(words)

    scorer = model.scorer.forgetting(tells)
    return model if scorer is model.scorer else replace(model, scorer=scorer)
