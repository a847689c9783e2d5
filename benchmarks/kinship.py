"""A 500 by 500 coancestry matrix in a generated pedigree, against the plain memoised recursion.

The pedigree has 35,000 varieties in 15 generations. As in real breeding, a few of each generation become
parents (--parents), some crosses reach back further, and some are F1 hybrids or selections.
"""

import argparse
import random
import time
from functools import cache

import numpy as np

from ricekg.layers.varieties.ancestry import Ancestry, Descent

VARIETIES, GENERATIONS, ASKED = 35_000, 15, 500


def generated(parents_per_generation: int) -> tuple[list[str], list[Descent], set[str], list[str]]:
    chance = random.Random(0)
    ids = [f"v{number}" for number in range(VARIETIES)]
    generations = [list(part) for part in np.array_split(np.array(ids, dtype=object), GENERATIONS)]
    links, hybrids = [], set()
    for number, generation in enumerate(generations[1:], 1):
        for variety in generation:
            pools = [generations[max(0, number - back)] for back in (1, chance.choice((1, 1, 2, 3)))]
            parents = [chance.choice(pool[:parents_per_generation]) for pool in pools]
            kind = chance.random()
            parents = parents[:1] if kind < 0.05 else parents
            hybrids |= {variety} if kind > 0.8 else set()
            links += (Descent(variety, parent, 1 / len(parents)) for parent in parents)
    return ids, links, hybrids, chance.sample(generations[-1], ASKED)


def by_recursion(ids: list[str], links: list[Descent], hybrids: set[str], asked: list[str]) -> np.ndarray:
    place = {variety: number for number, variety in enumerate(ids)}
    parents: list[list[int]] = [[] for _ in ids]
    for child, parent, _ in links:
        parents[place[child]].append(place[parent])

    @cache
    def coancestry(younger: int, older: int) -> float:
        own = parents[younger]
        if younger == older:
            return (1 + coancestry(max(own), min(own))) / 2 if ids[younger] in hybrids else 1.0
        total = 0.0
        for parent in own:
            total += coancestry(parent, older) if parent > older else coancestry(older, parent)
        return total / len(own) if own else 0.0

    numbers = [place[variety] for variety in asked]
    return np.array([[coancestry(max(a, b), min(a, b)) for b in numbers] for a in numbers])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parents", type=int, default=300)
    ids, links, hybrids, asked = generated(parser.parse_args().parents)
    started = time.process_time()
    ours = Ancestry(links, hybrids).coancestry(asked)
    between = time.process_time()
    plain = by_recursion(ids, links, hybrids, asked)
    ours_took, plain_took = between - started, time.process_time() - between
    print(f"CPU: ricekg {ours_took:.2f} s, recursion {plain_took:.2f} s, ratio {plain_took / ours_took:.0f}")
    print(f"largest difference {np.abs(ours - plain).max():.1e}; mean coancestry {ours.mean():.4f}")


if __name__ == "__main__":
    main()
