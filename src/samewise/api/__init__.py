"""The public verbs."""

from samewise.api.measuring import evaluate
from samewise.api.options import Result
from samewise.api.resolving import dedupe, link
from samewise.api.training import score, train

__all__ = ["Result", "dedupe", "evaluate", "link", "score", "train"]
