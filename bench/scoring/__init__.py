"""From a stored response to a score, an outcome and the cause of a miss. No model is needed."""

from bench.scoring.grading import SCORERS, grade, scorer_named
from bench.scoring.official import locomo_f1, mrcr_ratio

__all__ = ["SCORERS", "grade", "locomo_f1", "mrcr_ratio", "scorer_named"]
