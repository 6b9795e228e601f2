"""Features of removal candidates. A plugin needs only `feature` and `Candidate`."""

from sentprune.features.registry import feature
from sentprune.features.sets import PAPER_FEATURES, PAPER_SIX
from sentprune.syntax.candidates import Candidate

__all__ = ["PAPER_FEATURES", "PAPER_SIX", "Candidate", "feature"]
