"""Score a result against the truth."""

from samewise.evaluation.accuracy import Accuracy
from samewise.evaluation.results import evaluate_result
