"""Which of the traits that a gene's page states its curators would list, and under which term.

Both are learnt from the workspace's pages that have a description and curated traits.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ricekg.nlp.lexicon import entries
from ricekg.nlp.mentions.words import IMPLIED_TRAIT
from ricekg.nlp.passages import Relation

# With fewer curated pages, every stated trait is kept.
FEWEST_PAGES = 60
# Half of the F1 that is within reach, which is the threshold that maximises it.
LEAST_CHANCE = 0.25
_NEWTON_STEPS = 8
_PSEUDOCOUNT = 3


type Filing = dict[tuple[str, Relation], list[Relation]]


class Page(NamedTuple):
    """A gene's page. `stated` are its links to traits, in reading order; `titles` are the gene's names."""

    stated: Sequence[Relation]
    curated: Set[str]
    titles: Sequence[str]


class _Candidate(NamedTuple):
    page: str
    term: str
    links: list[Relation]
    is_implied: bool


def listed_traits(pages: Mapping[str, Page], site_names: Iterable[tuple[str, str]]) -> Filing:
    """For each page's stated link, the links to make of it: none if the trait is incidental.

    `site_names` are the id and name of each curated link's term.
    """
    terms = _SiteTerms(site_names)
    candidates = [item for key, page in sorted(pages.items()) for item in _candidates(key, page, terms)]
    if len({item.page for item in candidates if pages[item.page].curated}) < FEWEST_PAGES:
        is_listed = [not item.is_implied for item in candidates]
    else:
        is_listed = (_chances(candidates, pages, terms) >= LEAST_CHANCE).tolist()
    filed: Filing = {(key, link): [] for key, page in pages.items() for link in page.stated}
    for item, listed in zip(candidates, is_listed, strict=True):
        is_outside_ontology = "TO:" not in item.term  # curators had no way to list it
        if listed or is_outside_ontology or item.term in pages[item.page].curated:
            for link in item.links:
                # Less fertility is more sterility, so a direction does not carry over to another trait.
                carried = link._replace(effect=None, sign=None) if item.is_implied else link
                filed[item.page, link].append(carried._replace(object=link.object._replace(id=item.term)))
    return filed


class _SiteTerms:
    def __init__(self, site_names: Iterable[tuple[str, str]]) -> None:
        uses = Counter(site_names)
        self.names: dict[str, set[str]] = defaultdict(set)
        in_lexicon: dict[str, str] = {}
        for entry in entries():
            if entry.kind == "Phenotype":
                self.names[entry.id] = {entry.name_zh, *entry.synonyms}
                in_lexicon |= dict.fromkeys(self.names[entry.id], entry.id)
        on_site = {
            half: id_
            for id_, name in sorted(uses, key=lambda use: (uses[use], use))
            for half in name.split("或")
        }
        used = {id_ for id_, _ in uses}
        # Where the site has a term of the same name as one that it never uses: 千粒重, 卷叶.
        self.preferred = {
            entry.id: on_site[entry.name_zh]
            for entry in entries()
            if entry.kind == "Phenotype" and entry.name_zh in on_site and entry.id not in used
        }
        for name, id_ in on_site.items():
            self.names[id_].add(name)
        term_called = in_lexicon | on_site
        self.implied: dict[str, set[str]] = defaultdict(set)
        for trait, stated in IMPLIED_TRAIT.items():
            if (term := term_called.get(trait)) in used:
                for name in term_called.keys() & stated:
                    self.implied[term_called[name]].add(term)


def _candidates(key: str, page: Page, terms: _SiteTerms) -> list[_Candidate]:
    stated, implied = defaultdict(list), defaultdict(list)
    for link in page.stated:
        term = terms.preferred.get(str(link.object.id), str(link.object.id))
        stated[term].append(link)
        for other in sorted(terms.implied.get(term, set()) - {term}):
            implied[other].append(link)
    return [
        *(_Candidate(key, term, links, False) for term, links in stated.items()),
        *(_Candidate(key, term, links, True) for term, links in implied.items() if term not in stated),
    ]


def _chances(
    candidates: list[_Candidate], pages: Mapping[str, Page], terms: _SiteTerms
) -> NDArray[np.float64]:
    """Each candidate's chance of being listed. A page's own curated links never enter its features."""
    uses = Counter(term for page in pages.values() for term in page.curated)
    is_training = np.array([bool(pages[item.page].curated) and "TO:" in item.term for item in candidates])
    is_curated = np.array([item.term in pages[item.page].curated for item in candidates])
    ways = [(item.term, item.is_implied) for item in candidates]
    offered = Counter(way for way, counts in zip(ways, is_training, strict=True) if counts)
    accepted = Counter(way for way, counts in zip(ways, is_curated, strict=True) if counts)
    prior = (np.count_nonzero(is_curated) + 1) / (np.count_nonzero(is_training) + 2)
    traits_on = Counter(item.page for item in candidates if not item.is_implied)
    rows = []
    for item, way, is_offered, is_accepted in zip(candidates, ways, is_training, is_curated, strict=True):
        own_offers, own_listings = 1 if is_offered else 0, 1 if is_accepted else 0
        page, other_uses = pages[item.page], uses[item.term] - own_listings
        rate = (accepted[way] - own_listings + _PSEUDOCOUNT * prior) / (
            offered[way] - own_offers + _PSEUDOCOUNT
        )
        wordings = terms.names[item.term] | {link.object.text for link in item.links}
        rows.append(
            [
                1,
                math.log(rate / (1 - rate)),
                math.log1p(other_uses),
                other_uses == 0,
                item.is_implied,
                math.log(len(item.links)),
                math.log(traits_on[item.page]),
                math.log1p(page.stated.index(item.links[0])),
                any(wording in title for wording in wordings for title in page.titles),
                any(link.perturbation for link in item.links),
                any(link.effect for link in item.links),
                all(link.hedged for link in item.links),
            ]
        )
    features = np.array(rows, dtype=float)
    return _logistic(features @ _fit(features[is_training], is_curated[is_training].astype(float)))


def _fit(features: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fit a ridge logistic regression. Importing scikit-learn would take longer than all of this file."""
    weights, ridge = np.zeros(features.shape[1]), np.eye(features.shape[1])
    for _ in range(_NEWTON_STEPS):
        chance = _logistic(features @ weights)
        curvature = (features.T * (chance * (1 - chance))) @ features + ridge
        weights += np.linalg.solve(curvature, features.T @ (y - chance) - weights)
    return weights


def _logistic(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.reciprocal(1 + np.exp(-scores))
