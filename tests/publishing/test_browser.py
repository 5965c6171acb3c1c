"""The whole book, as a reader meets it: in Chromium, from files, with no server."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

import stylelib
from stylelib.cli import COMMANDS

pytestmark = pytest.mark.browser
ROOT = Path(__file__).parents[2]
PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text())


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_drawn_and_typeset_and_fits_a_phone(site, tab, settled, name):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto((site / f"{name}.html").as_uri())
    settled()
    charts = tab.locator(".sl-chart").all()
    assert charts or not (ROOT / f"{name}.ipynb").exists()
    for chart in charts:
        assert chart.locator("svg .role-mark > *").count() > 0
    assert tab.locator("[data-mjx-error]").count() == 0
    prose = " ".join(tab.locator("article p:not(:has(.math, code))").all_inner_texts())
    assert not re.search(r"\\[a-z]{3,}|\*\*|\]\(|\bnan\b", prose)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390


def test_every_link_within_the_site_leads_somewhere(site):
    pages = {
        path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in (site / f"{name}.html" for name in PAGES)
    }
    dead = []
    for path, soup in pages.items():
        for link in (urlsplit(a["href"]) for a in soup.select("article a[href]")):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                anchored = not link.fragment or pages[target].find(id=unquote(link.fragment))
                if not (target.exists() and anchored):
                    dead.append((path.name, link.geturl()))
    assert dead == []


def test_each_slider_moves_its_point_on_the_frontier(site, tab, settled):
    tab.goto((site / "notebooks/frontier.html").as_uri())
    settled()
    chart = tab.locator(".sl-chart:has(input[type=range])").first
    places = (
        "c => [...c.querySelectorAll('.mark-symbol path')].map(p => p.getAttribute('transform'))"
    )
    sliders = chart.locator("input[type=range]").all()
    assert len(sliders) == 2
    for slider in sliders:
        before = chart.evaluate(places)
        slider.press("End")
        tab.wait_for_function(
            f"([chart, before]) => ({places})(chart).join() != before.join()",
            arg=[chart.element_handle(), before],
        )
        assert len(chart.evaluate(places)) == len(before)


def test_by_night_charts_and_tables_are_light_on_the_dark_page(site, tab, settled):
    tab.emulate_media(color_scheme="dark")
    tab.goto((site / "notebooks/frontier.html").as_uri())
    settled()
    styles = "(all, key) => [...new Set(all.map(one => getComputedStyle(one)[key]))]"
    assert tab.locator(".text_html").evaluate_all(styles, "backgroundColor") == ["rgba(0, 0, 0, 0)"]
    labels = tab.locator(".role-axis-label text")
    assert labels.evaluate_all(styles, "fill") == ["rgb(217, 222, 229)"]


def test_the_front_door_leads_to_one_search_that_finds_a_chapter(site, tab):
    tab.goto((site / "index.html").as_uri())
    tab.wait_for_url("**/book/index.html")
    search = tab.locator(".search-button__button:visible")
    assert search.count() == 1
    search.click()
    tab.locator("input[type=search]:visible").fill("Pareto")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/search.html?q=Pareto")
    tab.locator("ul.search a[href*='notebooks/frontier.html']").first.wait_for()


def test_the_menu_opens_on_a_phone(site, tab):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto((site / "book/index.html").as_uri())
    tab.locator(".primary-toggle:visible").click()
    tab.locator(".bd-sidenav a[href$='/frontier.html']").click()
    tab.wait_for_url("**/notebooks/frontier.html")


def test_the_reference_has_every_public_name_and_command(site):
    api = (site / "book/reference/api.html").read_text(encoding="utf-8")
    for name in stylelib.__all__:
        assert re.search(rf'id="(module-)?stylelib\.{name}"', api), name
    for entry in ("Replay.compare", "StyleSpace.load", "metrics.synchrony", "charts.frontier"):
        assert f'id="stylelib.{entry}"' in api
    assert "cos(b, u)" in api
    assert "named_metrics" not in api
    assert ">Type<" not in api, "a colon in a property's first line is read as its type"
    commands = (site / "book/reference/commands.html").read_text(encoding="utf-8")
    for name in COMMANDS:
        assert f'id="stylelib-{name}"' in commands
    assert "--strict" in commands
