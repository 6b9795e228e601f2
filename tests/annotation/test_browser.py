"""The pages in a real browser, and what they save through the rest of the tool."""

import csv
import json
import shutil

import pytest

from sentprune.metrics.words import words

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
AWKWARD = [
    "The old page held </script><script>document.title='hacked'</script> in a <b>big</b> box.",
    '=SUM(A1) is a very old formula, "café" 😀 staff said on Monday.',
]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a page as a new person. No page may raise an error or ask for anything."""
    faults = []

    def open_page(path, name, script="", **device):
        context = browser.new_context(**device)
        context.add_init_script(script)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        context.on("request", lambda r: r.url == path.as_uri() or faults.append(r.url))
        tab = context.new_page()
        tab.goto(path.as_uri())
        tab.get_by_label("Your name").fill(name)
        tab.get_by_role("button", name="Start").click()
        return tab

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def download(tab, button, folder):
    with tab.expect_download() as pending:
        tab.get_by_role("button", name=button).click()
    path = folder / pending.value.suggested_filename
    pending.value.save_as(path)
    return path


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_labels_from_the_page_become_a_compressor(cli, visit, page_data, sample, tmp_path):
    page, labels, model = (tmp_path / name for name in ("page.html", "labels.json", "own.model"))
    text = "\n".join(pair.text for pair in sample[:10])
    assert cli("label", "new", "-", "--lines", "-o", page, stdin=text).status == 0
    kept = {pair.text: set(words(pair.references[0])) - {"the", "of"} for pair in sample}
    wanted = [
        "N" if kept["".join(item["parts"])] & set(words(" ".join(item["parts"][1::2]))) else "Y"
        for item in page_data(page)["items"]
    ]
    half = len(wanted) // 2

    tab = visit(page, "Yun")
    tab.keyboard.type("".join(wanted[:half]).lower() + "yuyn")
    tab.keyboard.press("Backspace")
    tab.get_by_role("button", name="Undo").click()
    tab.reload()
    assert tab.inner_text("#count") == f"{half + 1} of {len(wanted)}"
    early = download(tab, "Save file", tmp_path)
    assert [row["answer"] for row in rows(early)] == wanted[:half] + [""] * (len(wanted) - half)
    context = tab.context
    tab.close()
    tab = context.new_page()
    tab.goto(page.as_uri())
    tab.keyboard.type("".join(wanted[half:]) + "y")
    saved = download(tab, "Save my answers", tmp_path)
    assert (early.name, saved.name) == ("page-Yun-unfinished.csv", "page-Yun.csv")
    assert [row["answer"] for row in rows(saved)] == wanted

    cli("label", "merge", early, saved, "-o", labels).assert_refused("duplicate")
    assert cli("label", "merge", saved, "-o", labels).status == 0
    bench = cli("bench", "classifiers", labels, "--classifiers", "lr", "--no-selection")
    assert bench.status == 0
    assert cli("train", labels, "--method", "subtree", "-o", model).status == 0
    outcome = cli("compress", "--lines", "--model", model, stdin=text)
    assert len(outcome.out.splitlines()) == 10
    assert len(outcome.out) < 0.95 * len(text)


def test_awkward_text_stays_text_on_a_phone(cli, visit, page_data, tmp_path):
    page = tmp_path / "page.html"
    assert cli("label", "new", "-", "--lines", "-o", page, stdin="\n".join(AWKWARD)).status == 0
    tab = visit(page, "=Ann <i>", **PHONE)
    shown = set()
    for _ in page_data(page)["items"]:
        shown.add(tab.text_content("#original"))
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        tab.get_by_role("button", name="Yes", exact=True).tap()
    assert shown == set(AWKWARD)
    assert tab.title() == "Which words can go?"
    saved = download(tab, "Save my answers", tmp_path)
    assert {row["original"] for row in rows(saved)} == {AWKWARD[0], f"'{AWKWARD[1]}"}
    assert not any(cell.startswith("=") for row in rows(saved) for cell in row.values())
    assert cli("label", "merge", saved, "-o", tmp_path / "labels.json").status == 0


def test_two_people_share_a_browser_and_no_storage_is_announced(cli, visit, sample, tmp_path):
    page = tmp_path / "page.html"
    cli("label", "new", "-", "-o", page, stdin=sample[0].text)
    tab = visit(page, "Ann")
    tab.keyboard.type("yyy")
    for name, place in (("Bo", "1 of"), ("Ann", "4 of")):
        tab.get_by_role("button", name="Not you?").click()
        tab.get_by_label("Your name").fill(name)
        tab.keyboard.press("Enter")
        assert tab.inner_text("#count").startswith(place)
    assert tab.get_by_role("alert").count() == 0
    tab = visit(page, "Cy", script="Storage.prototype.setItem = () => { throw new Error(); }")
    tab.keyboard.type("yn")
    assert "Save file" in tab.get_by_role("alert").inner_text()
    assert tab.inner_text("#count").startswith("3 of")


def test_ratings_from_the_pages_reach_the_report(cli, visit, sample, tmp_path):
    originals = [pair.text for pair in sample[:2]] + AWKWARD
    (tmp_path / "whole.txt").write_text("\n".join(originals), "utf-8")
    (tmp_path / "cut.txt").write_text("\n".join(text[:20] for text in originals), "utf-8")
    outputs = [
        part for name in ("whole", "cut") for part in ("--outputs", f"{tmp_path}/{name}.txt")
    ]
    assert cli("rate", "new", tmp_path / "whole.txt", *outputs, "-o", tmp_path).status == 0

    def is_whole(tab):
        return tab.text_content("#shorter") in originals

    tab = visit(tmp_path / "rater-1.html", "Ann")
    for step in range(8):
        tab.keyboard.type("9" + "1u" + ("5" if is_whole(tab) else "2"))
        if step == 4:
            tab.reload()
            assert tab.get_by_role("button", pressed=True).count() == 1
        tab.keyboard.type("4" if is_whole(tab) else "1")
    download(tab, "Save my answers", tmp_path)
    tab = visit(tmp_path / "rater-2.html", "Bo", **PHONE)
    for _ in range(8):
        for name in ("5 All", "4 Well") if is_whole(tab) else ("2 Badly", "2 Little"):
            tab.get_by_role("button", name=name).tap()
    download(tab, "Save my answers", tmp_path)

    outcome = cli("rate", "report", tmp_path, "--format", "json")
    means = json.loads(outcome.out)["tables"][0]["rows"]
    assert [(row["system"], row["readability"], row["informativeness"]) for row in means] == [
        ("whole", 4.5, 4.5),
        ("cut", 2, 1.5),
    ]
