"""The words of a question that are not names. Where two tags fit the same words, the first is taken."""

import re
from enum import Enum

from ricekg.layers.varieties.naming import as_digits
from ricekg.layers.varieties.provinces import REGIONS

NUMERAL = r"(?:\d{1,3}|[一二三四五六七八九十两]{1,3})"
NUMBER = r"\d{1,6}(?:\.\d{1,6})?"
BASES = r"\d[\d,]{0,12}(?:\.\d{1,9})?(?: ?(?:[km]bp?|bp|[km]))?"
TO = r" ?(?:[-‐-―−~〜]{1,2}|\.{2,3}|to|and|到|至|和) ?"
ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
CARDINALS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
UNIT = (
    r"cm|厘米|公分|mm|毫米|m|米|g|grams?|克|days?|d|天|%|percent"
    r"|kg(?:/mu|/亩| per mu)?|公斤|千克|斤|t/ha|粒|grains"
)
_LONG = r"(?:\d[\d,]{0,12}(?:\.\d{1,9})? ?(?:[km]bp?|bp|[km])|\d[\d,]{4,12})"
_YEAR = r"(?:19|20)\d\d"
_MORE = r"(?: ?(?:[,、/]|,? ?and|,? ?or|和|与|及|或者?) ?|(?<=\w) ?(?:-|~|to|到|至) ?)"
_PLACES = "|".join(f"{one.name}|{one.english.lower()}|{one.signs}审稻?" for one in REGIONS)
_TERMS = "(?:性状|术语|类别?|分类|概念|词条?|条目|节点)"
_WHICH = "(?:哪些|哪个|哪一个|哪种|哪几个|什么|啥)"


class Tag(Enum):
    """Each value is the pattern of the tag's words: in lower case, and with no space beside Chinese."""

    # Names, which come from the graph, and what is left.
    GENE = "<gene>"
    TERM = "<term>"
    VARIETY = "<variety>"
    FIELD = "<a column of varieties>"
    UNKNOWN = "<unknown>"

    # Places and amounts.
    CHROMOSOME = (
        rf"(?:chr(?:omosome|om)?s?[._ ]?(?:no\.? ?)?|染色体)(?:{NUMERAL}|{CARDINALS})(?:{_MORE}{NUMERAL})*号?"
        rf"|(?:第?{NUMERAL}号?{_MORE})*第?{NUMERAL}号?染色体|第{NUMERAL}条染色体"
        rf"|(?:{ORDINALS}|\d\d?(?:st|nd|rd|th)) chromosome|\d\d?:|s\d\d?_"
    )
    YEAR = rf"{_YEAR}年?(?:{TO}{_YEAR}年?)?"
    INTERVAL = rf"{BASES}{TO}{_LONG}|{_LONG}{TO}{BASES}"
    LENGTH = rf"(?:(?:±|\+/?-) ?)?(?!{NUMBER} ?m$){_LONG}"
    GENERATIONS = rf"(?:[上前近]|last )?(?:{NUMERAL}|{CARDINALS})(?:代|个?世代| generations?)(?:以?内| back)?"
    GRADE = r"(?:[国部]标)?(?:优质)?[1-5一二三四五][级等](?:优质)?米?|grade ?[1-5]"
    AMOUNT = rf"{NUMBER} ?(?:{UNIT})?(?:{TO}{NUMBER} ?(?:{UNIT})?)?"

    # Conditions that the graph cannot test. They are refused with a reason.
    SPECIES = (
        "拟南芥|玉米|小麦|大麦|高粱|大豆|番茄|烟草|棉花|油菜|人类|小鼠|酵母|野生稻|同源(?:基因|蛋白|物)?"
        "|arabidopsis|maize|corn|wheat|barley|sorghum|soybean|tomato|tobacco|cotton|humans?|mouse|yeast"
        "|wild rice|(?:ortho|homo|para)log(?:ue)?s?"
    )
    DIRECTION = (
        "提高|增加|增强|增大|促进|降低|减少|减小|抑制|[正负]向?调[控节]"
        "|上调|下调|激活|诱导|延迟|推迟|提前|改[善良]"
        "|(?:increas|decreas|enhanc|improv|reduc|promot|activat|induc)(?:e[sd]?|ing)|positively|negatively"
        "|(?:inhibit|repress|suppress|delay)(?:s|ed|ing)?|(?:up|down)-?regulate[sd]?"
    )
    SEQUENCE = (
        "序列|启动子|引物|单倍型|等位基因|突变体|sequences?|promoters?|primers?|haplotypes?|alleles?|mutants?"
    )

    # The form of the question.
    COUNT = (
        "多少[个条篇种份]?|几[个篇种]|数量|数目|个数|总数|统计|how many|(?:total )?number of|count(?: of)?"
    )
    WHETHER = "吗|么|是否|是不是|有没有|有无|会不会|能不能|能否|了没有?|与否|whether"
    WHICH = f"{_WHICH}|哪几种|哪类|哪一些|何种|which(?: ones?)?|what"
    EACH = "分别|各自|respectively"
    GENES = "基因座?|位点|蛋白质?|成员|qtls?|genes?|locus|loci|proteins?|members?"
    AND = "并且|而且|且|并|又|但是?|而|却|还|也|&&?|but|yet|while|also"
    JOIN = r"和|与|及|以及|跟|同|兼|[、,;+]|and|as well as|plus"
    OR = r"或者?|[或还]是|\|{1,2}|/|or|nor|and/or"
    NOT = (
        "不是?|非|没有?|未|尚未|无|除了?|除去|排除|不包[括含]|不含|not|non"
        "|no|never|neither|without|except(?: for)?"
        "|excluding|other than|outside(?: of)?|un(?:related|linked)|(?:do|does|is|are|has|have)n['’]t"
    )
    NOT_AFTER = "无关|不相关|没有?关系|除外|[以之]外"
    OPEN = r"\("
    CLOSE = r"\)"

    # What a gene does.
    AFFECTS = (
        "影不影响|影响|管|控制|决定|参与|负责|导致|介导|赋予|响应|应答|涉及"
        "|起作用|affect(?:s|ed|ing)?|control(?:s|led|ling)?"
        "|(?:influenc|determin|mediat|caus|modulat|contribut|participat|involv)(?:e[sd]?|ing)"
        "|underl(?:ie|ies|ying)"
        "|(?:govern|impact|respond)(?:s|ed|ing)?|confer(?:s|red|ring)?"
        "|responsible|responsive|behind|effects? on"
        "|plays? a (?:role|part)|implicated|makes?"
    )
    RELATED = "相关联?|有关[系联]?|关联|related|associated|linked|relevant"
    RESISTS = (
        "抗不抗|抗|耐|抵抗|耐受性?|抗性|耐性|resist(?:s|ing|ant|ances?)?|toleran(?:t|ce)|tolerates?|protects?"
    )
    ENDING = "含量|积累|毒害?|敏感性|反应|病?菌|病|性|content|accumulation|toxicity|sensitivity|response"
    REGULATES = "调控|调节|regulat(?:e[sd]?|ing|ion)"
    TARGETS = "下游|靶标?|targets?|downstream"
    REGULATORS = "上游(?:调[控节](?:因子)?)?|调[控节]因子|regulators?|upstream(?: regulators?)?"
    INTERACTS = (
        "互作|相互作用|互相作用|结合"
        "|interact(?:s|ing|ions?|ors?)?(?: partners?)?|binds?|(?:binding )?partners?"
    )
    BY = "受到?|被|由|by"
    EXPRESSED = (
        "表达(?:模式|部位|位置|组织|谱|情况)?|expressed|express(?:es)?"
        "|expression(?: patterns?| profile| sites?)?"
    )
    CLONED = "克隆出?|cloned"
    UNCLONED = "uncloned"
    CURATED = "(?:[只仅][要看]?)?人工(?:审编|注释|整理|审核)|(?:only )?(?:manually )?curated(?: only)?"
    CANDIDATES = "候选|candidates?"
    NEAR = (
        "附近|周围|周边|旁边|两侧|上下游各?|左右|前后|侧翼|邻近|near(?:by)?|around|flanking|close to|next to"
        "|either side|neighbou?ring"
    )

    # What is wanted of a gene or a term.
    COMPARTMENT = "亚细胞(?:定位|位置)|sub-?cellular (?:locali[sz]ation|location)"
    WHERE = (
        "哪里|哪儿?|何处"
        "|(?:哪一?[条个号]|第?几号?|第几条|什么|哪些|每[条个]|各[条个]?|同一?[条个]?)?染色体"
        "|(?:物理|起止|起始)?位置|坐标|定位|分布|where"
        "|(?:each |per |same )?chromosomes?"
        "|(?:genomic |physical |chromosomal )?(?:locat(?:ed|ions?)|positions?|coordinates)|map(?:s|ped)?"
    )
    IDS = (
        "(?:(?:rap(?:-?db)?|msu|loc|基因|位点|locus|gene) ?)?(?:编号|登录号|ids?|identifiers?|accessions?)"
        "|(?:rap(?:-?db)?|msu|loc)(?:号| locus| number)?|基因号|转换?[成为]?|convert"
    )
    ALIASES = (
        "别名|别称|又名|曾用名|同义[词名]"
        f"|(?:其[他它]|别的)的?(?:名字|名称|叫法)|[又还也]?叫做?{_WHICH}(?:名字)?|全[称名]"
        "|[中英]文名[称字]?|名字|名称|符号|基因名[称字]?|alias(?:es)?"
        "|synonyms?|(?:also |otherwise )?known as|aka|symbols?"
        "|(?:other|alternative|another|full|chinese|english) names?|names|name of|(?:else|called|elsewhere)"
        "|stands? for|(?:in )?other databases"
    )
    GO = (
        "go(?:注释|条目|功能| terms?| annotations?)"
        "|gene ontology(?: terms?| annotations?)?|生物学?过程|biological process(?:es)?"
    )
    ABOUT = (
        "(?:生物学|分子)?(?:功能|作用)|用途|用处|有(?:什么|啥)用"
        f"|[干做](?:什么|啥|嘛)用?|是{_WHICH}(?:样的)?基因|编码|介绍|简介"
        "|(?:基本|详细)?(?:信息|资料|情况)|详情|机[制理]|mechanisms?|定义|意思|含义"
        "|注释|(?:molecular |biological )?(?:functions?|roles?)"
        "|(?:en)?codes?|describe|description|info(?:rmation)?|details?"
        "|overview|defin(?:e|ition)|means?|meaning"
        "|annotat(?:e|ions?)|explain|what gene is|同一?个?基因|same gene"
    )
    TRAITS = "(?:农艺)?性状|表型|特性|特征|特点|表现|(?:agronomic )?traits?|phenotypes?|characteristics?"
    DISEASES = f"病虫?害|疾病|虫害|害虫|病原菌?|{_WHICH}病|diseases?|pests?|pathogens?"
    STRESSES = "胁迫|逆境|环境|处理|stress(?:es)?|environments?|treatments?"
    CHEMICALS = "(?:植物)?激素|化学物质|化合物|(?:phyto)?hormones?|chemicals?"
    ORGANS = "组织|器官|部位|tissues?|organs?"
    PAPERS = (
        "(?:参考|研究)?文献|论文|文章|报道|(?:相关|哪些|什么)研究|研究进展|research|papers?"
        "|publications?|articles?|literature|references?|studies|citations?"
    )
    DONORS = (
        "供体(?:亲本|品种|材料)?|来源品种"
        "|donors?(?: variet(?:y|ies)| parents?| cultivars?| lines?)?|source variety"
    )
    RECENT = "最[新近]|latest|newest|(?:most )?recent"
    SAME_FAMILY = "同一?个?(?:基因)?家族|same (?:gene )?family"
    FAMILY = "(?:基因|蛋白)?家族|(?:gene |protein )?famil(?:y|ies)"
    DOMAINS = "(?:蛋白|保守)?结构域|(?:protein |conserved )?domains?"
    NARROWER = (
        f"(?:[下子][位级层]|下一[级层]|下属)的?{_TERMS}|[下子]{_TERMS}|子项"
        "|(?:child|narrower|sub-?) ?(?:terms?|traits?)|subtypes?|(?:kinds|types) of"
    )
    BROADER = f"(?:上[位级层]|上一[级层]|父级?)的?{_TERMS}|(?:parent|broader) (?:terms?|traits?)"
    ENRICHED = (
        "(?:go|功能)?富集(?:分析)?|(?:go )?enrich(?:ed|ment(?: analysis)?)?(?: terms)?|over-?represented"
    )
    SHARED = "共同|共有|相同|交集|重叠|intersection|shared?|(?:in )?common"
    PATH = (
        "关系|联系|路径|连接|relationships?|relations?|relates?|connect(?:s|ed|ions?)?|links?|paths?|routes?"
    )
    HOW = "如何|怎么样?|怎样|为什么|证据|依据|how|why|evidence"

    # Varieties.
    VARIETIES = "品种|品系|材料|组合|稻|variet(?:y|ies)|cultivars?|lines?"
    AS_PARENT = "(?:为|作为?|做|当)(?:亲本|母本|父本)|as (?:an? |the |their |one )?(?:(?:fe)?male )?parent"
    MOTHER = "母本|mother|(?:female|maternal|seed) parents?"
    FATHER = "父本|father|(?:male|paternal|pollen) parents?"
    PARENTS = (
        "亲本(?:来源|组合)?|双亲|父母本?|父本[和与、]?母本"
        "|母本[和与、]?父本|杂交组合|来源|parents?|parentage|origin"
    )
    FOUNDERS = "(?:骨干|原始|核心|祖先|奠基)亲本|始祖|奠基者|founders?(?: parents?| lines?)?"
    ANCESTORS = "系谱图?|谱系|家谱|祖先|祖辈|血统|pedigrees?|ancest(?:ors?|ry)|lineage|family tree|genealogy"
    CHILDREN = "子代|子女|直接后代|children|child|offspring|direct descendants?"
    DESCENDANTS = "后代|后裔|衍生[系出]?|descendants?|progeny|derivatives?"
    FROM = "来自于?|来源于|源[自于]|出自|从|用|利用|from"
    BREEDER = "(?:选育|育种|育成|培育)(?:单位|者|人|机构)|哪[个家]单位|breeders?"
    WHO = "谁|who"
    GROWN = "(?:适[宜合应])?(?:种植|推广)(?:区域|地区|范围)?|适宜(?:区域|地区)?|grown|planted|suitable"
    TALL = "多高|how (?:tall|high)"
    BRED = (
        "(?:选育|育成|培育|杂交|配组|配制|育)(?:而[成来]|出来?|得到|成)?"
        "|而来|得到|[×x]|bred|derived?|descend(?:s|ed)?"
        "|developed|cross(?:ed)?|produced?|comes?|came|originate[sd]?"
    )
    KINSHIP = (
        "(?:亲缘|血缘)(?:关系|系数)?(?:有?多近|远近|近不近|近)?|共祖系数"
        "|亲本系数|kinship(?: coefficient)?|co-?ancestry"
        "|coefficient of (?:parentage|co-?ancestry)|relatedness|closely(?: related)?"
    )
    PARTNERS = (
        "适合|推荐|亲缘(?:关系)?最远"
        "|(?:crossing|cross|mating) partners?|least related|should i cross|to cross"
    )
    CARRIES = "携带有?|带有|含有?|包含|carr(?:y|ies|ying)|contain(?:s|ing)?|harbou?r(?:s|ing)?"
    APPROVED = (
        f"(?:通过)?审定(?:编?号|年份|时间|地区|信息)?|哪一?年|何时|什么时候|(?:{_WHICH})省份?"
        "|approv(?:ed|als?)(?: numbers?)?|released?|registered|when|(?:which|what) (?:year|provinces?)"
    )
    PROVINCE = rf"(?:{_PLACES}|inner mongolia)(?:省|市| province)?|nationally|全国"
    SUBSPECIES = "[籼粳][稻型]?|indica|japonica"
    BREEDING = (
        "杂交水?稻|杂交种|杂交品种|常规(?:水?稻|种)?|不育系|hybrids?|inbreds?|conventional|sterile lines?"
    )
    REACTION = "高抗|中抗|中感|高感|易?感|(?:highly|moderately) (?:resistant|susceptible)|susceptible"
    AT_MOST = (
        "不(?:超过|高于|大于|多于|长于|晚于)|至多|小于等于|<=|≤|at most"
        "|no (?:more|later) than|not (?:over|above)|up to|until"
    )
    AT_LEAST = (
        "不(?:低于|小于|少于|短于|早于)|至少|大于等于|达到?|>=|≥"
        "|at least|no less than|not (?:under|below)|since"
    )
    LESS = (
        "小于|低于|少于|短于|矮于|早于|不到|不足|<|under|below|before"
        "|(?:less|lower|shorter|fewer|smaller|earlier|lighter) than"
    )
    MORE = (
        "大于|高于|多于|长于|晚于|超过|>|over|above|after|exceed(?:s|ing)?"
        "|(?:more|higher|taller|longer|greater|larger|later|heavier) than"
    )
    OR_LESS = "[及或]?以下|[以之]内|[及或]以前|or (?:less|lower|fewer|below|earlier)"
    OR_MORE = "[及或]?以上|以来|至今|起|[及或]以后|or (?:more|higher|better|above|later)|onwards?"
    EARLIER = "[以之]?前"
    LATER = "[以之]?后"
    HIGHEST = "最[高大长多重]|highest|tallest|longest|largest|heaviest|greatest"
    COMPARED = (
        "更?[高低大小长短矮好]|比较?|对比|区别|差[异别]|compare|comparison|versus|vs|higher|lower|better"
    )
    LOWEST = "最[低小短少矮轻]|lowest|shortest|smallest|lightest"

    # Words that change nothing.
    FILLER = (
        "请问?|请教|老师|大家|各位|有人|一[个种批]|(?:参考)?基因组|麻烦|你好|您好|谢谢|帮我|帮忙|给我|告诉我"
        "|我想?要?|想|知道|了解|问|你|您|可以|能够?|会|一下|一些|查[询找看]?|看看?"
        "|找[出到]?|搜索?|检索|列[出举表]|给出|显示|提供|计算|分析|进行|做|所有|全部"
        "|一共|总共|共|都|均|同时|既|的|之|了|呢|啊|呀|吧|哈"
        "|是|为|有|具有|存在|在|位于|处于|于|上面?|中|里面?|内|下|其中|当中|之间"
        "|间|对于?|关于|针对|到|以|把|将|所|等|个|这[个些]?"
        "|那些?|该|它们?|其|已经?|已知|已报道|目前|现在|现有|过|主要|具体|方面|水稻"
        "|属于|对应|区间|区域|区段|范围|发表|研究|发现|鉴定"
        "|please|kindly|hi|hello|thanks|thank you|can|could|would|will"
        "|you|i|we|me|us|want|need|like|know|wonder"
        "|tell|show|list|give|get|find|search|look(?:ing)?(?: up)?|display|provide|calculate|compute|help|let"
        "|all|any|every|some|both|either|the|an?|is|are|was|were|be"
        "|been|being|do|does|did|has|have|having|had"
        "|of|in|on|at|to|for|with|within|inside|into|between|among|about"
        "|against|as|that|there|these|those|this"
        "|it|its|they|their|them|whose|if|known|reported|already|so far|currently|total|rice"
        "|oryza sativa"
        "|(?:reference )?genome|irgsp(?:-?1(?:[.]0)?)?|overlap(?:s|ping)?|one|interested|curious|done"
        "|belong(?:s|ing)?|lies?|lying|sits?|found|identified|published|regions?|intervals?|simultaneously"
        "|at the same time|each other|available|exists?"
        "|correspond(?:s|ing)?|mention(?:s|ing)?|discuss(?:es|ing)?"
        "|['’](?:s|m|d)|[-?!.:。\"'“”‘’「」《》…=]"
    )


_CUE = re.compile("|".join(f"(?P<{tag.name}>{tag.value})" for tag in Tag if tag.value[0] != "<"))
_SPACE_BY_HAN = re.compile(r" (?=[^\x00-\x7f])|(?<=[^\x00-\x7f]) ")


def tidy(words: str) -> str:
    return _SPACE_BY_HAN.sub("", words.lower())


def tag_of(words: str) -> Tag | None:
    match = _CUE.fullmatch(tidy(words))
    return Tag[match.lastgroup] if match and match.lastgroup else None


def whole_numbers(words: str) -> list[int]:
    """Each number in `words`, whether written 6, 六, six or sixth."""
    return [_value(one) for one in re.findall(rf"{NUMERAL}|\b(?:{ORDINALS}|{CARDINALS})\b", words.lower())]


def _value(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    if numeral.isascii():
        return f"{ORDINALS}|{CARDINALS}".split("|").index(numeral) % 12 + 1
    return int(as_digits(numeral.replace("两", "二")))
