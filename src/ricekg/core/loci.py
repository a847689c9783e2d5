"""Rice locus ids, in the spellings that people and databases use."""

import re

# RAP loci have seven digits and MSU loci five. `t` marks a RAP transcript; Un and Sy are unanchored sequence.
_RAP = r"Os(?P<rap_chromosome>0[1-9]|1[0-2])[gt](?P<rap_number>\d{7})(?:[-.]\d{1,2})?"
_MSU = r"(?:LOC[_ ]?)?Os(?P<msu_chromosome>0[1-9]|1[0-2])g(?P<msu_number>\d{5})(?:\.\d{1,2})?"
_UNANCHORED = r"Chr(?P<contig>Un|Sy)\.fgenesh\.(?:gene|mRNA)\.(?P<contig_number>\d+)"
LOCUS = re.compile(rf"(?:{_RAP}|{_MSU}|{_UNANCHORED})(?!\d)", re.IGNORECASE | re.ASCII)


def parse_locus(text: str) -> str | None:
    """The standard spelling of `text` if the whole of it is a locus or transcript id."""
    match = LOCUS.fullmatch(text)
    return _standard(match) if match else None


def find_loci(text: str) -> list[str]:
    """Every locus in `text`, once, in order and in standard spelling."""
    return list(dict.fromkeys(map(_standard, LOCUS.finditer(text))))


def is_rap(locus: str) -> bool:
    return locus.startswith("Os")


def chromosome_of(locus: str) -> int | None:
    digits = locus.removeprefix("LOC_")[2:4]
    return int(digits) if digits.isdigit() else None


def _standard(match: re.Match[str]) -> str:
    if match["rap_number"]:
        return f"Os{match['rap_chromosome']}g{match['rap_number']}"
    if match["msu_number"]:
        return f"LOC_Os{match['msu_chromosome']}g{match['msu_number']}"
    return f"Chr{match['contig'].capitalize()}.fgenesh.gene.{match['contig_number']}"
