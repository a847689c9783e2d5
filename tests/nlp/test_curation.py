from ricekg.nlp.curation import FEWEST_PAGES, Page, listed_traits
from ricekg.nlp.passages import Mention, Relation

HEIGHT, BIOMASS, MALE_STERILITY, POLLEN_ABORTION = "TO:0000207", "TO:0000457", "TO:0000437", "TO:0000053"
SITE_NAMES = [(HEIGHT, "株高"), (POLLEN_ABORTION, "花粉败育"), ("TO:0000396", "千粒重")]


def page(stated, curated=()):
    gene = Mention(0, 3, "GS3", "Gene", "Os03g0407400", 1.0)
    traits = [Mention(4, 6, "性状", "Phenotype", term, 1.0) for term in stated]
    links = [Relation(gene, "AFFECTS", trait, 0, 9, "decreases", "mutant", False) for trait in traits]
    return Page(links, set(curated), ["GS3"])


def listed(new_page, teachers):
    pages = {str(number): teacher for number, teacher in enumerate(teachers)} | {"new": new_page}
    filing = listed_traits(pages, SITE_NAMES)
    return [(link.object.id, link.effect) for stated in new_page.stated for link in filing["new", stated]]


def teachers(number):
    return [page([HEIGHT, BIOMASS, MALE_STERILITY], [HEIGHT, POLLEN_ABORTION])] * number


def test_curated_pages_teach_what_is_incidental_and_which_near_synonym_to_use():
    assert listed(page([HEIGHT, BIOMASS, MALE_STERILITY]), teachers(FEWEST_PAGES)) == [
        (HEIGHT, "decreases"),
        (POLLEN_ABORTION, None),
    ]


def test_too_few_curated_pages_leave_every_stated_trait_as_it_is():
    stated = [HEIGHT, BIOMASS, MALE_STERILITY]
    assert [term for term, _ in listed(page(stated), teachers(FEWEST_PAGES - 1))] == stated


def test_a_trait_stays_if_its_own_page_lists_it_or_if_no_curator_could():
    stated = [BIOMASS, "ricekg:cell-death"]
    assert [term for term, _ in listed(page(stated, [BIOMASS]), teachers(FEWEST_PAGES))] == stated


def test_a_page_uses_the_sites_term_of_the_same_name():
    assert listed(page(["TO:0000382"]), []) == [("TO:0000396", "decreases")]


def test_no_pages():
    assert listed_traits({}, []) == {}
