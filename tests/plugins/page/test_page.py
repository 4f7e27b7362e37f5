"""The page, in headless Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

import samples
import weka_bridge as wb

ATTACK = "</script><img src=x onerror=alert(1)>"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
CENTRE = """(mark) => {
  const { x, y } = new DOMPoint(0, 0).matrixTransform(mark.getScreenCTM());
  return [x, y];
}"""
OUTLINE = """(outline) => {
  const { x, y, width, height } = outline.getBBox(), toScreen = outline.getScreenCTM();
  const low = new DOMPoint(x, y + height).matrixTransform(toScreen);
  return [low.x, low.y, width * toScreen.a, height * toScreen.d];
}"""


@pytest.fixture(scope="module")
def result(private_folders):
    frame = samples.frame(labels=(ATTACK, "b", "b", "b", "c"))
    return wb.compare(
        {ATTACK: frame, "credit-g": "credit-g"},
        {ATTACK: "J48", "=ZeroR": "ZeroR", "NB": "NaiveBayes"},
    )


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)


@pytest.fixture
def page(browser, result, tmp_path):
    result.save(tmp_path)
    page, trouble = browser.new_page(viewport={"width": 1200, "height": 1000}), []
    page.on(
        "request",
        lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or trouble.append(sent.url),
    )
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: trouble.append(dialog.message))
    page.goto((tmp_path / "report.html").as_uri())
    page.locator("#plot").scroll_into_view_if_needed()
    yield page
    page.close()
    assert trouble == []


def marks(page):
    return page.locator("#plot .mark")


def mark(page, index, side="joint"):
    return page.locator(f"#plot .mark.{side}[data-point='{index}']")


def fills(page):
    return marks(page).evaluate_all("all => all.map((mark) => mark.getAttribute('fill'))")


def outline(page):
    """The triangle's lower left corner, its width and its height, in pixels."""
    return page.locator("#plot .outline").evaluate(OUTLINE)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def zoom_to(page, index):
    x, y = mark(page, index).evaluate(CENTRE)
    drag(page, (x - 60, y - 60), (x + 60, y + 60))


def hover(page, index, side="joint"):
    x, y = mark(page, index, side).evaluate(CENTRE)
    page.mouse.move(x - 30, y - 30)
    page.mouse.move(x, y, steps=3)
    expect(page.locator("#tooltip")).to_be_visible()
    return x, y


def test_hover_shows_names_as_text(page, result):
    hover(page, 0)
    scores = result.scores().iloc[0]
    for text in (f"{ATTACK} on {ATTACK}", "trees.J48 -C 0.25 -M 2", f"MI′ {scores['mi']:.4f}"):
        expect(page.locator("#tooltip")).to_contain_text(text)
    expect(page.locator("#plot .entry title").first).to_have_text(ATTACK)
    expect(page.locator("#plot .entry text").first).to_contain_text("</script><img")
    expect(page.locator("#verdicts")).to_contain_text(ATTACK)
    assert page.locator("img").count() == 1  # The critical-difference diagram.


def test_recolour_split_and_baselines(page, result):
    assert len(set(fills(page))) == 3
    page.select_option("#colour", "kappa")
    expect(page.locator("#plot .colour-bar .title")).to_have_text("Kappa")
    assert len(set(fills(page))) > 3
    hover(page, 0)
    expect(page.locator("#tooltip")).to_contain_text(f"Kappa {result.scores()['kappa'][0]:.4f}")
    page.check("#split")
    expect(marks(page)).to_have_count(18)
    hover(page, 4, "output")
    expect(page.locator("#tooltip")).to_contain_text("Output side: ΔH′ 1.0000")
    labels, baselines = page.locator("#plot .baseline-labels text"), page.locator(".baselines")
    assert labels.count() > 0
    assert baselines.get_attribute("d").count("M") == 2
    page.uncheck("#baseline")
    assert labels.count() == 0
    assert baselines.get_attribute("d") == ""


def test_delete_undo_and_downloads(page, result, tmp_path):
    page.mouse.click(*hover(page, 0), button="right")
    page.get_by_role("menuitem", name="Delete point").click()
    expect(marks(page)).to_have_count(5)
    for suffix in ("arff", "csv", "json"):
        with page.expect_download() as download:
            page.click(f"[data-download={suffix}]")
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        back = [(p.dataset, p.scheme, p.score("nit")) for p in wb.triangle(file).points]
        assert back == [(p.dataset, p.scheme, p.score("nit")) for p in result.graph().points[1:]]
    page.click("#undo")
    expect(marks(page)).to_have_count(6)
    expect(page.locator("#undo")).to_be_disabled()


def test_zoom_and_reset(page):
    def sizes():
        return [each.bounding_box()["width"] for each in (mark(page, 0), title)]

    title = page.locator("#plot .legend .title")
    whole, before = outline(page), sizes()
    zoom_to(page, 0)
    page.check("#split")
    assert outline(page)[2] > 4 * whole[2]
    assert sizes() == pytest.approx(before, abs=0.1)
    page.click("#reset")
    assert outline(page) == whole
    zoom_to(page, 0)
    assert outline(page) != whole
    page.dblclick("#plot")
    assert outline(page) == whole


def test_image_export_and_print(page):
    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    for name, start in (("Save as PNG", b"\x89PNG"), ("Save as SVG", b"<svg")):
        page.click("#plot", modifiers=["Control", "Shift", "Alt"])
        with page.expect_download() as download:
            page.get_by_role("menuitem", name=name).click()
        assert download.value.path().read_bytes().startswith(start)
    page.click("#export")
    page.get_by_role("menuitem", name="Print").click()
    assert page.evaluate("window.printed")


def test_scores_sort_and_reports_open(page):
    table = page.locator("#set-2 table.sortable").first
    table.get_by_text("Accuracy").click()
    expect(table.locator("tbody td:first-child")).to_have_text(["NB", ATTACK, "=ZeroR"])
    page.locator("#set-2").get_by_text("Weka's report for NB").click()
    expect(page.locator("#set-2 details[open]")).to_contain_text("Entropy Modulated Accuracy")


def test_notebook_frame(page, result):
    page.goto("about:blank")
    page.set_content(result.graph()._repr_html_())
    expect(page.frame_locator("iframe").locator("#plot .mark")).to_have_count(6)
