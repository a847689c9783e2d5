"""The words, Chinese and English, that state a relation or qualify it."""

import re


def _cue(chinese: str, english: str) -> re.Pattern[str]:
    return re.compile(rf"{chinese}|\b(?=\w)(?:{english})\b")


UP = _cue(
    "增加|增强|增多|增大|增高|增长|提高|提升|升高|上升|上调|促进|激活|诱导|加快|加速|加强|改善|变[长大宽高多粗厚]"
    "|[更较偏很][高多大长强]|比(?:野生型|对照)[高多大长强]|高于|多于|大于|长于|正向?调[控节]",
    r"increas\w+|enhanc\w+|improv\w+|promot(?:es?|ed|ing)|elevat\w+|higher|greater|longer|larger|more"
    r"|up[- ]?regulat\w+|activat(?:es?|ed|ing)|(?<!-)induc(?:es?|ed|ing|ible)"
    r"|accelerat\w+|positive(?:ly)? regulat\w+",
)
DOWN = _cue(
    "降低|减少|减弱|减小|下降|下调|抑制|缩短|削弱|丧失|阻碍|变[短小窄矮少细薄]|[更较偏很][低少小短弱矮]|比(?:野生型"
    "|对照)[低少小短弱矮]|低于|少于|小于|短于|限制(?!性)|负向?调[控节]",
    r"decreas\w+|reduc\w+|lower\w*|fewer|shorter|smaller|less|inhibit(?:s|ed|ing)?|suppress(?:es|ed|ing)?"
    r"|repress(?:es|ed|ing)?|down[- ]?regulat\w+|impair\w*|compromis\w+|negative(?:ly)? regulat\w+",
)
# A gene does something to what follows.
ACTS_ON = _cue(
    "控制|调控|调节|影响|决定|参与|导致|引起|造成|致使|使得?|介导|赋予|负责|改变|维持|延迟|推迟|提早|提前|延缓|恢复|产生|引发|促发",
    r"control(?:s|led|ling)?|regulat(?:es?|ed|ing|ors?|ion)|affect\w*|determin(?:es?|ing|ant)|confer\w*"
    r"|caus(?:es?|ed|ing)|modulat\w+"
    r"|result(?:s|ed|ing)? in|le(?:d|ads?|ading) to|involved in"
    r"|(?:required|essential|responsible|important|critical) for"
    r"|roles? in|contribut\w+ to|mediat(?:es?|ing)|delay\w*|alter\w*|influenc\w+|govern\w*|associated with",
)
SHOWS = _cue(
    "表现|出现|呈现|显示|显现|具有|表型|伴随|伴有",
    r"show\w*|exhibit\w*|display\w*|had|ha(?:s|ve)|characteri[sz]ed by",
)
# These follow the trait: 株高显著改变, 在衰老中起作用.
MATTERS = _cue(
    "改变|异常|缺陷|延迟|推迟|提前|提早|受阻|受到?影响|作用|有关|相关(?!基因|蛋白|的)|必需|必须|必要|不可或缺|不可缺少|至关重要"
    "|调[控节]因?子|所?控制",
    r"(?:was|were|is|are) (?:\w+ly )?(?:altered|delayed|affected|controlled|regulated)",
)
RESISTANCE = _cue(
    "抗性|抗病|Ⓟ+|抵抗|抵御|[高中]抗|感病|易感|敏感|防御|防卫|免疫",
    r"resistan\w+|susceptib\w+|immunity|defen[sc]e",
)
TOLERANCE = _cue("耐受|耐性|抗性|抵抗|抗逆|忍耐|忍受|适应|生存能力|存活率", r"toleran\w+|resistan\w+")
SENSITIVITY = _cue("敏感|钝感", r"(?:hyper|hypo|in)?sensitiv\w+")
RESPONSE = _cue("响应|应答|反应(?!速)|信号", r"respon(?:ses?|ds?|ded|sive\w*)|signal\w*")
EXPRESSION = _cue(
    "(?<!过量)(?<![过超])(?<!异位)(?<!异源)表达|转录本|转录水平|mRNA",
    r"(?<!over-)(?<!ectopic )express(?:ed|ion|es)|transcripts?|mRNA",
)
INTERACTION = _cue(
    "互作|相互作用|结合|形成.{0,8}(?:复合[体物]|二聚体)",
    r"interact\w*|binds?|bound|associates? with|forms? an? \w* ?complex",
)
REGULATION = _cue(
    "调控|调节|激活|抑制(?!剂)|诱导(?![物子剂])|促进|上调|下调|控制|磷酸化|泛素化|降解|靶向",
    r"(?:up-?|down-?)?regulat(?:es?|ed|ing)|(?:activat|induc|promot|phosphorylat|ubiquitinat)(?:es?|ed|ing)"
    r"|(?:repress|suppress)(?:es|ed|ing)?|inhibit(?:s|ed|ing)?|targets",
)
PASSIVE = _cue(
    "受到?(?![体精伤阻损粉])|被(?!子|认为)",
    r"\w+(?:ed|ible) (?:\w+ly )?(?:by|under|upon|after|in response to)",
)

NEGATION = _cue(
    "不(?![育同仅但定只断少良透稳规完饱均整管论过久]|足(?!以)|敏感|正常|开裂|结实)|没有|没能|未(?![成知来])"
    "|无(?![论机性花芒义效融毒]|叶)|并非|非Ⓖ|正常(?!条件|生长条件|情况)"
    "|相同|一样|相当(?!大|重要)|独立于|差异很小",
    r"not(?! only)|no|never|neither|nor|without|cannot|\w+n't"
    r"|un(?:affected|changed|altered|able|detectable|related)"
    r"|insufficient|fail\w*|independent(?:ly)?|little|hardly|barely"
    r"|normal(?! (?:growth )?conditions?)|except|rather than",
)
# These deny all that follows them in the sentence, up to a `but`.
DENIED_AHEAD = _cue(
    "(?:没有|[尚并暂]?无|缺[乏少]|未见|未有)[^，。]{0,6}(?:证据|迹象|数据|研究|报道)|(?:不能|未能?|无法"
    "|不足以)(?:表明|说明|证[明实])",
    r"(?:[Nn]o|[Ll]ittle|not any|insufficient|lack of) (?:\w+ )?(?:evidence|indication|support|proof|sign"
    r"|data)"
    r"|(?:not|never|cannot) (?:\w+ ){0,2}(?:true|show|shown|suggest|indicate|support|find|mean|imply|confirm"
    r"|conclude|demonstrated?)(?: \w+){0,2} that|unlikely|doubtful|ruled? out|whether|[Nn]one of|[Nn]either",
)
TURN = _cue("但|然而|而是|；", "but|whereas|however|while")
HEDGE = _cue(
    "可能|或许|也许|推测|暗示|似乎|猜测|推断|有望|潜在|预示|大概",
    r"may|might|could(?! (?:also )?be (?:detected|observed|seen))|possibl[ey]|probabl[ey]"
    r"|likely|suggest\w*|appears?|seems?|presumably|potential(?:ly)?|propos\w+|perhaps",
)
# The change that such a clause names is the one undone.
RESCUE = re.compile(r"\b(?:rescu|restor)(?:e[ds]?|ing)\b")
# A question or an aim asserts nothing.
AIM = _cue(
    "是否|能否|为了|为(?:研究|探|明确|阐明|了解)|旨在|尚不|还不|有待|如何|(?:研究|分析|检测|考察|测定|比较|探讨|讨论|调查)了",
    r"whether|[Tt]o (?:further |better )?(?:investigate|determine|understand|examine"
    r"|test|elucidate|study|explore|identify)|unknown|unclear|aim(?:s|ed|ing)? (?:at|to)"
    r"|(?:[Ww]e|w(?:as|ere)) (?:\w+ )?"
    r"(?:investigated|examined|analy[sz]ed|studied|tested|measured|evaluated)",
)

OVEREXPRESSION = _cue(
    "过量?表达|超量?表达|过度表达|增强表达|激活标签|功能获得|异位表达|组成[型性]表达(?=.{0,12}(?:植株|株系|转基因))|-(?:OE|OX|ox)",
    r"[Oo]ver-?express\w+|[Ee]ctopic(?:ally)? express\w+"
    r"|[Cc]onstitutive expression(?! of (?:[a-z-]+ ){1,3}genes)",
)
MUTANT = _cue(
    "突变|敲除|敲低|敲减|沉默|干扰|干涉|RNAi|反义|功能缺失|功能丧失|功能的[缺丧]失|抑制[它其]?的?表达|缺失"
    "|(?:[该此]基因|其)的?(?:失活|丧失|丢失|表达量?(?:降低|下调|下降)(?=[后时会使]|导致))",
    r"[Mm]uta(?:nts?|tions?)|[Kk]nock-?(?:out|down|ing)\w*|[Ss]ilenc\w+"
    r"|[Ll]oss[ -]of[ -](?:Ⓖ+ )?function|[Aa]ntisense|RNA interference|[Dd]isruption(?! of (?:the )?[a-zⓅⒶ])"
    r"|(?:[Ii]ts|[Tt]heir|whose)"
    r" (?:loss|absence|deletion|inactivation|depletion|suppression|down-?regulation)"
    r"|(?:[Ll]oss|[Ll]ack|[Aa]bsence|[Dd]eletion|[Ii]nactivation|[Dd]isruption)"
    r" of (?:its|th(?:is|e) (?:gene|protein))",
)
# Words that stand for the gene under discussion, or for plants in which it is changed.
ANAPHOR = _cue(
    "[该此本][等位]{0,2}(?:基因|蛋白|位点|QTL|酶)|这一?个?(?:基因|蛋白)|突变[体株系]|转基因|过量?表达|超量?表达"
    "|RNAi|敲除|沉默|它(?!们)|(?<![尤极与])其(?![他它中余次实])",
    r"[Tt]h(?:is|e) (?:gene|protein)|[Mm]utants?|[Tt]ransgenic|[Oo]ver-?express\w+|[Ii]ts?",
)
MICROBIAL_HOST = _cue(
    "酵母(?!双杂|单杂|氨)|大肠杆菌|卵母细胞", r"yeast(?![ -](?:two|one))|coli|cerevisiae|oocytes"
)
OTHER_SPECIES = _cue(
    "拟南芥|玉米|小麦|大麦|烟草|番茄|动物|人类|矮牵牛|金鱼草",
    r"Arabidopsis|thaliana|maize|wheat|barley|tobacco|tomato|animals?|humans?",
)
