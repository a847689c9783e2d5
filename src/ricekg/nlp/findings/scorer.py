"""The chance that a sentence states a candidate finding: one logistic regression for each kind."""

import json
import math
from functools import cache
from importlib.resources import files
from itertools import repeat

WEIGHTS = "weights.json"  # made by benchmarks/train_findings.py
INTERCEPT = ""


def chance(model: str, features: list[str]) -> float:
    weights = _weights()[model]
    return 1 / (1 + math.exp(-weights[INTERCEPT] - sum(map(weights.get, features, repeat(0.0)))))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(files(__package__).joinpath(WEIGHTS).read_bytes())
    return weights
