"""The ways in which breeders, spreadsheets and programs write that something is not known."""

import re

from ricekg.core.names import plain

_MISSING = (
    r"[-—–/\\?.*_]*|#(?:n/a|ref!|value!|name\?|div/0!|null!|num!)|\\n|n[./]? ?[ad]\.?|nan|null|none|nil"
    r"|missing|blank|empty|unk(?:n|nown)?\.?|undefined|unspecified|unrecorded|tbd|no ?(?:data|record|info\w*)"
    r"|not ?(?:known|available|recorded|applicable|stated|given)"
    r"|暂?无(?:记录|记载|资料|数据|信息)?|不[详明清祥]楚?|未[知详明填测]|未记[录载]|暂?缺失?|空[白缺]?|待[查定补]|保密"
)
# Pedigree programs write 0 or a negative number. "Landrace" names no one plant.
_NO_PARENT = (
    r"0+(?:\.0+)?|-\d+(?:\.0+)?|false|founder"
    r"|(?:unknown|no|missing) ?(?:parent|female|male|line|variety|origin)s?"
    r"|(?:an? )?(?:land ?race|(?:local|traditional) ?(?:variety|cultivar|land ?race)?"
    r"|(?:breeding|unnamed) ?line)"
    r"|op|open[ -]?pollinat\w+|natural ?(?:out)?cross|bulk(?:ed)?(?: ?pollen)?|mixed ?pollen"
    r"|(?:地方|农家|当地|本地)品?种|在来种?|(?:中间|自选|育种|外引)材料|(?:天然|自然)杂交|混合花粉"
    r"|(?:未知|不明|不详|无名)(?:[亲父母]本|品[种系]|材料|来源)|(?:[亲父母]本|来源|名称)(?:未知|不明|不详)"
)
_NOT_STATED = re.compile(_MISSING, re.IGNORECASE)
_UNKNOWN_PARENT = re.compile(f"{_MISSING}|{_NO_PARENT}", re.IGNORECASE)


def is_stated(text: str) -> bool:
    return len(text) > 30 or not _NOT_STATED.fullmatch(_bare(text))


def is_unknown_parent(text: str) -> bool:
    return len(text) <= 30 and bool(_UNKNOWN_PARENT.fullmatch(_bare(text)))


def _bare(text: str) -> str:
    return plain(text).strip("()<>[]'\"。 ")
