"""Settings under which users' labels are drawn as they are written."""

from contextlib import AbstractContextManager

from matplotlib import rc_context
from matplotlib.font_manager import get_font_names

# Users' labels may be Chinese, which matplotlib's own font lacks.
_CHINESE_FONTS = {
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Heiti TC",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
}


def plain_labels() -> AbstractContextManager[None]:
    fonts = ["DejaVu Sans", *sorted(_CHINESE_FONTS.intersection(get_font_names()))]
    return rc_context({"font.family": fonts, "text.parse_math": False})
