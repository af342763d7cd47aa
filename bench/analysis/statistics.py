"""Intervals and paired tests, with the conversation as the sampling unit."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, ndtri, stdtrit

ALPHA, POWER = 0.05, 0.8
MOST_CONVERSATIONS = 100_000


@dataclass(frozen=True)
class Estimate:
    """What can't be told is NaN: the value without probes, and the interval with one conversation."""

    value: float
    low: float = math.nan
    high: float = math.nan
    error: float = math.nan  # standard
    conversations: int = 0
    probes: int = 0

    @property
    def clearly_positive(self) -> bool:
        """Above zero by more than chance, which can't be said without an interval."""
        return self.low > 0

    @property
    def clearly_negative(self) -> bool:
        return self.high < 0


def share(hits: ArrayLike, conversations: ArrayLike) -> Estimate:
    """Clopper and Pearson's interval on the effective sample size, after Korn and Graubard."""
    values = np.asarray(hits, dtype=float)
    mean, variance, clusters = _clustered_mean(values, conversations)
    if clusters < 2:
        return Estimate(mean, conversations=clusters)
    independent = mean * (1 - mean) / len(values)
    if independent:
        few = float(ndtri(1 - ALPHA / 2) / stdtrit(clusters - 1, 1 - ALPHA / 2)) ** 2
        size = few * len(values) * independent / max(variance, independent)
    else:
        size = clusters  # all hits or all misses say nothing of the clustering, so assume the worst
    right, wrong = size * mean, size * (1 - mean)
    low = float(betaincinv(right, wrong + 1, ALPHA / 2)) if right else 0.0
    high = float(betaincinv(right + 1, wrong, 1 - ALPHA / 2)) if wrong else 1.0
    return Estimate(mean, low, high, math.sqrt(variance), clusters, len(values))


def difference(first: ArrayLike, second: ArrayLike, conversations: ArrayLike, alpha: float = ALPHA) -> Estimate:
    """First minus second, over the same probes."""
    values = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    mean, variance, clusters = _clustered_mean(values, conversations, jackknife=True)
    if clusters < 2:
        return Estimate(mean, conversations=clusters)
    # A few conversations can agree by luck. They never count for more than independent probes would.
    error = math.sqrt(max(variance, (float(np.sum((values - mean) ** 2)) + 1) / len(values) ** 2))
    half = float(stdtrit(clusters - 1, 1 - alpha / 2)) * error
    return Estimate(mean, max(mean - half, -1.0), min(mean + half, 1.0), error, clusters, len(values))


def gaps_to_best(hits: Mapping[str, Any], best: str, conversations: ArrayLike) -> dict[str, Estimate]:
    """The best cell's lead over each other, with Bonferroni's allowance for having picked it from many."""
    alpha = ALPHA / max(len(hits) - 1, 1)
    return {name: difference(hits[best], hits[name], conversations, alpha) for name in hits if name != best}


def conversations_needed(gap: Estimate, lead: float, rivals: int) -> int | None:
    """About how many conversations in all would show a true lead of this size, four times in five."""
    if math.isnan(gap.error):
        return None
    # Two cells that agreed on every probe show no variance, but a lead can only come from probes on which they
    # disagree. So whatever part of the lead wasn't seen brings its own variance.
    variance = gap.error**2 + max(lead - gap.value, 0) / gap.probes

    def enough(size: int) -> bool:
        critical = stdtrit(size - 1, 1 - ALPHA / max(rivals, 1) / 2) + ndtri(POWER)
        return bool(critical * math.sqrt(variance * gap.conversations / size) <= lead)

    most = gap.conversations + MOST_CONVERSATIONS
    return bisect_left(range(most), True, lo=gap.conversations + 1, key=enough) if enough(most) else None


def _clustered_mean(
    values: NDArray[np.float64], conversations: ArrayLike, jackknife: bool = False
) -> tuple[float, float, int]:
    """The mean over probes, its variance corrected for each conversation's leverage, and their number."""
    if not len(values):
        return math.nan, math.nan, 0
    _, cluster, sizes = np.unique(np.asarray(conversations), return_inverse=True, return_counts=True)
    mean = float(values.mean())
    if len(sizes) < 2:
        return mean, math.nan, 1
    residuals = np.bincount(cluster, values - mean)
    # The jackknife errs on the wide side, which suits a test; an interval is widened in its own way.
    correction = (1 - sizes / len(values)) ** (2 if jackknife else 1)
    return mean, float(np.sum(residuals**2 / correction)) / len(values) ** 2, len(sizes)
