"""The process that a spider runs in. It reports in JSON lines on standard output."""

import json
import os
import signal
import sys
import threading
from dataclasses import asdict
from pathlib import Path

from scrapy import signals
from scrapy.crawler import AsyncCrawlerProcess
from twisted.python.failure import Failure

from ricekg.core.messages import phrase
from ricekg.crawler.archive import open_archive
from ricekg.crawler.gene_spider import GeneSpider
from ricekg.crawler.job import Job, Outcome
from ricekg.crawler.manners import crawl_settings
from ricekg.crawler.spider import SiteSpider
from ricekg.crawler.variety_spider import VarietySpider

_SPIDERS = {spider.name: spider for spider in (GeneSpider, VarietySpider)}


def _crawl(job: Job) -> None:
    outcome = Outcome()

    def on_error(failure: Failure) -> None:
        outcome.stopped = outcome.stopped or failure.getErrorMessage()

    process = AsyncCrawlerProcess(crawl_settings(job.delay))
    crawler = process.create_crawler(_SPIDERS[job.kind])
    crawler.signals.connect(on_error, signals.spider_error)
    with open_archive(Path(job.archive)) as archive:
        process.crawl(crawler, job, archive, outcome)
        process.start(install_signal_handlers=False)
    spider = crawler.spider
    assert isinstance(spider, SiteSpider)
    if spider.lost_list_page and outcome.listed:
        spider.stop(
            phrase(
                "a page of the list could not be read ({url}), so its entries are missing.",
                url=spider.lost_list_page,
            )
        )
    spider.tell(**asdict(outcome))


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _crawl(Job(**json.loads(sys.argv[1])))
