"""Seeded simulations: conversations differ in difficulty, and so their probes are correlated."""

import math

import numpy as np
import pytest

from bench.analysis.statistics import conversations_needed, difference, gaps_to_best, share

TRIALS = 4000


def simulate(random, conversations, mean, spread=5, cells=1):
    sizes = random.integers(6, 30, conversations)
    clusters = np.repeat(np.arange(conversations), sizes)
    rates = random.beta(mean * spread, (1 - mean) * spread, (cells, conversations))
    return clusters, random.random((cells, len(clusters))) < rates[:, clusters]


@pytest.mark.parametrize("spread", [2, 8, 40])
@pytest.mark.parametrize("mean", [0.15, 0.5, 0.8])
@pytest.mark.parametrize(("conversations", "least", "most"), [(30, 0.93, 0.97), (6, 0.90, 1.0)])
def test_intervals_cover(conversations, least, most, mean, spread):
    random, covered = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        clusters, (hits,) = simulate(random, conversations, mean, spread)
        estimate = share(hits, clusters)
        covered += estimate.low <= mean <= estimate.high
    print(f"coverage {covered / TRIALS}")
    assert least <= covered / TRIALS <= most


@pytest.mark.parametrize("conversations", [3, 6, 30])
@pytest.mark.parametrize("cells", [2, 8])
def test_identical_strategies_rarely_yield_a_winner(cells, conversations):
    random, winners = np.random.default_rng(1), 0
    for _ in range(TRIALS):
        clusters, hits = simulate(random, conversations, 0.4, cells=cells)
        gaps = gaps_to_best(dict(enumerate(hits)), hits.mean(axis=1).argmax(), clusters)
        winners += all(gap.low > 0 for gap in gaps.values())
    print(f"winners {winners / TRIALS}")
    assert winners / TRIALS <= 0.055


def test_the_conversations_said_to_be_needed_usually_show_the_lead():
    random = np.random.default_rng(2)

    def gap(conversations):
        clusters = np.repeat(np.arange(conversations), 10)
        return difference(random.random(len(clusters)) < 0.55, random.random(len(clusters)) < 0.5, clusters)

    pilot = min(
        (gap(20) for _ in range(200)), key=lambda estimate: abs(estimate.value - 0.05) + abs(estimate.error - 0.05)
    )
    needed = conversations_needed(pilot, rivals=1)
    assert 0.7 < np.mean([gap(needed).low > 0 for _ in range(300)]) < 0.9


def test_one_conversation_has_no_interval():
    estimate = share([1, 0, 1, 1], [0] * 4)
    assert estimate.value == 0.75 and math.isnan(estimate.low)
