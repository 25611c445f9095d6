"""Every measure of strings, by the name that it is saved under."""

from collections.abc import Mapping
from typing import Any

from samewise.core.errors import InputError
from samewise.similarity.affine_gaps import AffineGaps
from samewise.similarity.bags import Jaccard, TfIdfCosine
from samewise.similarity.learned import LearnedAffineGaps, LearnedLevenshtein
from samewise.similarity.measure import Measure
from samewise.similarity.stock import CommonPrefix, CommonSuffix, Levenshtein

MEASURES: tuple[type[Measure], ...] = (
    Levenshtein,
    LearnedLevenshtein,
    AffineGaps,
    LearnedAffineGaps,
    Jaccard,
    TfIdfCosine,
    CommonPrefix,
    CommonSuffix,
)


def from_dict(saved: Mapping[str, Any]) -> Measure:
    """Rebuild the measure whose `to_dict` gave `saved`. Anything else raises `InputError`."""
    try:
        return {kind.name: kind for kind in MEASURES}[saved["name"]].from_dict(saved)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError("The saved measure is unknown or damaged. Save it again.") from None
