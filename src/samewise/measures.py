"""Fixed and learned measures of how alike two strings are, all with the same methods.

>>> learned = LearnedAffineGaps().fit(["12/34", "56/78"] * 20, ["12-34", "56-78"] * 20)
>>> learned.cheapest_edits(1)[0][:2]
('-', '/')
"""

from samewise.similarity.affine_gaps import AffineGaps
from samewise.similarity.bags import Jaccard, TfIdfCosine
from samewise.similarity.catalogue import MEASURES, from_dict
from samewise.similarity.learned import LearnedAffineGaps, LearnedLevenshtein
from samewise.similarity.measure import Measure
from samewise.similarity.pair_hmm_edits import Edit
from samewise.similarity.stock import CommonPrefix, CommonSuffix, Levenshtein

__all__ = [
    "MEASURES",
    "AffineGaps",
    "CommonPrefix",
    "CommonSuffix",
    "Edit",
    "Jaccard",
    "LearnedAffineGaps",
    "LearnedLevenshtein",
    "Levenshtein",
    "Measure",
    "TfIdfCosine",
    "from_dict",
]
