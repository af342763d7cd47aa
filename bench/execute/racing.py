"""The decisions of a race: paired successive rejects within a budget. They rest on scores and costs alone.

Every cell in a round has seen the same conversations. As in Audibert, Bubeck and Munos's successive rejects, the
field shrinks in inverse proportion to their number.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bench.analysis.choice import CLOSE
from bench.analysis.statistics import gaps_to_best

FEWEST_CONVERSATIONS, CONFIRMING_SHARE, FINALISTS = 20, 0.3, 3
BUDGET_SHARE = 0.185  # of the grid's tokens: under a fifth, by a margin for the error in estimating them
FEWEST_CELLS = 11  # a small grid may still spend what this many average cells would, since a fifth is too little
FIRST_ROUND_SHARE, FIRST_CONVERSATIONS = 0.22, 3  # of the budget, and the fewest on which a cell is judged
GROWTH = 1.4  # of the conversations seen, from one round to the next


@dataclass(frozen=True)
class Standings:
    """Some cells on the same conversations."""

    hits: dict[str, NDArray[np.float64]]  # each cell's result on each probe, best cell first
    conversations: NDArray[Any]  # of each probe
    measure: str = ""
    unfit: dict[str, str] = field(default_factory=dict)  # cells that failed or are clearly over a limit, and why
    doubtful: dict[str, str] = field(default_factory=dict)  # those over a limit so far, which may be chance


class Track(Protocol):
    """What is known of the cells. `seen` counts racing conversations, which always come in the same order."""

    def standings(self, cells: Sequence[str], seen: int) -> Standings: ...

    def costs(self, cells: Sequence[str], seen: int) -> Sequence[float]:
        """What one conversation costs for the first of these cells, for the first two, and so on."""

    def spent(self) -> float: ...


@dataclass(frozen=True)
class Exit:
    """How a cell left the race."""

    cell: str
    round: int  # 0 is the screen, which needs no model
    conversations: int
    score: float | None
    measure: str
    reason: str
    is_fit: bool  # it was only outscored, so it may come back if the others break a limit


def split(conversations: int, seed: int) -> tuple[list[int], list[int]]:
    """The racing conversations, in the order in which they are used, and the confirming ones."""
    order = Random(f"tune {seed}").sample(range(conversations), conversations)
    held_back = round(CONFIRMING_SHARE * conversations)
    return order[held_back:], sorted(order[:held_back])


class Race:
    def __init__(self, cells: Sequence[str], racing: int, confirming: int, track: Track) -> None:
        self.cells, self.racing, self.confirming, self._track = list(cells), racing, confirming, track
        self._share = min(max(BUDGET_SHARE, FEWEST_CELLS / len(cells)), 1.0)
        self.stops = [max(round(FIRST_ROUND_SHARE * self._share * (racing + confirming)), FIRST_CONVERSATIONS)]
        while self.stops[-1] < racing:
            self.stops.append(min(math.ceil(GROWTH * self.stops[-1]), racing))
        self.round = 0
        self._estimated_on, self._correction = self.stops[0], 1.0
        self.dropped: dict[str, Exit] = {}  # earliest first, and of one round's, the worst first
        self.finalists: list[Exit] = []  # the winner first

    @property
    def grid_cost(self) -> float:
        """Of every cell on every conversation, as estimated from those that all have seen."""
        return self._correction * self._track.costs(self.cells, self.stops[0])[-1] * (self.racing + self.confirming)

    def screen(self, standings: Standings, seen: int) -> None:
        self._drop(standings.unfit, standings, seen, is_fit=False)

    def drop_below(self, leader: str, recalled: NDArray[np.float64], retention: Standings, seen: int) -> None:
        """A fact that can't be guessed is recalled only if it is retained, so retention is a ceiling on recall."""
        gaps = gaps_to_best({**retention.hits, leader: recalled}, leader, retention.conversations)
        reason = f"retains clearly less than the {recalled.mean():.0%} that {leader} recalls"
        self._drop({cell: reason for cell, gap in gaps.items() if gap.low > CLOSE}, retention, seen, is_fit=True)

    def rounds(self) -> Iterator[tuple[list[str], int]]:
        """Each round's cells, and how many conversations they must have seen before the next is asked for."""
        cells, stops = [cell for cell in self.cells if cell not in self.dropped], list(self.stops)
        while cells:
            self.round += 1
            yield cells, stops[0]
            standings, is_last = self._track.standings(cells, stops[0]), len(stops) == 1
            barred = (standings.doubtful if is_last else {}) | standings.unfit
            self._drop(barred, standings, stops[0], is_fit=False)
            cells = [cell for cell in standings.hits if cell not in barred]
            if returning := self._returning(FINALISTS - len(cells)):
                cells += returning
                continue
            if cells:
                self._correct_estimate(cells, stops[0])
            if cells and (is_last or len(np.unique(standings.conversations)) >= FIRST_CONVERSATIONS):
                cells, is_settled = self._reject(cells, standings, stops)
                if is_last or is_settled:
                    places = ["won the race", *["finalist"] * len(cells)]
                    self.finalists = [self._exit(c, places[n], standings, stops[0], True) for n, c in enumerate(cells)]
                    return
            stops.pop(0)

    def _correct_estimate(self, cells: list[str], seen: int) -> None:
        """The survivors show whether the earlier conversations were dearer than most, or cheaper."""
        if before := self._track.costs(cells, self._estimated_on)[-1]:
            self._correction *= self._track.costs(cells, seen)[-1] / before
        self._estimated_on = seen

    def _reject(self, cells: list[str], standings: Standings, stops: list[int]) -> tuple[list[str], bool]:
        """Those that go on, best first, and whether the first has beaten all the others."""
        # A cell that may be over a limit must not push out the best of those that aren't.
        safe = [cell for cell in cells if cell not in standings.doubtful][:FINALISTS]
        leader, *rivals = cells = list(dict.fromkeys([*safe, *cells]))
        gaps = gaps_to_best({cell: standings.hits[cell] for cell in cells}, leader, standings.conversations)
        beaten = {cell for cell in rivals if safe and gaps[cell].clearly_positive}
        hopeful = cells[:FINALISTS] + [cell for cell in cells[FINALISTS:] if cell not in beaten]
        going_on = hopeful[: self._places(hopeful, stops)]
        reasons = {
            cell: f"clearly behind {leader}, by {100 * gaps[cell].value:.0f} points"
            if cell in beaten
            else f"ranked {rank} of {len(cells)}, with places for {len(going_on)}; not shown to be worse"
            for rank, cell in enumerate(cells, 1)
            if cell not in going_on
        }
        self._drop(reasons, standings, stops[0], is_fit=True)
        return going_on, bool(safe) and beaten >= set(going_on[1:])

    def _places(self, cells: list[str], stops: list[int]) -> int:
        """The most cells that can go on, if the budget is to last through every later round and the confirmation."""
        if len(stops) == 1 or len(cells) <= FINALISTS:
            return FINALISTS
        costs = self._track.costs(cells, stops[0])
        left = self._share * self.grid_cost - self._track.spent() - costs[FINALISTS - 1] * self.confirming

        def planned(places: int) -> float:
            return sum(
                (end - start) * costs[max(round(places * stops[1] / end), FINALISTS) - 1]
                for start, end in pairwise(stops)
            )

        return next((places for places in range(len(cells), FINALISTS, -1) if planned(places) <= left), FINALISTS)

    def _returning(self, wanted: int) -> list[str]:
        """The cells that lasted longest take the places of those that broke a limit."""
        cells = [cell for cell, left in reversed(self.dropped.items()) if left.is_fit][: max(wanted, 0)]
        for cell in cells:
            del self.dropped[cell]
        return cells

    def _drop(self, reasons: Mapping[str, str], standings: Standings, seen: int, is_fit: bool) -> None:
        for cell in reversed(dict.fromkeys([*standings.hits, *reasons])):
            if cell in reasons:
                self.dropped.setdefault(cell, self._exit(cell, reasons[cell], standings, seen, is_fit))

    def _exit(self, cell: str, reason: str, standings: Standings, seen: int, is_fit: bool) -> Exit:
        hits = standings.hits.get(cell, ())
        score = float(np.mean(hits)) if len(hits) else math.nan
        return Exit(cell, self.round, seen, None if math.isnan(score) else score, standings.measure, reason, is_fit)
