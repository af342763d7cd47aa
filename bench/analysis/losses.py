"""Where the best cell is beaten, which one headline figure would hide."""

from dataclasses import dataclass

from bench.analysis.measures import Measure, leads
from bench.analysis.results import Results
from bench.analysis.statistics import Estimate
from bench.analysis.verdict import Verdict


@dataclass(frozen=True)
class Loss:
    kind: str
    probes: int
    own: float
    rival: str
    lead: Estimate  # the rival's


def losses(results: Results, verdict: Verdict, measure: Measure) -> list[Loss]:
    """For each kind of question on which another qualifying cell scores higher, the highest. Largest loss first."""
    if verdict.best is None:
        return []
    best, found = verdict.best.name, []
    for kind, probes in measure.select(results.probes).groupby("kind"):
        hits = measure.paired(probes).drop(columns=list(verdict.excluded)).dropna(axis="columns")
        means = hits.mean()
        if best in means and means.max() > means[best]:
            rival = str(means.idxmax())
            found.append(Loss(str(kind), len(hits), means[best], rival, leads(hits, rival)[best]))
    return sorted(found, key=lambda loss: -loss.lead.value)
