"""Links within the manual lead somewhere, and every page and picture is reached."""

import re
from collections import Counter
from urllib.parse import unquote

import pytest
from manual import PAGES, code, prose
from places import ROOT


def links(page):
    """Each relative link's file and anchor."""
    text = re.sub(r"`[^`]+`", "code", prose(page))
    for found in re.findall(r'\]\(([^)\s]+)|(?:src|href)="([^"]+)"|^\[[^]]+\]: (\S+)', text, re.M):
        if not re.match(r"[a-z]+:", target := "".join(found)):
            file, _, anchor = unquote(target).partition("#")
            yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """As GitHub makes them."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.+)", prose(page), re.M):
        plain = re.sub(r"[^\w -]|\]\([^)]*\)", "", heading.strip().lower()).replace(" ", "-")
        yield f"{plain}-{seen[plain]}" if seen[plain] else plain
        seen[plain] += 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for file, anchor in links(page):
        assert file.exists() and file.is_relative_to(ROOT), file
        assert not anchor or anchor in set(anchors(file)), f"{file.name}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_it_names_exist(page):
    tops = "|".join(each.name for each in ROOT.iterdir() if any(each.glob("*.py")))
    named = re.findall(
        rf"(?<![\w/.-])(?:{tops})/[\w/-]+\.(?:py|sh|txt|yaml|csv)", "\n".join(code(page))
    )
    theirs = "examples/" if page.name == "dreamhouse.md" else ()
    assert [name for name in named if not (name.startswith(theirs) or (ROOT / name).exists())] == []


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) <= shown
