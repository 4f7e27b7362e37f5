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
PIXEL = """([index, side]) => {
  const plot = document.getElementById("plot"), box = plot.getBoundingClientRect();
  const { xaxis, yaxis } = plot._fullLayout;
  const [x, y] = JSON.parse(document.getElementById("data").textContent).points[index][side].at;
  return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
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
    return page.locator("#plot .scatterlayer .point")


def hover(page, index, side="joint"):
    x, y = page.evaluate(PIXEL, [index, side])
    page.mouse.move(x - 30, y - 30)
    page.mouse.move(x, y, steps=3)
    expect(page.locator("#tooltip")).to_be_visible()
    return x, y


def test_hover_shows_names_as_text(page, result):
    hover(page, 0)
    scores = result.scores().iloc[0]
    for text in (f"{ATTACK} on {ATTACK}", "trees.J48 -C 0.25 -M 2", f"MI′ {scores['mi']:.4f}"):
        expect(page.locator("#tooltip")).to_contain_text(text)
    expect(page.locator("#plot .legendtext").first).to_have_text(ATTACK)
    expect(page.locator("#verdicts")).to_contain_text(ATTACK)
    assert page.locator("img").count() == 1  # The critical-difference diagram.


def test_recolour_split_and_baselines(page, result):
    def fills():
        return marks(page).evaluate_all("all => all.map((mark) => mark.style.fill)")

    assert len(set(fills())) == 3
    page.select_option("#colour", "kappa")
    expect(page.locator("#plot .cbtitle")).to_have_text("Kappa")
    assert len(set(fills())) > 3
    hover(page, 0)
    expect(page.locator("#tooltip")).to_contain_text(f"Kappa {result.scores()['kappa'][0]:.4f}")
    page.check("#split")
    expect(marks(page)).to_have_count(18)
    hover(page, 4, "output")
    expect(page.locator("#tooltip")).to_contain_text("Output side: ΔH′ 1.0000")
    labels = page.locator("#plot .annotation").count()
    page.uncheck("#baseline")
    assert page.locator("#plot .annotation").count() < labels
    assert page.evaluate("plot.data.find((trace) => trace.name === 'baselines').x") == []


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
    whole = page.evaluate("plot._fullLayout.xaxis.range")
    x, y = page.evaluate(PIXEL, [0, "joint"])
    page.mouse.move(x - 60, y - 60)
    page.mouse.down()
    page.mouse.move(x + 60, y + 60, steps=4)
    page.mouse.up()
    page.check("#split")
    low, high = page.evaluate("plot._fullLayout.xaxis.range")
    assert high - low < 0.5
    page.click("#reset")
    assert page.evaluate("plot._fullLayout.xaxis.range") == whole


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
    expect(page.frame_locator("iframe").locator("#plot .scatterlayer .point")).to_have_count(6)
