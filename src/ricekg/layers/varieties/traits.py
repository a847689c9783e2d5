"""What is read from an approval notice: traits and diseases, with their keys, wordings and terms."""

import re
from typing import NamedTuple


class Trait(NamedTuple):
    """`wording` is a pattern for the label. A value outside `limits` is a misprint or something else's."""

    key: str
    name: str
    name_zh: str
    unit: str
    term: str
    limits: tuple[float, float]
    wording: str


class Disease(NamedTuple):
    key: str
    name_zh: str
    term: str
    wording: str


_CHALK = "[垩恶堊歪][白百]"
_GRAINS = (
    "(?:每穗|单穗|穗)(?:平均|平|均)?(?:总粒|着粒|总颖花|颖花|总着粒|总谷粒|谷粒)数?"
    "|(?<!成)穗(?:平均|平|均)?粒数?|总粒数?|着粒数|每穗(?:平均)?(?=[约有为]?[\\d□])"
)
_ALL = (
    Trait("growth_days", "growth duration", "全生育期", "days", "TO:0000469", (70, 240),
          "生育期|生育[日天]数|全生长期|全育期|(?:出苗|播种)[至到]成熟"),
    Trait("plant_height_cm", "plant height", "株高", "cm", "TO:0000207", (40, 230), "[株科棵][高髙]度?"),
    Trait("panicle_length_cm", "panicle length", "穗长", "cm", "TO:0000040", (8, 45), "穗(?:平均|均)?长度?"),
    Trait("grains_per_panicle", "grains per panicle", "每穗总粒数", "grains", "TO:0002759",
          (30, 600), _GRAINS),
    Trait("seed_set_pct", "seed set", "结实率", "%", "TO:0000455", (20, 100), "结[实籽]率|结实(?=\\d)"),
    Trait("thousand_grain_weight_g", "1000-grain weight", "千粒重", "g", "TO:0000382", (8, 65),
          "[千干]粒[谷种]?(?:重量?|质量)|1000粒重"),
    Trait("brown_rice_pct", "brown rice rate", "糙米率", "%", "TO:0000666", (60, 92),
          "(?<!整)[糙糟]米率|出糙米?率?|糙米(?=\\d)"),
    Trait("head_rice_pct", "head rice rate", "整精米率", "%", "TO:0000222", (5, 85),
          "(?:整粒?精米?|整米|完整精米|精整米)率|整精米"),
    Trait("milled_rice_pct", "milled rice rate", "精米率", "%", "TO:0000144", (45, 88), "精米率|精米(?=\\d)"),
    Trait("length_width_ratio", "length to width ratio", "长宽比", "", "TO:0000411", (1, 6),
          "长[/:、与]?(?:粒?宽)之?比值?|长[/:]粒?宽"),
    Trait("chalky_grain_pct", "chalky grain rate", "垩白粒率", "%", "ricekg:chalky-grain-rate", (0, 100),
          f"{_CHALK}(?:粒米|米粒|粒|米)?率|{_CHALK}[粒米](?=\\d)"),
    Trait("chalkiness_pct", "chalkiness", "垩白度", "%", "TO:0000266", (0, 100), f"{_CHALK}度"),
    Trait("gel_consistency_mm", "gel consistency", "胶稠度", "mm", "TO:0000211", (15, 130),
          "胶[稠绸调筹]度?"),
    Trait("amylose_pct", "amylose", "直链淀粉含量", "%", "TO:0000196", (0, 40), "直[链连琏莲]淀粉?(?:含量)?"),
    Trait("protein_pct", "protein", "蛋白质含量", "%", "TO:0000598", (3, 20),
          "(?<![谷溶球清])蛋白质?(?:含量)?"),
    Trait("yield_kg_per_mu", "yield", "亩产", "kg/mu", "TO:0000396", (80, 1400),
          "(?:亩|公顷|667(?:m2|平方米))(?:平均|均)?(?:产量|单产|产)(?:稻谷|干谷)?|单产|产量"),
)  # fmt: skip
# Every wording begins with one of these, and looking for them first saves most of a search.
INITIALS = "生全出播株科棵穗每单总着结千干1糙糟整完精长垩恶堊歪胶直蛋亩公6产"
TRAITS = {trait.key: trait for trait in _ALL}
YIELD, GRADE = "yield_kg_per_mu", "quality_grade"

DISEASES = {
    disease.key: disease
    for disease in (
        Disease("blast", "稻瘟病", "PSO:0000136", "稻[瘟温]病?"),
        Disease("bacterial_blight", "白叶枯病", "PSO:0000128", "白叶枯病?"),
        Disease("sheath_blight", "纹枯病", "PSO:0000166", "纹枯病?"),
        Disease("stripe_virus", "条纹叶枯病", "PSO:0000171", "条纹叶枯病?"),
        Disease("false_smut", "稻曲病", "PSO:0000143", "稻曲病"),
        Disease("brown_planthopper", "褐飞虱", "ricekg:brown-planthopper", "褐稻?飞虱|褐稻虱"),
        Disease("white_backed_planthopper", "白背飞虱", "ricekg:white-backed-planthopper", "白背稻?飞虱"),
    )
}

VALUE_KEYS = (*TRAITS, GRADE, *DISEASES)
SCORES = {disease: f"{disease}_score" for disease in DISEASES}
# Sets a score or a breeder's own column apart in a snapshot's tables.
OWN = "own:"

# From most resistant to most susceptible, each with its usual abbreviation.
REACTIONS = {"高抗": "HR", "抗": "R", "中抗": "MR", "中感": "MS", "感": "S", "高感": "HS"}

# Stands where a page shows an image in place of a character.
HIDDEN = "□"

_ENGLISH = {
    "growth_days": "growthperiod|duration|daystomaturity|maturity",
    "plant_height_cm": "height|plantht",
    "grains_per_panicle": "spikeletsperpanicle",
    "seed_set_pct": "seedsetting|seedsettingrate|seedsetrate",
    "thousand_grain_weight_g": "tgw|tkw|(?:1000|thousand)(?:grain|seed|kernel)(?:weight|wt)",
    "length_width_ratio": "length/widthratio|l/w",
    "amylose_pct": "amylosecontent",
    "protein_pct": "proteincontent",
    YIELD: "grainyield|平均亩产|平均产量",
}
_HEADERS = {
    **{
        key: "|".join(
            [key, re.sub("_(?:cm|mm|g|pct)$", "", key), trait.name, trait.name_zh, _ENGLISH.get(key, key)]
        )
        .replace("_", "")
        .replace(" ", "")
        .replace("-", "")
        + f"|(?:平均|谷粒|粒型|粗)?(?:{trait.wording})"
        for key, trait in TRAITS.items()
    },
    **{
        key: f"抗?(?:{key.replace('_', '')}|{disease.wording})(?:抗性|resistance|reaction)?"
        "(?:[等病]级|级别|级数?|评[级分]|score|scale|rating)?"
        for key, disease in DISEASES.items()
    },
    GRADE: "qualitygrade|grade|米质(?:等级|级别)?|品质等级",
}


def key_named(text: str) -> str | None:
    """The key of a trait, a disease or the grade, from a column's header or a filter, in either language."""
    text = re.sub(r"[\s_-]", "", text).lower()
    return next((key for key, pattern in _HEADERS.items() if re.fullmatch(pattern, text)), None)
