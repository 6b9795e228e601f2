"""The pages in real browsers, and what they save through the rest of the tool."""

import csv
import json
import shutil
import socket

import pytest

from sentprune.datasets.labelled import LabelledSet
from sentprune.metrics.words import words

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True}
# The pause after a click ends only when a test lets it, so that no test waits or races.
HELD_TIMERS = """
    const timers = [];
    window.setTimeout = (action) => timers.push(action);
    window.pause = () => timers.splice(0).forEach((action) => action());
"""
AWKWARD = [
    "The old page held </script><script>document.title='hacked'</script> in a <b>big</b> box.",
    '=SUM(A1) is a very old formula, "café" 😀 staff said on Monday.',
    "She said ＂a big dog＂， and left very quickly.",
]
LONG = (
    "The regional transport authority, which had repeatedly postponed its decision, announced on "
    "Thursday afternoon that the harbour bridge would remain closed to heavy vehicles until "
    "independent engineers had finished inspecting the corroded supports beneath the northern "
    "approach road."
)


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Open a page in a new browser profile. No page may raise an error or ask for anything."""
    faults = []

    def open_page(path, name=None, script=HELD_TIMERS, **device):
        context = browser.new_context(**device)
        context.add_init_script(script)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: faults.append(message.text))
        context.on("request", lambda r: r.url == path.as_uri() or faults.append(r.url))
        tab = context.new_page()
        tab.goto(path.as_uri())
        if name:
            enter_name(tab, name)
        return tab

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


@pytest.fixture
def label_page(cli, tmp_path):
    def make(*lines):
        page = tmp_path / "page.html"
        text = "\n".join(lines or ["Old dogs bark very loudly.", LONG])
        assert cli("label", "new", "-", "--lines", "-o", page, stdin=text).status == 0
        return page

    return make


@pytest.fixture
def study(cli, tmp_path):
    """The folder of a study of two systems: one keeps all, and one the first 20 characters."""

    def make(originals, name="cut"):
        (tmp_path / "whole.txt").write_text("\n".join(originals), "utf-8")
        (tmp_path / "cut.txt").write_text("\n".join(text[:20] for text in originals), "utf-8")
        outputs = ["--outputs", tmp_path / "whole.txt", "--outputs", f"{name}={tmp_path}/cut.txt"]
        assert cli("rate", "new", tmp_path / "whole.txt", *outputs, "-o", tmp_path).status == 0
        return tmp_path

    return make


def enter_name(tab, name):
    expect(tab.get_by_label("Your name")).to_be_focused()
    tab.keyboard.press("ControlOrMeta+A")
    tab.keyboard.insert_text(name)
    tab.keyboard.press("Enter")


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def place(tab):
    return int(tab.inner_text("#count").split()[0])


def download(tab, folder, name="Save file"):
    with tab.expect_download() as pending:
        button(tab, name).click()
    path = folder / pending.value.suggested_filename
    pending.value.save_as(path)
    return path


def load(tab, path, message="Loaded"):
    with tab.expect_file_chooser() as chooser:
        button(tab, "Load a saved file").click()
    chooser.value.set_files(path)
    expect(tab.get_by_role("status")).to_contain_text(message)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answers(path):
    return "".join(row["answer"] for row in rows(path))


def test_labels_from_the_page_become_a_compressor(cli, visit, label_page, page_data, sample):
    page = label_page(*(pair.text for pair in sample[:6]))
    folder = page.parent
    kept = {pair.text: set(words(pair.references[0])) - {"the", "of"} for pair in sample}
    wanted = "".join(
        "N" if kept["".join(item["parts"])] & set(words(" ".join(item["parts"][1::2]))) else "Y"
        for item in page_data(page)["items"]
    )
    half = len(wanted) // 2

    tab = visit(page, "Yun")
    tab.keyboard.type(wanted[:half].lower() + "yuyn")
    tab.keyboard.press("Backspace")
    button(tab, "Undo").click()
    tab.reload()
    assert tab.inner_text("#count") == f"{half + 1} of {len(wanted)}"
    early = download(tab, folder)
    assert answers(early) == wanted[:half]
    tab = visit(page)
    load(tab, early)
    tab.keyboard.type(wanted[half:] + "y")
    saved = download(tab, folder, "Save my answers")
    assert (early.name, saved.name) == ("page-Yun-unfinished.csv", "page-Yun.csv")
    assert answers(saved) == wanted

    labels, model = folder / "labels.json", folder / "own.model"
    cli("label", "merge", early, saved, "-o", labels).assert_refused("duplicate")
    assert cli("label", "merge", saved, "-o", labels).status == 0
    bench = cli("bench", "classifiers", labels, "--classifiers", "lr", "--folds", 3, "--jobs", 1)
    assert bench.status == 0
    assert cli("train", labels, "--classifier", "lr", "-o", model).status == 0
    text = "\n".join(pair.text for pair in sample[:6])
    shortened = cli("compress", "--lines", "--no-guards", "--model", model, stdin=text).out
    assert len(shortened.splitlines()) == 6
    assert len(shortened) < 0.95 * len(text)


def test_what_is_struck_out_is_what_the_result_lacks(visit, label_page, page_data):
    page = label_page("The well-known mayor didn't attend Monday's $5 million fund-raiser.")
    tab = visit(page, "Ann")
    struck = set()
    for _ in page_data(page)["items"]:
        gone = " ".join(tab.locator("#original del").all_inner_texts())
        struck.add(gone)
        shown = [tab.inner_text("#original"), f"{gone} {tab.inner_text('#shorter')}"]
        whole, pieces = (sorted(text.lower().replace(".", "").split()) for text in shown)
        assert pieces == whole
        tab.keyboard.press("y")
    assert "well-known" in struck


def test_one_gesture_gives_one_answer(visit, label_page):
    tab = visit(label_page(), "Ann")
    tab.mouse.dblclick(*centre(button(tab, "Yes")))
    assert place(tab) == 2
    tab.evaluate("pause()")
    tab.mouse.down(click_count=2)  # the second half of a slow double click
    tab.mouse.up(click_count=2)
    for key in ("Space", "Enter"):
        tab.keyboard.press(key)
    assert place(tab) == 2
    button(tab, "No").focus()
    for count, key in ((3, "Enter"), (4, "Space"), (5, "y"), (4, "u")):
        for _ in range(5):
            tab.keyboard.down(key)
        tab.keyboard.up(key)
        assert place(tab) == count
    tab.mouse.dblclick(*centre(button(tab, "Undo")))
    assert place(tab) == 3


def test_a_double_tap_shifts_no_score(visit, study):
    folder = study([LONG, "Old dogs bark very loudly at night."])
    tab = visit(folder / "rater-1.html", "Ann", **PHONE)
    for names in (("2 Badly", "5 All"), ("4 Most", "3 Passably")):
        for point in [centre(button(tab, name)) for name in names]:
            tab.touchscreen.tap(*point)
            tab.touchscreen.tap(*point)
        tab.evaluate("pause()")
    scores = [row["readability"] + row["informativeness"] for row in rows(download(tab, folder))]
    assert scores == ["25", "34", "", ""]


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_the_buttons_stay_where_they_are(visit, label_page, device):
    page = label_page("Old dogs bark.", LONG.replace("road.", f"road, and {LONG}"))
    tab = visit(page, "Ann", script="", **device)
    first = [button(tab, name).bounding_box() for name in ("Yes", "No", "Undo")]
    button(tab, "Yes").click()
    button(tab, "No").click()  # which waits for the real pause to end
    assert place(tab) == 3
    tab.mouse.move(0, 0)
    for _ in range(4):
        assert [button(tab, name).bounding_box() for name in ("Yes", "No", "Undo")] == first
        tab.keyboard.press("n")
    assert "regional" in tab.inner_text("#original")


def test_on_a_phone_both_sentences_and_all_scores_are_in_view(visit, study):
    assert len(LONG.split()) >= 38
    tab = visit(study([LONG]) / "rater-1.html", "Ann", **PHONE)
    for _ in range(2):
        for element in ("#original", "#shorter", "#questions", "#undo"):
            expect(tab.locator(element)).to_be_in_viewport(ratio=0.999)
        shorter, scores = (tab.locator(each).bounding_box() for each in ("#shorter", "#questions"))
        assert shorter["y"] + shorter["height"] <= scores["y"]
        tab.keyboard.type("33")


def test_awkward_text_stays_text_and_merges(cli, visit, label_page, page_data):
    page = label_page(*AWKWARD)
    tab = visit(page, "=Ann <i>", **PHONE)
    shown = set()
    for _ in page_data(page)["items"]:
        shown.add(tab.text_content("#original"))
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        tab.keyboard.press("y")
    assert shown == set(AWKWARD)
    assert tab.title() == "Which words can go?"
    saved = download(tab, page.parent, "Save my answers")
    assert {row["original"] for row in rows(saved)} == {AWKWARD[0], f"'{AWKWARD[1]}", AWKWARD[2]}
    assert not any(cell.startswith("=") for row in rows(saved) for cell in row.values())
    assert cli("label", "merge", saved, "-o", page.parent / "labels.json").status == 0
    tab = visit(page)
    load(tab, saved)
    assert tab.inner_text("#who") == "=Ann <i>"
    expect(button(tab, "Save my answers")).to_be_visible()


def test_loading_a_file_loses_no_answer(visit, label_page, save):
    page = label_page()
    path = save(page, "Zoë", lambda index, _: "NN NN"[index : index + 1].strip())
    header, *cells = csv.reader(path.read_text("utf-8-sig").splitlines())
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows([["Answers"], header, *reversed(cells)])
    tab = visit(page, "Zoë")
    tab.keyboard.type("nyy")
    tab.once("dialog", lambda dialog: dialog.dismiss())
    load(tab, path)
    assert answers(download(tab, page.parent)) == "NYYNN"
    tab.once("dialog", lambda dialog: dialog.accept())
    load(tab, path)
    for old, new, message in [(b";1;Zo", b";2;Zo", "another page"), (b";N;", b";?;", '"?"')]:
        (damaged := page.with_name("damaged.csv")).write_bytes(path.read_bytes().replace(old, new))
        load(tab, damaged, message)
    load(tab, page, "not loaded")
    saved = download(tab, page.parent)
    assert (saved.name, answers(saved)) == ("page-Zoë-unfinished.csv", "NNYNN")


@pytest.mark.parametrize("has_storage", [True, False])
def test_answers_follow_a_corrected_name_and_not_another_person(visit, label_page, has_storage):
    page = label_page()
    script = "" if has_storage else "Storage.prototype.setItem = () => { throw new Error(); }"
    tab = visit(page, "Anb", script=script)
    tab.keyboard.type("yyn")
    for link, name, expected in [
        ("Correct the name", "सुनीता देवी", 4),
        ("Not you?", "Anb", 1),
        ("Not you?", "सुनीता देवी", 4),
    ]:
        button(tab, link).click()
        enter_name(tab, name)
        assert place(tab) == expected
    assert tab.get_by_role("alert").count() == (0 if has_storage else 1)
    saved = download(tab, page.parent)
    assert (saved.name, answers(saved)) == ("page-सुनीता-देवी-unfinished.csv", "YYN")
    button(tab, "Not you?").click()
    enter_name(tab, "Bo")
    button(tab, "Correct the name").click()
    enter_name(tab, "सुनीता देवी")
    assert "already has answers" in tab.get_by_role("status").inner_text()


def test_keys_work_on_any_layout(visit, label_page, study):
    def press(tab, *keys):
        session = tab.context.new_cdp_session(tab)
        for key, code in keys:
            session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})

    page = label_page()
    tab = visit(page, "Ann")
    press(tab, ("н", "KeyY"), ("т", "KeyN"), ("т", "KeyN"), ("г", "KeyU"))  # Russian
    press(tab, ("y", "KeyZ"), ("z", "KeyY"))  # German
    assert answers(download(tab, page.parent)) == "YNY"
    tab = visit(study([LONG]) / "rater-1.html", "Ann")
    press(tab, ("End", "Numpad1"), ("é", "Digit2"), ("٥", "Digit5"))  # French and Arabic
    first = rows(download(tab, page.parent))[0]
    assert (first["readability"], first["informativeness"]) == ("2", "5")


def test_ratings_from_the_pages_reach_a_report_that_reads_on_a_phone(cli, visit, study):
    originals = [LONG, *AWKWARD]
    folder = study(originals, name="<script>$x_1$")
    for number, (best, worst) in enumerate([("54", "21"), ("45", "22")], 1):
        tab = visit(folder / f"rater-{number}.html", f"Rater {number}")
        for step in range(8):
            first, second = best if tab.text_content("#shorter") in originals else worst
            tab.keyboard.type("9" + "1u" + first)
            if step == 4:
                tab.reload()
                assert tab.get_by_role("button", pressed=True).count() == 1
            tab.keyboard.type(second)
        download(tab, folder, "Save my answers")
    outcome = cli("rate", "report", folder, "--format", "json", "--out", folder)
    means = json.loads(outcome.out)["tables"][0]["rows"]
    assert [(row["system"], row["readability"], row["informativeness"]) for row in means] == [
        ("whole", 4.5, 4.5),
        ("<script>$x_1$", 2, 1.5),
    ]

    tab = visit(folder / "report.html", color_scheme="dark", **PHONE)
    expect(tab.locator("h1")).to_be_in_viewport(ratio=1)
    assert "whole has the best readability, 4.50" in tab.inner_text("h1")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert tab.locator("svg text").first.bounding_box()["height"] >= 12
    hint, table = tab.locator("#means .hint"), tab.locator("#means .scroll")
    expect(hint).to_be_visible()
    table.evaluate("table => { table.scrollIntoView(); table.scrollLeft = 1000; }")
    expect(table.get_by_role("rowheader", name="<script>$x_1$")).to_be_in_viewport(ratio=0.99)
    expect(table.get_by_role("columnheader", name="ratio")).to_be_in_viewport(ratio=0.9)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.reload()
    expect(hint).to_be_hidden()


@pytest.mark.skipif(FIREFOX is None, reason="Firefox is not on PATH")
def test_labelling_in_firefox(cli, label_page, page_data, tmp_path):
    # Playwright drives only its own build of Firefox.
    marionette = pytest.importorskip("marionette_driver.marionette")
    from marionette_driver import By, Wait
    from marionette_driver.keys import Keys

    page = label_page("Old dogs bark very loudly at night.")
    wanted = ("YNN" * 10)[: len(page_data(page)["items"])]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "browser.download.dir": str(tmp_path),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    firefox = marionette.Marionette(
        bin=FIREFOX, port=port, headless=True, prefs=settings, gecko_log=str(tmp_path / "log")
    )

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def save_as(name):
        find("#save-early").click()
        path = tmp_path / name
        Wait(firefox, timeout=30).until(lambda _: path.exists() and path.stat().st_size)
        return path

    try:
        firefox.start_session()
        firefox.navigate(page.as_uri())
        firefox.get_active_element().send_keys("Ann" + Keys.ENTER)
        find("button[value=Y]").click()
        find("#work").send_keys(" n")
        early = save_as("page-Ann-unfinished.csv")
        firefox.execute_script("localStorage.clear()")
        firefox.refresh()
        firefox.execute_script("document.getElementById('file').hidden = false")
        find("#file").send_keys(str(early))
        Wait(firefox, timeout=30).until(lambda _: "Loaded" in find("#status").text)
        firefox.refresh()
        find("#work").send_keys(wanted[2:].lower())
        saved = save_as("page-Ann.csv")
    finally:
        firefox.cleanup()
    assert cli("label", "merge", saved, "-o", tmp_path / "labels.json").status == 0
    (merged,) = LabelledSet.read(tmp_path / "labels.json").sentences
    assert "".join("NY"[label] for label in merged.labels.values()) == wanted
