"""Settings under which users' labels are drawn as they are written."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import rc_context
from matplotlib.font_manager import get_font_names

from ricekg.core.language import speaking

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


@contextmanager
def plain_labels() -> Iterator[None]:
    """Draw labels as they are written. With no Chinese font, ricekg's own are in English."""
    chinese = sorted(_CHINESE_FONTS.intersection(get_font_names()))
    settings = rc_context({"font.family": ["DejaVu Sans", *chinese], "text.parse_math": False})
    with settings, speaking(None if chinese else "en"):
        yield
