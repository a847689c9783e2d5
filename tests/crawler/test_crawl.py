import socket
import subprocess
import sys
import time
from itertools import pairwise

import psutil
import pytest
from websites import LIST, gene_page, gene_site, site_of, website

from ricekg import RicekgError, Workspace
from ricekg.crawler.archive import GENE, GENE_LIST, open_archive


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "工作区")


def crawl(workspace, site, delay=0, **options):
    return workspace.crawl_genes(site.url, delay, **options).row(0, named=True)


def archived(workspace, kind=GENE):
    with open_archive(workspace.path / "inputs" / "pages.sqlite") as archive:
        return list(archive.pages(kind))


def test_a_second_crawl_fetches_only_what_is_new_or_stale(workspace):
    with website(gene_site(60)) as site:
        assert crawl(workspace, site) == {"listed": 60, "fetched": 60, "fresh": 0, "problems": 0}
        page = archived(workspace)[0]
        assert (page.url, page.body) == (site.url + page.path, site.pages[page.path])
        assert "试验基因" in page.text

        site.pages, site.log = gene_site(61), []
        assert crawl(workspace, site) == {"listed": 61, "fetched": 1, "fresh": 60, "problems": 0}
        assert [entry["path"] for entry in site.requests("/list/")] == ["/gene/list/61.htm"]
        assert crawl(workspace, site, max_age=0)["fetched"] == 61


def test_by_default_it_says_who_it_is_and_waits_a_second(workspace, cli):
    with website(gene_site(2)) as site:
        assert cli(workspace, "crawl", "genes", "--base-url", site.url).returncode == 0
    assert site.log[0]["path"] == "/robots.txt"
    assert all(entry["agent"].startswith("ricekg/") for entry in site.log)
    assert site.log[-1]["time"] - site.log[0]["time"] > 0.9 * (len(site.log) - 1)


def test_robots_rules_and_crawl_delay_are_obeyed(workspace):
    robots = b"User-agent: *\nCrawl-delay: 0.4\nDisallow: /gene/list/2.htm\n"
    with website(gene_site(4) | {"/robots.txt": robots}) as site:
        assert crawl(workspace, site) == {"listed": 4, "fetched": 3, "fresh": 0, "problems": 1}
    assert not site.requests("/2.htm")
    assert site.log[-1]["time"] - site.log[1]["time"] > 1.0


def test_nothing_is_fetched_while_robots_cannot_be_read(workspace):
    with website(gene_site(2)) as site:
        site.faults["/robots.txt"] = [(503, {})] * 9
        with pytest.raises(RicekgError, match=r"robots\.txt could not be read \(HTTP 503\)"):
            crawl(workspace, site)
    assert not site.requests("/gene/")


def test_the_whole_crawl_backs_off(workspace):
    with website(gene_site(3)) as site:
        site.faults["/gene/list/2.htm"] = [(429, {"Retry-After": 1}), (500, {}), (503, {})]
        assert crawl(workspace, site)["fetched"] == 3
    waits = [
        after["time"] - entry["time"] for entry, after in pairwise(site.log) if "/2.htm" in entry["path"]
    ]
    assert waits[0] >= 1 and waits[1] >= 0.2 and waits[2] >= 0.4


@pytest.mark.parametrize(
    ("fault", "message"),
    [((403, {}), "refused access .HTTP 403."), ((429, {"Retry-After": 7200}), "120 minutes")],
)
def test_it_leaves_when_told_to(workspace, fault, message):
    with website(gene_site(30)) as site:
        site.faults["/gene/list/12.htm"] = [fault]
        with pytest.raises(RicekgError, match=message):
            crawl(workspace, site)
    assert site.log[-1]["path"] == "/gene/list/12.htm"
    assert len(archived(workspace)) == len(site.requests("/list/")) - 1


def test_it_stays_on_the_site(workspace):
    with website(gene_site(9)) as other, website(gene_site(2)) as site:
        site.faults["/gene/list/1.htm"] = [(302, {"Location": f"{other.url}/gene/list/1.htm"})]
        link = f"<a href='{other.url}/gene/list/9.htm'>9</a><a href='list/2.htm'>".encode()
        site.pages[f"{LIST}?p=1"] = site.pages[f"{LIST}?p=1"].replace(b"<a href='list/2.htm'>", link)
        assert crawl(workspace, site) == {"listed": 2, "fetched": 1, "fresh": 0, "problems": 1}
    assert other.log == []


def test_a_page_that_does_not_parse_is_kept_and_reported(workspace, capsys):
    with website(site_of({1: gene_page().encode("gbk"), 2: b"<html>maintenance</html>"})) as site:
        assert crawl(workspace, site)["problems"] == 1
    assert "/gene/list/2.htm: kept, but does not parse: no table headed 常规信息" in capsys.readouterr().err
    assert archived(workspace)[1].body == b"<html>maintenance</html>"


def test_a_redesign_stops_the_crawl_and_displaces_no_good_page(workspace):
    from ricekg.kg.inputs.records import Gene, Records
    from ricekg.layers.genome.gene_pages import read_pages

    with website(gene_site(40)) as site:
        crawl(workspace, site)
        site.pages = site_of(dict.fromkeys(range(1, 41), b"<html>new look</html>"))
        with pytest.raises(RicekgError, match="layout has changed"):
            crawl(workspace, site, max_age=0)
    assert len(Records.collect("ricedata", read_pages(archived(workspace), "ricedata"))[Gene]) == 40


def test_a_crawl_that_finds_nothing_fails(workspace, cli):
    with website({f"{LIST}?p=1": b"<html><div id='app'></div></html>"}) as site:
        done = cli(workspace, "crawl", "genes", "--base-url", site.url, "--delay", 0)
    assert done.returncode == 2 and "no links to gene pages" in done.stderr
    assert len(archived(workspace, GENE_LIST)) == 1


def test_a_lost_list_page_fails_the_crawl_after_the_rest_is_fetched(workspace):
    with website(gene_site(60)) as site:
        del site.pages[f"{LIST}?p=2"]
        with pytest.raises(RicekgError, match="entries are missing"):
            crawl(workspace, site)
    assert len(archived(workspace)) == 35


def test_a_site_that_is_down_gets_a_clear_message(workspace):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(RicekgError, match="Check the address and your connection"):
            workspace.crawl_genes(f"http://127.0.0.1:{reserved.getsockname()[1]}", 0)


def test_a_killed_crawl_leaves_no_process_and_resumes(workspace):
    with website(gene_site(50)) as site:
        arguments = [
            "--workspace",
            workspace.path,
            "crawl",
            "genes",
            "--base-url",
            site.url,
            "--delay",
            "0.1",
        ]
        with subprocess.Popen([sys.executable, "-m", "ricekg", *arguments]) as first:
            while len(site.requests("/list/")) < 10 and first.poll() is None:
                time.sleep(0.02)
            (spider,) = psutil.Process(first.pid).children()
            first.kill()
        for _ in range(200):
            if not spider.is_running() or spider.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.05)
        kept = len(archived(workspace))
        assert 8 <= kept < 50
        assert crawl(workspace, site) == {"listed": 50, "fetched": 50 - kept, "fresh": kept, "problems": 0}


@pytest.mark.parametrize(
    ("url", "delay"), [("ricedata.cn", 1), ("file:///tmp", 1), ("http://127.0.0.1:1", -1)]
)
def test_bad_options_are_refused_before_any_request(workspace, url, delay):
    with pytest.raises(RicekgError, match=r"not a web address|delay must be"):
        workspace.crawl_genes(url, delay)


def test_the_real_pages_are_crawled_whole(workspace, real_data):
    files = sorted((real_data / "ricedata" / "gene_pages").rglob("*.htm"))
    with website(site_of({int(file.stem): file.read_bytes() for file in files})) as site:
        assert crawl(workspace, site) == {"listed": 1044, "fetched": 1044, "fresh": 0, "problems": 0}
    saved = Workspace(workspace.path.with_name("saved"))
    saved.add("ricedata", files)
    assert [page.text for page in archived(workspace)] == [page.text for page in archived(saved)]
