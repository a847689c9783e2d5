"""Running a crawl. Scrapy's reactor runs once per process, so a crawl gets its own."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ricekg.core.messages import RicekgError
from ricekg.core.progress import progress, say
from ricekg.crawler.archive import GENE, open_archive
from ricekg.crawler.site import same_site


@dataclass(frozen=True)
class Job:
    """Pages crawled after `fresh_since` are not fetched again. `regions` are codes of variety lists."""

    archive: str
    base_url: str
    delay: float
    fresh_since: str
    kind: str = GENE
    cloned_only: bool = True
    regions: Sequence[str] = ()


@dataclass
class Outcome:
    """`problems` holds an address and a reason for each page that was not fetched or did not parse.

    `absent` holds the regional lists that the site does not have.
    """

    listed: int = 0
    claimed: int | None = None
    fetched: int = 0
    fresh: int = 0
    problems: list[tuple[str, str]] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    stopped: str | None = None


def run_crawl(job: Job) -> Outcome:
    if not same_site(job.base_url, job.base_url):
        raise RicekgError(f"{job.base_url!r} is not a web address. Give one such as https://www.ricedata.cn.")
    if not 0 <= job.delay <= 3600:
        raise RicekgError(f"The delay must be between 0 and 3,600 seconds, not {job.delay}.")
    with open_archive(Path(job.archive)) as archive:
        archive.check()
    command = (sys.executable, "-P", "-m", "ricekg.crawler.process", json.dumps(asdict(job)))
    outcome, done = None, 0
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as spider,
        progress(f"Crawling {job.base_url}") as report,
    ):
        assert spider.stdout
        try:
            for event in map(json.loads, spider.stdout):
                if "say" in event:
                    say(event["say"])
                elif "done" in event:
                    report(done := event["done"], event["total"])
                else:
                    outcome = Outcome(**event)
        finally:
            spider.kill()
        if outcome is None:
            log.seek(0)
            cause = log.read().decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
            raise RicekgError(f"The crawler ended after {done:,} pages ({cause}). Run it again to resume.")
    return _checked(outcome, job)


def _checked(outcome: Outcome, job: Job) -> Outcome:
    for address, reason in outcome.problems[:20]:
        say(f"  {address}: {reason}")
    if len(outcome.problems) > 20:
        say(f"  and {len(outcome.problems) - 20:,} more")
    if outcome.absent:
        say(f"{len(outcome.absent)} region(s) have no list (HTTP 404), such as {outcome.absent[0]}.")
    kept = f"The {outcome.fetched:,} pages fetched so far are kept, and the next crawl resumes from there."
    if outcome.stopped:
        raise RicekgError(f"The crawl stopped: {outcome.stopped} {kept if outcome.fetched else ''}".strip())
    if not outcome.fetched + outcome.fresh:
        cause = outcome.problems[0][1] if outcome.problems else "no pages"
        raise RicekgError(
            f"The crawl of {job.base_url} found no {job.kind} page ({cause}). Check the address. "
            "If the site's layout has changed, please report it, and add saved pages with `ricekg add`."
        )
    if outcome.claimed and outcome.claimed > outcome.listed:
        say(f"Warning: the site counts {outcome.claimed:,} genes, but its list linked to {outcome.listed:,}.")
    return outcome
