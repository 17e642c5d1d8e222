import json
import shutil

import pytest

import browser
from discproj_spark.files.location import Location
from discproj_spark.formats.lexicons.lists import read_list
from discproj_spark.lexicon.curated_entries import Evidence, curated_entry
from discproj_spark.lexicon.curation import curation_of
from discproj_spark.lexicon.settings import InductionSettings
from discproj_spark.report.page import render_report
from discproj_spark.text.entry import Entry
from report_support import HOSTILE, candidate


@pytest.fixture(scope="session", params=browser.PROGRAMS)
def driver(request, tmp_path_factory):
    if not browser.programs(request.param):
        pytest.skip(f"{request.param} or its driver is not on PATH")
    with browser.start(request.param, tmp_path_factory.mktemp("downloads")) as driver:
        yield driver


@pytest.fixture
def show(driver, tmp_path):
    """Opens a page as a file. The test fails if it reports an error or asks for any other file."""
    page = browser.Page(driver, tmp_path / "report.html")
    page.resize(1280, 800)
    driver.errors.clear()

    def open_page(html):
        page.file.write_text(html, encoding="utf-8")
        return page.open()

    yield open_page
    assert not page.run("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert not driver.errors


@pytest.fixture(scope="session")
def sample_report(sample_run):
    description = json.loads((sample_run / "run.json").read_bytes())
    return render_report(Location.of(sample_run), description)


@pytest.fixture
def render(write_run, tmp_path):
    """The report of a run with these rows, and no gold, list or parser."""
    paper = {"min_aligned": 15, "min_dice": 0.7, "min_ratio": 0.04}
    induction = {"paper": paper, "unambiguous_rate": 0.8}
    settings = {"lang": "de", "target_parser": "none", "induction": induction}
    description = {
        "sample": False,
        "settings": settings | {"gold": None, "lexicon": None, "output": HOSTILE},
        "versions": {},
        "stages": {"parse": {"seconds": 600.0, "rows": {"parses": 1234}}},
    }

    def report(suggestions=(), **rows):
        shutil.rmtree(tmp_path / "parquet", ignore_errors=True)
        return render_report(Location.of(write_run(tmp_path, **rows)), description, suggestions)

    return report


@pytest.fixture
def run(render, show):
    """Opens the report of a run that induces these entries, with a curated table if one is given.

    The table goes through the run's own reader and curation, but no corpus is counted.
    """

    def open_report(induced, table=None, removed=()):
        stats = [*(candidate(row["form"], None) for row in induced), *removed]
        if not table:
            return show(render(lexicon=induced, candidate_stats=stats))
        curation = curation_of(read_list(table), list(map(Entry.from_row, induced)))
        evidence = Evidence({}, {}, {}, None, InductionSettings())
        lexicon = [curated_entry(row, origin, evidence).to_row() for row, origin in curation.kept]
        left_out = [row.to_row() for row in curation.rejected]
        left_out += [row.to_row() | {"status": "suggested"} for row in curation.missing]
        return show(render(left_out, lexicon=lexicon, candidate_stats=stats))

    return open_report
