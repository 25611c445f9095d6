"""Which pairs of records are worth comparing."""

from samewise.candidates.pairs import Pairs
from samewise.candidates.sorted_keys import Key, choose_keys
from samewise.candidates.sources import Search, find_candidates, source_named

__all__ = ["Key", "Pairs", "Search", "choose_keys", "find_candidates", "source_named"]
