"""No real variety page was at hand: every markup here is a reconstruction around the known labels."""

import pytest
from websites import website

from ricekg import RicekgError, Workspace
from ricekg.crawler.markup import LayoutError
from ricekg.crawler.variety_page import parse_variety_page
from ricekg.layers.varieties.notices.notice import read_notice

HEADER = {
    "亲本来源": "<a href='7.htm'>甲A</a>(♀) 乙恢1号(♂)",
    "选育单位": "某研究所",
    "品种类型": "籼型三系杂交水稻",
}
APPROVALS = {
    ("2005年", "国家审定", "编号：", "国审稻2005999"): {
        "特征特性": "株高109.1厘米。",
        "产量表现": "平均亩产500公斤。",
    },
    ("2003年", "湖南认定", "编号：", "XS999-2003"): {"品种来源": "甲A×乙恢1号", "特征特性": "株高98厘米。"},
}
MARKUPS = {
    "paragraphs": ("<p><b>{}：</b>{}</p>", "<h5>{}{}，{}{}</h5>", "{}"),
    "cells": ("<tr><th>{}</th><td>{}</td></tr>", "<tr>" + "<td>{}</td>" * 4, "<table>{}</table>"),
    "breaks": ("{}: {}<br>", "<font>{} {}&nbsp;&nbsp;{}<b>{}</b></font><br>", "<td>{}</td>"),
    "inline": ("<span>{}：</span><span>{}</span> ", "<strong>{}{}（{}{}）</strong>", "<div>{}</div>"),
    "lists": ("<dt>【{}】</dt>\n<dd>\n  {}\n</dd>", "<li>{}{} {}{}</li>", "<dl>{}</dl>"),
}  # fmt: skip


def page(body, title="甲优1号（乙优1号；丙1）"):
    return f"<meta charset=gb2312><title>{title}>>>RiceData==品种</title><body>{body}</body>"


def laid_out(markup):
    field, heading, frame = MARKUPS[markup]
    body = "".join(field.format(*item) for item in HEADER.items()) + "<i>左边有品种系谱树，点击可展开</i>"
    for words, paragraphs in APPROVALS.items():
        body += heading.format(*words) + "".join(field.format(*item) for item in paragraphs.items())
    return page(frame.format(body) + "<p>Copyright © 2008 版权所有</p><script>株高1厘米</script>")


@pytest.mark.parametrize("markup", MARKUPS)
def test_any_markup_gives_the_same_facts(markup):
    found = parse_variety_page(laid_out(markup))
    assert (found.name, found.aliases, found.links) == (
        "甲优1号",
        ["乙优1号", "丙1"],
        {"甲A": "/variety/varis/7.htm"},
    )
    assert found.header == {
        "parentage": "甲A(♀) 乙恢1号(♂)",
        "breeder": "某研究所",
        "type": "籼型三系杂交水稻",
    }
    assert found.approvals == [
        (2005, "国家", "国审稻2005999", {"description": "株高109.1厘米。", "yield": "平均亩产500公斤。"}),
        (2003, "湖南", "XS999-2003", {"parentage": "甲A×乙恢1号", "description": "株高98厘米。"}),
    ]


@pytest.mark.parametrize(
    "image", ["<img src='/images/figures/k3.gif'>", "<span> <IMG src=x.png alt=1> </span>"]
)
@pytest.mark.parametrize(
    "height", ["{}09.1", "1{}9.1", "10{}.1", "109.{}", "{0}{0}9.1", "95～{}05", "{0}{0}"]
)
def test_a_number_that_touches_an_image_is_unknown(image, height):
    text = "<img src=icon.gif>2005年国家审定，编号：1<p>特征特性：<img src=photo.jpg>"
    text += f"株高{height.format(image)}厘米，穗长22厘米"
    (approval,) = parse_variety_page(page(text)).approvals
    values = read_notice(approval.paragraphs["description"]).measurements
    assert (approval.year, values["plant_height_cm"].low, values["panicle_length_cm"].low) == (2005, None, 22)


def test_an_approval_that_prose_mentions_is_no_heading():
    text = "2008年湖北审定，编号：鄂审稻2008999<p>品种来源：甲/乙。"
    text += "2007年通过湖南省审定，审定编号为湘审稻2007999。"
    assert [approval.number for approval in parse_variety_page(page(text)).approvals] == ["鄂审稻2008999"]


@pytest.mark.parametrize("html", ["", page("系统维护中"), "<p>亲本来源：甲/乙"])
def test_other_pages_are_refused(html):
    with pytest.raises(LayoutError):
        parse_variety_page(html)


def site(lists, paging=True):
    """`lists` maps a region's code to the variety numbers on each of its pages."""
    pages = {}
    for code, batches in lists.items():
        for number, batch in enumerate(batches, 1):
            links = [f"../varis/{one}.htm" for one in batch] + [
                "http://elsewhere.invalid/variety/varis/99.htm"
            ]
            links += [f"{code}_{min(number + 1, len(batches))}.htm"] * paging
            pages[f"/variety/identified/{code}_{number}.htm"] = "".join(
                f"<a href={link}>x</a>" for link in links
            ).encode()
            pages |= {
                f"/variety/varis/{one}.htm": page("亲本来源：甲/乙", f"品种{one}").encode("gbk")
                for one in batch
            }
    return pages


@pytest.mark.parametrize("paging", [True, False])
def test_lists_are_followed_and_a_second_crawl_resumes(tmp_path, cli, paging):
    with website(site({"nation": [[1, 2], [3], [4]], "hunj": [[2, 5]]}, paging)) as served:
        served.faults["/variety/varis/3.htm"] = [(404, {})]
        done = cli(tmp_path, "crawl", "varieties", "--base-url", served.url, "--delay", 0, "--format", "json")
        assert done.json() == [{"listed": 5, "fetched": 4, "fresh": 0, "problems": 1}]
        assert "28 region(s) have no list" in done.stderr and served.log[0]["path"] == "/robots.txt"
        served.log.clear()
        again = Workspace(tmp_path).crawl_varieties(served.url, 0, regions=["国家", "Hunan"])
    assert again.row(0) == (5, 1, 4, 0)
    assert [entry["path"] for entry in served.requests("varis")] == ["/variety/varis/3.htm"]
    assert Workspace(tmp_path).remove("ricedata", "variety pages").select("part", "records").rows() == [
        ("variety pages", 5)
    ]


def test_a_lost_list_page_or_a_refusal_is_an_error(tmp_path):
    with website(site({"hunj": [[1], [2]]})) as served:
        served.faults["/variety/identified/hunj_2.htm"] = [(404, {}), (403, {})]
        for message in ("the list could not be read", "refused access"):
            with pytest.raises(RicekgError, match=message):
                Workspace(tmp_path).crawl_varieties(served.url, 0, regions="湖南")
