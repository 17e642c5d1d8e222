import re
import runpy
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def test_generated_files_are_current():
    for file, content in runpy.run_path(str(PROJECT / "docs" / "generate.py"))[
        "generated"
    ]().items():
        assert file.read_text(encoding="utf-8") == content, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
