"""A store's scorer, made ready for a few records at a time."""

from dataclasses import replace

from samewise.candidates import Pairs
from samewise.fields.records import Records
from samewise.matching.scorer import Scorer
from samewise.matching.trees import TreeScorer
from samewise.similarity.word_weights import WordWeights


class Scoring:
    """Thousands of word weights would take longer to look through than the records to score."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._by_word: dict[str, list[tuple[set[str], tuple[int, str, str, float]]]] = {}
        for entry in scorer.words.entries if isinstance(scorer, TreeScorer) else ():
            words = f"{entry[1]} {entry[2]}".split()
            self._by_word.setdefault(max(words, key=len), []).append((set(words), entry))

    def among(self, records: Records, candidates: Pairs) -> Scorer:
        scorer = self._scorer
        if isinstance(scorer, TreeScorer):
            held = set(records.vocabulary.to_list())
            met = (own for word in held for own in self._by_word.get(word, ()))
            entries = tuple(sorted(entry for words, entry in met if words <= held))
            scorer = replace(scorer, words=WordWeights(entries))
        return scorer.among(records, candidates)
