"""What the search page shows before a search: examples, the graph's contents, and where to start."""

from ricekg import Workspace
from ricekg.ui.language import t
from ricekg.ui.markup import chips, figures, heading, kind_badge, link, put, tag
from ricekg.ui.pages import genes, region
from ricekg.ui.session import ask


def show() -> None:
    examples = (
        "sd1",
        "LOC_Os05g26890",
        t("plant height", "株高"),
        t("blast", "稻瘟病"),
        "TPS*",
        region.EXAMPLE["region"],
        t("Which genes affect grain length?", "哪些基因影响粒长？"),
    )
    put(
        chips(
            [
                tag("span.quiet", t("Try", "试试")),
                *(link("", text, style="chip", q=text) for text in examples),
            ]
        )
    )
    status = ask(Workspace.status)
    kinds, tiers = (
        dict(status.filter(group=group).select("item", "count").iter_rows())
        for group in ("nodes", "relationships by tier")
    )
    main = {
        "Gene": t("genes", "基因"),
        "Phenotype": t("traits", "性状"),
        "Variety": t("varieties", "品种"),
        "Paper": t("papers", "文献"),
    }
    heading(t("In this graph", "图谱内容"))
    put(
        figures(
            [
                *((label, kinds.get(kind, 0)) for kind, label in main.items()),
                (t("relationships", "关系"), sum(tiers.values())),
            ]
        ),
        chips(
            tag("span.quiet.count", kind_badge(kind), f" {count:,}")
            for kind, count in kinds.items()
            if kind not in main
        ),
    )
    heading(t("What you can do", "从这里开始"))
    put(
        tag(
            "div.cards.wide",
            *(
                link(page, tag("h3", name), tag("p.quiet", text), style="card", **query)
                for page, query, name, text in _tasks()
            ),
        )
    )


def _tasks() -> list[tuple[str, dict[str, str], str, str]]:
    return [
        (
            "entity",
            {"id": "Os05g0333200"},
            t("Read up on a gene", "查看一个基因"),
            t(
                "Names, position, traits and papers of D1, with the sentences behind them.",
                "D1 的名称、位置、性状与文献，以及支持它们的原句。",
            ),
        ),
        (
            "entity",
            {"id": "TO:0000207"},
            t("See the genes of a trait", "查看性状的基因"),
            t("Plant height, drawn on the 12 chromosomes.", "株高相关基因在 12 条染色体上的分布。"),
        ),
        (
            "region",
            region.EXAMPLE,
            t("Rank the genes under a peak", "筛选区间候选基因"),
            t(
                "Candidates in a QTL or GWAS region, each with its reason.",
                "对 QTL 或 GWAS 区间内的基因排序，并给出理由。",
            ),
        ),
        (
            "region",
            {"from": "gwas"},
            t("Shortlist a GWAS", "从 GWAS 结果筛选基因"),
            t(
                "Upload the results, and get the best genes of each peak.",
                "上传关联分析结果，列出每个峰下最可能的基因。",
            ),
        ),
        (
            "genes",
            {"genes": genes.EXAMPLE},
            t("Annotate a gene list", "注释基因列表"),
            t("Convert ids, and find enriched traits and functions.", "转换编号，查找富集的性状与功能。"),
        ),
        (
            "varieties",
            {"tab": "crosses"},
            t("Choose parents", "选配亲本"),
            t(
                "The least related lines that meet your conditions.",
                "在符合条件的品系中，找出亲缘最远的组合。",
            ),
        ),
        (
            "annotators",
            {},
            t("Predict from a table", "用表格做预测"),
            t(
                "Learn from your lines or samples, and see how well it works.",
                "用自己的品系或样本训练模型，并评估效果。",
            ),
        ),
        (
            "graph",
            {"id": "Os07g0261200"},
            t("Walk the graph", "浏览图谱"),
            t(
                "Start from Ghd7, expand what interests you, and click a line for its evidence.",
                "从 Ghd7 出发逐步展开，单击连线查看证据。",
            ),
        ),
        (
            "text",
            {},
            t("Read a paper", "从文本中抽取"),
            t(
                "Paste an abstract, and see its genes, traits and links.",
                "粘贴一段摘要，识别其中的基因、性状与关系。",
            ),
        ),
    ]
