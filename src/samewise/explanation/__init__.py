"""Why a pair of records scored as it did, and where their texts differ."""

from samewise.explanation.marking import TextRun, marked
from samewise.explanation.parts import Contributions
from samewise.explanation.scorers import contributions

__all__ = ["Contributions", "TextRun", "contributions", "marked"]
