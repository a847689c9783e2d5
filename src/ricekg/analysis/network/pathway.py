"""From every stated link to the few that a review would draw."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import NamedTuple

from ricekg.analysis.network.links import BINDS, REGULATES

_SIGNS = {"+": 1, "-": -1}
_LINKS_PER_GENE = 1.4
# The share of a shortcut's weight that counts for the relay that explains it.
_RELAY_SHARE = 0.5
# A route stands for a link if its weakest step has this share of the link's weight.
_ROUTE_SHARE = 0.5
# The lesser link between two genes is drawn if it has this share of the weight of the greater.
_RIVAL_SHARE = 0.6
# A trait's gene at this place in `trait` counts half as much as the first.
_HALF_RANK = 8
# A tie to a seed counts this many times one to another gene.
_SEED_PULL = 3
_WELL_KNOWN = 3  # papers
_HUB = 3  # regulators


class Link(NamedTuple):
    subject: str
    type: str
    object: str
    sign: str | None
    papers: int
    weight: float


def coherent(links: Sequence[Link], effects: Sequence[Link]) -> list[Link]:
    """The links, less those of one paper whose sign goes against both genes' `effects` on a trait.

    If A and B both lower the trait and A represses B, that is feedback or a misreading, and not how A acts.
    """
    effect = {link.subject: _sign(link) for link in effects}
    return [
        link
        for link in links
        if link.papers > 1 or effect.get(link.subject, 0) * _sign(link) * effect.get(link.object, 0) >= 0
    ]


def with_relays_weighed(links: Sequence[Link]) -> list[Link]:
    """Add weight to a link from A to B for each gene that regulates both in a way that it accounts for.

    Papers measure a whole cascade in each new mutant, and seldom restate the step that they all rely on.
    One paper's link gains nothing, as it may be a misreading.
    """
    regulators: defaultdict[str, dict[str, Link]] = defaultdict(dict)
    for link in links:
        if link.type == REGULATES:
            regulators[link.object][link.subject] = link

    def relayed(link: Link) -> float:
        of_subject, of_object = regulators[link.subject], regulators[link.object]
        pairs = ((of_subject[gene], of_object[gene]) for gene in sorted(of_subject.keys() & of_object))
        return sum(min(a.weight, b.weight) for a, b in pairs if _sign(a) * _sign(link) * _sign(b) >= 0)

    return [
        link._replace(weight=link.weight + _RELAY_SHARE * relayed(link))
        if link.type == REGULATES and link.papers > 1
        else link
        for link in links
    ]


def _sign(link: Link) -> int:
    return _SIGNS.get(link.sign or "", 0)


def core_genes(links: Sequence[Link], seeds: Sequence[str], ranked: Sequence[str], size: int) -> list[str]:
    """Up to `size` genes: the seeds or the trait's best known, then each time the most tied to those taken.

    A trait's genes are `ranked`, and the well known count more.
    """
    weights: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for link in links:
        weights[link.subject][link.object] += link.weight
        weights[link.object][link.subject] += link.weight
    standing = {gene: _HALF_RANK / (_HALF_RANK + place) for place, gene in enumerate(ranked)}
    ties: dict[str, float] = {} if seeds else dict.fromkeys(ranked[:size], 0)

    def merit(gene: str) -> float:
        return standing.get(gene, 1) * (0.5 + sqrt(ties[gene]))

    taken: list[str] = []

    def take(gene: str, pull: float) -> None:
        taken.append(gene)
        for partner, weight in weights[gene].items():
            ties[partner] = ties.get(partner, 0) + pull * weight

    for seed in sorted(seeds, key=lambda gene: -sum(weights[gene].values()))[:size]:
        take(seed, pull=_SEED_PULL)
    for gene in [] if seeds else ranked[: size // 2]:
        take(gene, pull=1)
    while len(taken) < size and (others := sorted(ties.keys() - taken)):
        take(max(others, key=merit), pull=1)
    return taken


def inside(links: Iterable[Link], nodes: Iterable[str]) -> list[Link]:
    within = set(nodes)
    return [link for link in links if link.subject in within and link.object in within]


def backbone(links: Sequence[Link], effects: Sequence[Link], seeds: Sequence[str]) -> list[Link]:
    """The `links` between genes and their `effects` on traits, without those that a longer route explains.

    A seed's link gives way only to a route that is as well supported, and one that acts both ways to none.
    """
    between = _one_for_each_pair(links)
    for link in sorted(between, key=_strength):
        least = link.weight * (1 if link.subject in seeds or link.object in seeds else _ROUTE_SHARE)
        routes = _route_signs(link, [step for step in between if step.weight >= least and step != link])
        if (
            link.type == REGULATES
            and link.sign != "mixed"
            and any(sign * _sign(link) >= 0 for sign in routes)
        ):
            between.remove(link)
    genes = {gene for link in links for gene in (link.subject, link.object)}
    between = _strongest(between, round(_LINKS_PER_GENE * len(genes)), seeds)
    return between + _last_steps(between, effects, seeds)


def _last_steps(links: list[Link], effects: Sequence[Link], seeds: Sequence[str]) -> list[Link]:
    """The effects that no route through other genes accounts for.

    A gene that only binds acts through its partners. A well-known effect does not give way to one paper's
    link, unless that leads to a gene on which others converge.
    """
    regulators = Counter(link.object for link in links if link.type == REGULATES)
    firm = [link for link in links if link.papers > 1 or regulators[link.object] >= _HUB]
    shown = list(effects)
    # The best supported effect goes last, so that a loop or a complex keeps its way to the trait.
    for effect in sorted(effects, key=_strength):
        steps = [*(firm if effect.papers >= _WELL_KNOWN else links), *(one for one in shown if one != effect)]
        own = [link for link in links if effect.subject in (link.subject, link.object)]
        signs = _route_signs(effect, steps)
        if effect.subject in seeds and _sign(effect):
            is_implied = _sign(effect) in signs
        elif all(link.type == BINDS for link in own):
            partners = {gene for link in own for gene in (link.subject, link.object)}
            is_implied = any(_route_signs(effect._replace(subject=gene), steps) for gene in partners)
        else:
            is_implied = any(sign * _sign(effect) >= 0 for sign in signs)
        if is_implied:
            shown.remove(effect)
    return shown


def _strength(link: Link) -> tuple[float, str, str, str]:
    return link.weight, link.subject, link.type, link.object


def _one_for_each_pair(links: Sequence[Link]) -> list[Link]:
    """Between two genes, regulation in its better supported direction, and what else is nearly as strong."""
    pairs = defaultdict(list)
    for link in sorted(links, key=_strength, reverse=True):
        pairs[frozenset((link.subject, link.object))].append(link)
    kept = []
    for rivals in pairs.values():
        regulation = next((link for link in rivals if link.type == REGULATES), None)
        close = [link for link in rivals if link.weight >= _RIVAL_SHARE * rivals[0].weight]
        kept += [link for link in close if link.type == BINDS or link.papers > 1 or link == regulation]
        kept += [regulation] if regulation and regulation not in close else []
    return kept


def _route_signs(link: Link, steps: list[Link]) -> set[int]:
    """The sign of each route of `steps` between the link's ends: 0 where one step's is in doubt."""
    onward = defaultdict(list)
    for step in steps:
        if step.type != BINDS and step.object != link.subject:
            onward[step.subject].append(step)
    reached = newest = {(link.subject, 1)}
    while newest:
        passing = [(gene, sign) for gene, sign in newest if gene != link.object]
        newest = {
            (step.object, sign * _sign(step)) for gene, sign in passing for step in onward[gene]
        } - reached
        reached = reached | newest
    return {sign for end, sign in reached if end == link.object}


def _strongest(links: list[Link], most: int, seeds: Sequence[str]) -> list[Link]:
    """The `most` best supported links, among them those that hold the genes together. Seeds' go first."""
    groups = {gene: {gene} for link in links for gene in (link.subject, link.object)}
    joining, spare = [], []
    ordered = sorted(links, key=_strength, reverse=True)
    for link in sorted(ordered, key=lambda link: link.subject not in seeds and link.object not in seeds):
        if link.object in groups[link.subject]:
            spare.append(link)
        else:
            joining.append(link)
            joined = groups[link.subject] | groups[link.object]
            groups |= dict.fromkeys(joined, joined)
    return joining + spare[: max(0, most - len(joining))]
