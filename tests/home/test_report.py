import csv
import shutil

import pytest
from browser import PROGRAM, chromium
from commands import main
from homes import report_of, write_data
from housewright import api
from housewright.evaluation.report import listing


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    top = tmp_path_factory.mktemp("played")
    for agent in ("error_input", "baseline"):
        api.home_run(agent, data=write_data(top / "data"), output_dir=top / "run")
    shutil.rmtree(top / "data")  # a report needs only its folder
    return top / "run"


@pytest.fixture
def run(played, tmp_path):
    return shutil.copytree(played, tmp_path / "moved é")


@pytest.fixture
def paged(monkeypatch):
    monkeypatch.setattr(listing, "MOST_EMBEDDED", 10)
    monkeypatch.setattr(listing, "A_PAGE", 5)


@pytest.fixture(scope="module")
def page():
    if not PROGRAM:
        pytest.skip("no Chromium: install it, or set CHROMIUM_PATH")
    with chromium() as browser:
        page, troubles = browser.new_page(), []
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        yield page
    assert not troubles


def test_the_page_has_the_figures_and_filters_the_transcripts(run, page):
    page.goto(api.report(run).as_uri())
    assert "HomeBench's files, test split" in page.inner_text(".facts")
    assert page.locator(".leaderboard tbody th").all_inner_texts() == ["baseline", "error_input"]
    official, without = page.locator(".doubted").first.locator("tbody tr").all_inner_texts()
    assert "75.0%" in official and "floor 25.0%" in official
    assert "100.0%" in without and "floor 20.0%" in without
    page.select_option("[name=agent]", "baseline")
    page.select_option("[aria-label=finding]", "missed refusal")
    (row,) = page.locator(".list > :visible").all()
    row.locator("summary").click()
    for words in ("get_device_status", "balcony.light.set_brightness(90)", "contradicts the home"):
        assert words in row.inner_text()


def test_in_a_large_run_each_row_leads_to_its_transcript(run, page, paged):
    page.goto(api.report(run).as_uri())
    page.fill("[type=search]", "charge the vacuum")
    page.locator(".list > :visible").last.click()
    page.wait_for_url("**/transcripts/*.html#e*")
    assert "vacuum_robot.charge()" in page.inner_text(":target")
    assert (run / "transcripts" / page.get_attribute(":target a", "href")).is_file()
    assert len(list(csv.DictReader((run / "report.csv").open()))) == 16


def test_past_its_room_the_page_lists_the_pages(run, paged):
    text = api.report(run, embed_mb=0.0005).read_text()
    assert "of 16 episodes" in text and all(f'"transcripts/{n}.html"' in text for n in (1, 4))


def test_a_damaged_summary_is_named_and_left_out(run, capfd):
    (run / "episodes" / "baseline" / "dim" / "1" / "summary.json").write_text("{}")
    assert main(["report", str(run)]) == 0
    assert "1 of 16 episodes (not started: 1)" in capfd.readouterr().out
    assert list(report_of(run)["skipped"]) == ["episodes/baseline/dim/1"]
