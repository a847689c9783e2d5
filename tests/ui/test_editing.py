"""A shared site: read-only until the login, and then a graph is made without a terminal."""

from playwright.sync_api import expect

from ricekg import Workspace

PASSWORD = "a long enough password"
NAME = "<img src=/x.png> **bold** :red[leaf]"
HEAD = "format-version: 1.2\nontology: to\n"
FIRST = f"{HEAD}\n[Term]\nid: TO:0000001\nname: grain colour\n"
SECOND = f'{FIRST}\n[Term]\nid: TO:0000002\nname: {NAME}\ndef: "<script>alert(1)</script>" []\n'


def test_login_upload_and_build(tmp_path, serving, open_tab):
    workspace = Workspace(tmp_path / "shared")
    (tmp_path / "to.obo").write_text(FIRST)
    workspace.add("ontology", tmp_path / "to.obo")
    with serving(workspace, "--allow-editing", password=PASSWORD) as server:
        visitor = open_tab(server)
        page = visitor.page
        visitor.sees("There is no graph yet")
        visitor.go("/sources")
        visitor.click("tab", "Add data")
        visitor.sees("Log in, in the side bar")
        expect(page.get_by_role("button", name="Build now")).to_have_count(0)

        for guess, outcome in (("wrong", "Wrong password"), (PASSWORD, "Log out")):
            page.get_by_label("Password for editing").fill(guess)
            visitor.click("button", "Log in")
            visitor.sees(outcome, "[data-testid=stSidebar]")

        page.get_by_role("combobox", name="They are from").click()
        visitor.click("option", "Ontologies")
        visitor.upload("to.obo", SECOND.encode())
        page.get_by_role("button", name="Add", exact=True).click()
        visitor.sees("to.obo", "#table-added")
        visitor.click("button", "Build now")
        visitor.sees("It is up to date")

        visitor.go("/entity?id=TO:0000002")
        expect(page.locator("h1")).to_have_text(NAME)
        visitor.sees("<script>alert(1)</script>", ".lead")
        assert visitor.problems == []
