"""The page in a real browser, and text that tries to be more than text."""

import base64
import csv
import io
import json
import shutil
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import numpy as np
import pytest
from browser import PROGRAM, chromium
from frames import moved
from housewright import api
from housewright.agents.agent import AgentError
from housewright.builder.framing import frame_house
from housewright.builder.house import Block, House
from housewright.builder.timbers import as_script
from housewright.drawing import views
from housewright.evaluation.report.formats import write_csv
from PIL import Image
from stored_runs import change_step, edit, store_run

HUT = as_script("Hut", frame_house(House((Block((-2.1, 2.1), (-3, 3), ridge="y"),))), replace=True)
LIFTED = HUT + "for each in house.objects:\n    each.location.z += 2 * ('Rafter' in each.name)\n"
MARKUP = """</pre></script><img src=x onerror="document.title='run'">'"{{ 7*7 }}"""


@pytest.fixture(scope="module")
def browser():
    if not PROGRAM:
        pytest.skip("no Chromium: install it, or set CHROMIUM_PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a page, which must ask for nothing else and raise no error."""
    pages, troubles = [], []

    def visit(path, **options):
        pages.append(page := browser.new_page(**options))
        page.on(
            "request",
            lambda r: r.url.startswith(("data:", path.as_uri())) or troubles.append(r.url),
        )
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(path.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert not troubles


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A pass after a failure, a failure, a crashed script and an outage."""
    folder = tmp_path_factory.mktemp("runs")
    replies = {"1": [LIFTED, HUT], "2": [LIFTED], "3": ["import bpy\n1 / 0"], "4": [None]}
    for name, own in replies.items():

        def agent(prompt, images, feedback, own=own):
            return own[len(feedback)] or 1 / 0

        agent.__qualname__ = "mine"
        with suppress(AgentError):
            options = {"max_retries": len(own), "rules": "dreamhouse"}  # a hut is no ranch
            api.run(agent, f"starter-ranch-{name}", output_dir=folder / name, **options)
        edit(folder / name / "summary.json", max_retries=2)
    edit(folder / "4/summary.json", finished=False)  # as when an endpoint stays down
    api.report(folder / "4")
    return folder


def red_pixels(image):
    webp = base64.b64decode(image.get_attribute("src").partition(",")[2])
    red, green, _ = np.array(Image.open(io.BytesIO(webp)).convert("RGB"), int).T
    return ((red > 180) & (green < 70)).sum()


def test_a_mailed_page_shows_all_four_endings_and_its_denominator(runs, visit, tmp_path):
    page = visit(shutil.copy(api.report(runs), tmp_path / "mail.html"))
    assert (
        "33.3%" in (cell := page.inner_text(".leaderboard [data-label^=Structural]"))
        and "1 of 3 episodes" in cell
    )
    assert page.locator(".counts td.figure").all_inner_texts() == [*"1111", "3\xa0of\xa04"]
    assert "1 of 4 episodes (outage: 1)" in page.inner_text(".notes")
    bar = page.locator(".by-test tr", has_text="load_path").locator(".bar")
    assert bar.locator("i").bounding_box()["width"] == pytest.approx(
        bar.bounding_box()["width"] / 2, abs=1
    )

    episode = page.locator("[data-outcome=passed]")
    episode.locator("summary").first.click()
    reference, failed, _, passed = episode.locator("img").all()[:4]
    assert red_pixels(failed) > 1000 and red_pixels(passed) == red_pixels(reference) == 0
    failed.scroll_into_view_if_needed()
    assert failed.evaluate("async image => (await image.decode(), image.naturalWidth)") > 300
    first = episode.locator(".attempt").first
    assert "Rafter" in first.locator(".findings").inner_text()
    for title in ("Code", "Feedback"):
        first.get_by_text(title, exact=True).click()
    code, feedback = first.locator("pre").all_inner_texts()
    assert "each.location.z += 2" in code and "load_path failed" in feedback


def test_a_mixed_folder_shows_every_track(runs, visit, tmp_path):
    shutil.copytree(runs / "1", tmp_path / "a frame")
    api.layout_run("baseline", "simple", generate=True, output_dir=tmp_path / "plans")
    api.home_run("baseline", data="starter", max_samples=2, output_dir=tmp_path / "requests")
    page = visit(api.report(tmp_path))
    assert page.inner_text("h1") == "6 episodes of 3 tracks"
    assert "passed after 2 attempts" in page.inner_text("#frame .result")
    assert page.locator("#layout svg").count() == 3
    page.fill("#home [type=search]", "starter-test-2")
    assert page.locator("output").all_inner_texts() == ["1 of 1 shown", "3 of 3 shown"]
    assert_links_lead_to_files(page, 10)
    data = json.loads((tmp_path / "report.json").read_text())
    assert [each["track"] for each in (data, *data["other_tracks"])] == ["frame", "home", "layout"]


def test_nothing_sticks_out_of_a_narrow_window(runs, visit):
    page = visit(api.report(runs), viewport={"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    widths = "[document.documentElement, ...document.querySelectorAll('.wide')].map(e => e.scrollWidth - e.clientWidth)"
    assert set(page.evaluate(widths)) == {0}


def test_each_run_has_its_own_page_whose_links_lead_to_its_files(runs, visit):
    assert "outage" in visit(runs / "4" / "report.html").inner_text(".result")
    page = visit(runs / "1" / "report.html")
    assert "passed after 2 attempts" in page.inner_text(".result")
    assert page.locator("img").count() == 3 + 1 + 4 * 2  # one of them under load
    assert_links_lead_to_files(page, 10)


def assert_links_lead_to_files(page, least):
    links = page.evaluate("[...document.links].map(each => each.href)")
    assert len(links) >= least
    assert all(Path(url2pathname(urlparse(link).path)).exists() for link in links)


def test_a_long_list_is_capped_paged_and_filtered(tmp_path, visit):
    for n in range(60):
        store_run(
            tmp_path / f"run #{n}?", "failed" if n else "bad_reply", task=f"t{n}", agent="ab"[n % 2]
        )
    report = api.report(tmp_path, embed_mb=0.005)
    page = visit(report)
    in_full = page.locator("[data-detail]").count()
    assert 3 <= in_full < 20 and f"shows {in_full} of 60 episodes" in page.inner_text(".cap")
    assert page.locator("[data-detail][data-outcome=bad_reply]").count() == 1
    assert_links_lead_to_files(page, 150)
    shown = page.locator(".list > details:visible")
    assert shown.count() == 50
    page.click(".more")
    assert shown.count() == 60
    page.select_option("[name=agent]", "b")
    page.fill("[name=text]", " T5")
    assert shown.count() == 6 and page.inner_text("output") == "6 of 6 shown"
    assert visit(report, java_script_enabled=False).locator(".list > details:visible").count() == 60


def test_a_models_text_stays_text(tmp_path, visit):
    for n in range(2):
        run = store_run(
            tmp_path / str(n),
            "failed",
            "blender_error",
            agent=MARKUP,
            task=MARKUP,
            style=MARKUP,
            rules=MARKUP,
        )
        (run / "attempts/attempt_1/code.py").write_text(MARKUP)
        finding = {"test": MARKUP, "message": MARKUP, "fix": MARKUP}
        edit(
            run / "attempts/attempt_1/result.json",
            tests={MARKUP: False},
            findings=[finding],
            warnings=[MARKUP],
        )
        change_step(run, 1, error=MARKUP + "\ud83d\0", feedback=MARKUP)
    page = visit(api.report(tmp_path, embed_mb=1e-6))
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    assert (
        page.locator("pre").first.text_content()
        == page.inner_text(".leaderboard tbody th")
        == MARKUP
    )
    page.select_option("[name=agent]", MARKUP)
    assert page.inner_text("output") == "2 of 2 shown"


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " \r\n=1", "a;=1", 'a;"=1', "＝1"]
)
def test_no_text_becomes_a_formula(text, tmp_path):
    write_csv(tmp_path / "a.csv", lambda: [{"text": text, "number": -0.5}])
    sheet = (tmp_path / "a.csv").read_bytes().decode()
    for delimiter in ",;\t":
        cells = [
            cell for row in csv.reader(io.StringIO(sheet), delimiter=delimiter) for cell in row
        ]
        assert [cell for cell in cells if cell.strip()[:1] in tuple("=+-@＝")] in ([], ["-0.5"])
    assert sheet.endswith(",-0.5\r\n")


@pytest.mark.parametrize("embed_mb", [0, 1])
@pytest.mark.parametrize(
    "path", ["../private.txt", "..\\private.txt", "{}/private.txt", "link", "a\0"]
)
def test_no_path_in_a_summary_leaves_its_folder(tmp_path, path, embed_mb):
    (tmp_path / "private.txt").write_text("a private matter")
    run = store_run(tmp_path / "run", "failed")
    (run / "link").symlink_to(tmp_path / "private.txt")
    paths = dict.fromkeys(("code_path", "result_path", "submission_path"), path.format(tmp_path))
    edit(run / "summary.json", history=[{"attempt": 1, "status": "failed", **paths}])
    assert "private" not in api.report(run, embed_mb=embed_mb).read_text("utf-8")


def test_a_second_report_draws_only_what_has_changed(tmp_path, house, monkeypatch):
    for n in range(5):
        store_run(tmp_path / str(n), "failed", frame=house("hut"))
    api.report(tmp_path)
    drawn, draw = [], views.pictures
    monkeypatch.setattr(views, "pictures", lambda *what: drawn.append(what) or draw(*what))
    store_run(tmp_path / "new", "failed", frame=moved(house("hut"), "Rafter.*", (0, 0, 1)))
    api.report(tmp_path)
    assert len(drawn) == 1


def test_a_failing_report_does_not_cost_the_run(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("housewright.evaluation.report.writing.group_figures", None)
    run = api.run(lambda *_: "No.", output_dir=tmp_path, max_retries=1)
    assert run.summary.status == "bad_reply" and "No report was written" in caplog.text


def test_a_run_that_is_interrupted_has_a_report_too(tmp_path):
    def agent(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.run(agent, output_dir=tmp_path)
    assert "unfinished: 1" in (tmp_path / "report.html").read_text("utf-8")
