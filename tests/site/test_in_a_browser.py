"""The built site, opened from its folder with no network, as in a lecture hall."""

import shutil

import pytest

from tests.site.browsing import PHONE, Reader


@pytest.fixture(scope="module")
def browser(site):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


def test_no_page_has_a_fault(browser, site):
    pages = [page.relative_to(site) for page in sorted(site.rglob("*.html")) if page.name != "404.html"]
    assert len(pages) > 20
    reader = Reader(browser, site, viewport=PHONE)
    assert {str(page): faults for page in pages if (faults := reader.faults(page))} == {}


def test_each_kind_of_fault_would_be_found(browser, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/bad.html").write_text(
        r"""<style>@font-face { font-family: F; src: url(lost.ttf) } p { font-family: F; width: 200vw }</style>
        <article><p>\alpha</p><img src="lost.svg"></article>
        <script src="../elsewhere.js"></script><script>console.error("oops")</script>"""
    )
    faults = Reader(browser, tmp_path / "site", viewport=PHONE).faults("bad.html")
    kinds = {
        "broken font",
        "broken image",
        "wider than the screen",
        "raw markup",
        "console",
        "outside request",
    }
    assert {fault.partition(":")[0] for fault in faults} == kinds


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_lecture_shows_its_scheme_s_figures_and_the_site_s_own_fonts(browser, site, scheme):
    reader = Reader(browser, site, color_scheme=scheme)
    assert reader.faults("03-soft-margin.html") == []
    shown = reader.tab.locator(".figure img:visible").evaluate_all("images => images.map(image => image.src)")
    assert {source.partition("#")[2] for source in shown} == {f"only-{scheme}"}
    fonts = reader.tab.evaluate("[...document.fonts].map(font => [font.family, font.status])")
    assert dict(fonts) == {"Course Math": "loaded", "Course Mono": "loaded"}


def test_search_works_from_the_folder(browser, site):
    reader = Reader(browser, site)
    reader.faults("manual/data.html")
    reader.tab.get_by_placeholder("Search").press_sequentially("DCPError")
    reader.tab.locator(".md-search-result a[href*='02-duality'][href$='#dcp-error']").click()
    reader.tab.wait_for_url("**/02-duality.html*")
    assert reader.noted == []
