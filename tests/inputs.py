"""Small files in the publishers' formats. The genes are real; the rows are written for the tests."""

import gzip

from websites import gene_page, term_link


def table(*rows):
    return "".join("\t".join(row.split("¦")) + "\n" for row in rows)


ANNOTATION = table(
    "Transcript_ID¦Locus_ID¦Description¦RAP-DB Gene Symbol Synonym(s)¦"
    "GO¦InterPro¦Literature PMID¦Oryzabase Trait Gene ID",
    "Os01t0883800-01¦Os01g0883800¦An oxidase.¦SD1¦Molecular Function: iron ion binding (GO:0005506)¦"
    "Oxo, iron (IPR005123)¦11961544¦470",
    "Os03t0407400-01¦Os03g0407400¦&gamma; subunit that limits grain length.¦GS3¦¦¦¦",
    "Os12t0528400-01¦Os12g0528400¦Makes glutathione.¦¦¦¦¦",
    "Os05t0333200-01¦Os05g0333200¦G protein.¦D1¦¦¦¦900",
)
MAP = table(
    "Os01g0883800¦LOC_Os01g66100.1,LOC_Os01g66100.2",
    "Os03g0407400¦None",
    "Os05g0333200¦LOC_Os05g26890.1",
    "Os02g0100100¦LOC_Os02g01010.1,LOC_Os02g01020.1",
    "Os02g0100200¦LOC_Os02g01020.1",
    "None¦LOC_Os11g37620.1",
)
GFF = "##gff-version 3\n" + table(
    "chr01¦irgsp1_locus¦gene¦38382385¦38385469¦.¦+¦.¦ID=Os01g0883800;Name=x;Note=y"
)
GENES = table(
    "Trait Gene Id¦CGSNL Gene Symbol¦Gene symbol synonym(s)¦"
    "Chromosome No.¦Explanation¦RAP ID¦MSU ID¦Trait Ontology",
    "470¦SD1¦sd-1, OsGA20ox2, sd1 (d47, sd1-d)¦1¦"
    '"A \\"green revolution\\" gene,\nsemidwarf."¦Os01g0883800¦LOC_Os01g66100.1¦'
    "TO:0000207 - plant height, TO:0000999 - old id, for height",
    "2135¦LK3¦GS3¦3¦¦Os03g0407400¦¦TO:0000734 - grain length",
    "22998¦GS3¦OsGS3¦12¦¦Os12g0528400¦¦",
    "488¦D1¦Dhl1*¦2¦A lethal.¦¦¦TO:0000888 - withdrawn trait",
    "673¦D1¦RGA1¦4¦¦¦LOC_Os05g26890.1¦TO:0000777 - replaced trait",
    "900¦_¦TGW5¦¦¦¦¦",
    "901¦XA23¦¦11¦¦¦LOC_Os11g37620¦TO:0009999 - brand new trait",
    "902¦ODD¦¦1¦¦Os01g0883800¦LOC_Os05g26890¦",
)
REFERENCES = table(
    "Reference_id¦PubMedId¦Author¦Title¦Journal¦Year¦CGSNL Gene Symbol¦Gene Name Synonym",
    "1¦11961544¦Sasaki A¦A mutant α-gene for <i>shorter</i> stems in rice.¦Nature¦2002¦SD1¦sd-1",
    "2¦0¦Ueda B¦On a G protein of dwarf rice plants¦Rice¦1999¦D1,_¦RGA1,TGW5",
    "3¦¦Abe C¦Personal communication.¦¦1980¦D1¦",
    "4¦¦Ito D¦Personal communication.¦¦1980¦¦",
)
KEYWORDS = table(
    "Symbol¦RAPdb¦MSU¦Keyword¦Title¦Evidence",
    "sd1|GA20ox2¦Os01g0883800¦LOC_Os01g66100¦plant height¦A Mutant alpha-Gene for Shorter Stems in Rice¦",
    "sd1|GA20ox2¦Os01g0883800¦LOC_Os01g66100¦plant height¦A Mutant alpha-Gene for Shorter Stems in Rice¦",
    "GS3¦Os03g0407400¦None¦plant height¦Another paper that only this table knows¦ GS3 affects plant height",
)
PAPERS = table(
    "Title¦Year¦Journal¦Affiliation¦Abstract¦Gene",
    "Another paper that only this table knows¦2010¦Rice¦Wuhan. li@example.org¦GS3 affects plant height.¦GS3",
)
OBO = """format-version: 1.2
data-version: releases/2026-01-14
ontology: to

[Term]
id: PATO:0000119

[Term]
id: TO:0000207
name: plant height
def: "How tall a plant stands." []
alt_id: TO:0000999
synonym: "草丈 (Japanese, exact)" EXACT []
synonym: "stature of shoot (exact)" EXACT []
is_a: PATO:0000119
is_a: TO:0000387

[Term]
id: TO:0000387
name: plant trait

[Term]
id: TO:0000734
name: grain length
is_a: TO:0000387

[Term]
id: TO:0000777
name: OBSOLETE replaced trait
is_obsolete: true
replaced_by: TO:0000734

[Term]
id: TO:0000888
name: OBSOLETE withdrawn trait
is_obsolete: true
"""
ENCYCLOPEDIA = (
    "title,url,image,openTypeList,detail,baseInfoKeyList,baseInfoValueList\n"
    '株高,http://baike.example/1,,农业##性状,"地面到穗顶\n的高度。",单位：##别名：,厘米##株长\n'
    "某小麦,http://baike.example/2,,小麦,一个品种。,,\n"
)
PAGE = gene_page(
    "D1; RGA1",
    "LOC_Os05g26890",
    "<p>该基因调控粒长，但不影响抽穗期。</p>",
    term_link("株高", "TO:0000207"),
    names="G蛋白α亚基",
    papers="<tr><td><a href='reference/list/1.htm'>Ueda B</a><br>"
    "On a G Protein of Dwarf Rice Plants.<br>Rice, 2000</td></tr>",
)

FILES = {
    "rapdb/annotation_2024-07-12.tsv.gz": gzip.compress(ANNOTATION.encode()),
    "rapdb/map.txt": MAP.encode(),
    "rapdb/locus.gff": GFF.encode(),
    "oryzabase/genes.txt": GENES.encode("utf-8-sig"),
    "oryzabase/references.txt": REFERENCES.encode("cp932"),
    "funricegenes/geneKeyword.table.txt": KEYWORDS.encode(),
    "funricegenes/reference.table.txt": PAPERS.encode(),
    "funricegenes/geneInfo.table.txt": table(
        "Symbol¦RAPdb¦MSU", "GS3¦Os03g0407400¦None", "Pi50¦None¦None"
    ).encode(),
    "funricegenes/famInfo.table.txt": table(
        "Symbol¦RAPdb¦MSU¦Name", "TPS1¦None¦LOC_Os02g01020¦TPS_family"
    ).encode(),
    "ontology/to.obo": OBO.encode(),
    "encyclopedia/dump.csv": ENCYCLOPEDIA.encode("gbk"),
    "ricedata/12.htm": PAGE.encode("gbk"),
}
KINDS = tuple(dict.fromkeys(name.partition("/")[0] for name in FILES))


def write_inputs(folder):
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def fill(workspace, folder, kinds=KINDS):
    for kind in kinds:
        workspace.add(kind, folder / kind)
    return workspace
