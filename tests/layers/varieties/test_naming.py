import pytest

from ricekg.layers.varieties.naming import breeding_of, split_aliases, type_in, variety_key
from ricekg.layers.varieties.provinces import numbers_in, region_of, year_of


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("Ⅱ优838", "II 优838", True),
        ("长白九号", "长白9", True),
        ("汕优十号", "汕优10号", True),
        ("南京二十一号", "南京21", True),
        ("中九A", "中9Ａ", True),
        ("珍汕97A", "珍汕97B", False),
        ("两优培九", "两优培9", False),
        ("测64-7", "测647", False),
    ],
)
def test_spellings(one, other, is_same):
    assert (variety_key(one) == variety_key(other)) == is_same


def test_aliases():
    assert split_aliases("中9优838选（国丰1号；中优838）") == ("中9优838选", ["国丰1号", "中优838"])
    assert split_aliases("甲（稻）3（原名：乙7）") == ("甲（稻）3", ["乙7"])


@pytest.mark.parametrize(
    ("name", "description", "parentage", "female", "breeding"),
    [
        ("甲1", "该品种属籼型两系杂交水稻。", "", None, "hybrid"),
        ("甲1", "属籼型两系不育系，株型紧凑", "", None, "sterile"),
        ("甲优1", "粳型常规水稻。", "乙A×丙", "乙A", "inbred"),
        ("甲优1", "", "乙A×丙", "乙A", "hybrid"),
        ("甲1", "", "用不育系乙A与丙配组", "乙A", "hybrid"),
        ("甲A", "", "乙A/丙B连续回交育成的三系不育系", "乙A", "sterile"),
        ("五优稻1号", "比对照杂交稻早熟", "乙/丙", "乙", None),
        ("测试A", "", "亲本A×亲本B", "亲本A", None),
    ],
)
def test_breeding(name, description, parentage, female, breeding):
    assert breeding_of(name, type_in(description) or "", parentage, female) == breeding


@pytest.mark.parametrize(
    ("number", "region", "year"),
    [
        ("国审稻2005026", "国家", 2005),
        ("国审稻990016", "国家", 1999),
        ("川审稻95001", "四川", 1995),
        ("GS01004-1989", "国家", 1989),
        ("桂审稻200044号", "广西", 2000),
        ("闽审稻2007F04", "福建", 2007),
        ("滇特（曲靖）审稻2009001号", "云南", 2009),
        ("湘品审第201号", "湖南", None),
        ("苏审稻20□410", "江苏", None),
        ("新品系12", None, None),
    ],
)
def test_approval_numbers(number, region, year):
    assert (region_of(number), year_of(number)) == (region, year)


@pytest.mark.parametrize("joint", ["、", "，", "; ", "/", " ", "\n", "和", ""])
def test_several_numbers_in_a_cell(joint):
    numbers = ["川审稻95001", "滇特（曲靖）审稻2009001号", "GS01004-1989", "渝审稻2001003"]
    assert numbers_in(joint.join(numbers)) == numbers


def test_what_is_and_is_not_a_further_number():
    assert numbers_in("国审稻2005001、2006002") == ["国审稻2005001", "国审稻2006002"]
    assert numbers_in("川审稻95001（渝审稻2001003）") == ["川审稻95001", "渝审稻2001003"]
    for one in ("湘审稻2005001，2005年", "滇特（曲靖）审稻2009001号", "国审稻 2005001", ""):
        assert numbers_in(one) == [one]
