"""What a reader takes from a chart or a table on the site: tooltips, readouts and downloads."""

import base64
import io
from xml.etree import ElementTree

import pandas as pd
import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.browser


@pytest.fixture
def frontier(site, tab, settled):
    tab.goto((site / "notebooks/frontier.html").as_uri())
    settled()
    return tab


def table_1(page):
    html = page.locator(".sl-table", has_text="Table 1, measured").evaluate("t => t.outerHTML")
    rows = BeautifulSoup(html, "html.parser").select("tr")
    head, *body = ([cell.text for cell in row.select("th, td")] for row in rows)
    return {row[0]: dict(zip(head, row, strict=True)) for row in body}


def centre(chart, **row):
    """Where the topmost dot for this row is on the screen."""
    return chart.evaluate(
        """(chart, row) => {
          const dot = [...chart.querySelectorAll('.mark-symbol path')].findLast(one =>
            Object.entries(row).every(([key, value]) => one.__data__.datum[key] === value));
          dot.scrollIntoView({block: 'center', behavior: 'instant'});
          const box = dot.getBoundingClientRect();
          return new Promise(go => requestAnimationFrame(() =>
            go([box.x + box.width / 2, box.y + box.height / 2])));
        }""",
        row,
    )


def tooltip(page):
    tip = page.locator("#vg-tooltip-element.visible")
    tip.wait_for()
    keys, values = (tip.locator(part).all_inner_texts() for part in (".key", ".value"))
    return {key.rstrip(":"): value for key, value in zip(keys, values, strict=True)}


def downloaded(link):
    return pd.read_csv(io.BytesIO(base64.b64decode(link.partition(",")[2])))


def test_tooltips_by_mouse_and_by_tap_and_the_csv_agree_with_the_table(frontier):
    figure, table = frontier.locator(".sl-figure").first, table_1(frontier)
    # The tap comes first, as a mouse left lying elsewhere would close its tooltip.
    points = {"Hybrid": frontier.touchscreen.tap, "Uncapped": frontier.mouse.move}
    for policy, point in points.items():
        point(*centre(figure, policy=policy, kind="target"))
        tip = tooltip(frontier)
        for name in ("Policy", "Synchrony", "Stability"):
            assert tip[name] == table[policy][name]

    rows = downloaded(figure.locator("a[download]").get_attribute("href"))
    assert set(rows.kind) == {"target", "the paper's", "real replies"}
    targets = rows[rows.kind == "target"].set_index("policy")
    assert set(targets.index) == set(table)
    for policy, row in targets.iterrows():
        ends = f"{row.stability:.3f} [{row.stability_low:.3f}, {row.stability_high:.3f}]"
        assert table[policy]["Stability"].replace("\xa0", " ") == ends


def test_a_slider_starts_at_the_tables_scores_and_leaves_no_stale_tooltip(frontier):
    chart, table = frontier.locator(".sl-chart:has(input)").first, table_1(frontier)
    for place, (policy, value) in enumerate({"Cap": 0.25, "EMA": 0.5}.items()):
        readout, slider = chart.locator("output").nth(place), chart.locator("input").nth(place)
        scores = [table[policy][name].split()[0] for name in ("Synchrony", "Stability")]
        assert readout.inner_text() == "{}: synchrony {}, stability {}".format(value, *scores)

    frontier.mouse.move(*centre(chart, policy="EMA", alpha=0.5))
    assert tooltip(frontier)["Setting"] == "α = 0.5"
    before = centre(chart, policy="EMA")
    slider.press("End")
    chart.locator("output", has_text="1: synchrony 1.000").wait_for()
    assert frontier.locator("#vg-tooltip-element.visible").count() == 0
    assert centre(chart, policy="EMA")[0] < before[0]


def test_a_chart_is_saved_as_svg(frontier):
    with frontier.expect_download() as download:
        frontier.get_by_role("button", name="Save as SVG").first.click()
    assert download.value.suggested_filename.endswith(".svg")
    picture = ElementTree.parse(download.value.path())
    words = set(picture.getroot().itertext())
    assert {"Uncapped", "Stability (cosine)"} <= words


def test_every_csv_has_a_name_of_its_own_and_says_what_its_panels_are(site):
    for path in (site / "notebooks").glob("*.html"):
        links = BeautifulSoup(path.read_text("utf-8"), "html.parser").select("a.sl-data")
        assert len({a["download"] for a in links}) == len({a["href"] for a in links}), path.name
        for link in links:
            rows = downloaded(link["href"])
            assert not rows.columns.str.startswith("__").any()
            panels = len(link.find_parent("figure").select(".sl-chart"))
            if panels > 1:
                named = {panel for panel in rows.panel if isinstance(panel, str)}
                assert len(named) == panels, link["download"]


def test_on_a_phone_a_wide_table_keeps_its_first_column_and_contents_closes(frontier):
    frontier.set_viewport_size({"width": 390, "height": 800})
    table = frontier.locator(".sl-table", has_text="Table 1, measured")
    table.locator(".sl-more").wait_for()
    first, last = table.locator("td").first, table.locator("td").last
    before = [cell.bounding_box()["x"] for cell in (first, last)]
    table.locator(".sl-scroll").evaluate("box => box.scrollLeft = box.scrollWidth")
    assert first.bounding_box()["x"] == pytest.approx(before[0], abs=1)
    assert last.bounding_box()["x"] < before[1]

    frontier.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    frontier.locator(".secondary-toggle:visible").tap()
    frontier.locator("dialog[open] a[href='#exercises']").tap()
    frontier.locator("dialog[open]").wait_for(state="detached")
