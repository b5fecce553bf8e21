import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
INDEX = ROOT / "docs" / "README.md"
TOPICS = sorted(ROOT.glob("docs/*/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", INDEX, *TOPICS]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_within_the_docs_leads_somewhere():
    dead = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page.name}: {path}#{anchor}")
    assert dead == []


def test_the_index_lists_every_page():
    paths = [page.relative_to(INDEX.parent) for page in TOPICS]
    assert [path for path in paths if f"({path})" not in prose(INDEX)] == []
