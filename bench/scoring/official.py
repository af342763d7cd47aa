"""The public datasets' own deterministic metrics."""

import re
import string
from collections import Counter
from difflib import SequenceMatcher
from statistics import fmean

from bench.scoring.words import stem

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
LOCOMO_KINDS = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop", 5: "adversarial"}
MULTI_HOP, OPEN_DOMAIN, SINGLE_HOP, ADVERSARIAL = 1, 3, 4, 5


def locomo_f1(prediction: str, answer: str | int | None, category: int) -> float:
    if category == ADVERSARIAL:
        return float(any(phrase in prediction.lower() for phrase in ("not mentioned", "no information available")))
    gold = str(answer)
    if category == MULTI_HOP:
        return fmean(max(_f1(guess, part) for guess in prediction.split(",")) for part in gold.split(","))
    return _f1(prediction, gold.split(";")[0] if category == OPEN_DOMAIN else gold)


def mrcr_ratio(prediction: str, answer: str, prefix: str) -> float:
    if not prediction.startswith(prefix):
        return 0.0
    return SequenceMatcher(None, prediction.removeprefix(prefix), answer.removeprefix(prefix)).ratio()


def _f1(prediction: str, answer: str) -> float:
    guessed, gold = _stems(prediction), _stems(answer)
    shared = (guessed & gold).total()
    return 2 * shared / (guessed.total() + gold.total()) if shared else 0.0


def _stems(text: str) -> Counter[str]:
    words = re.sub(r"\b(a|an|the|and)\b", " ", text.lower().translate(_NO_PUNCTUATION)).split()
    return Counter(map(stem, words))
