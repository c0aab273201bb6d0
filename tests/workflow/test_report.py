"""results/report.html, in headless Chromium."""

import os
import shutil

import pytest
import yaml
from project import AWKWARD_SEQUENCE
from selenium import webdriver

HOSTILE = """_<img src=x onerror="document.title='run'"> & $a^b$"""
QUIET = ["background-networking", "component-update", "sync", "quic", "gpu"]


@pytest.fixture(scope="module")
def browser():
    programs = shutil.which("chromium"), shutil.which("chromedriver")
    if not all(programs):
        pytest.skip("needs chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = programs[0]
    # Chromium's sandbox does not start as root.
    flags = ["headless", "no-first-run", *["no-sandbox"] * (os.geteuid() == 0)]
    for flag in [*flags, *(f"disable-{feature}" for feature in QUIET)]:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(programs[1])) as driver:
        yield driver


def test_the_page_stands_alone_and_shows_users_names_as_text(browser, project, tmp_path):
    rows = {"plain": None, HOSTILE: {"set": {"crf": {"enabled": False}}}}
    content = yaml.safe_dump({"title": HOSTILE, "rows": rows}, sort_keys=False)
    (project.root / "workflow/experiments/mine.yaml").write_text(content)
    project.run("mine", "--until", "html_report")
    page = shutil.move(project.root / "results/report.html", tmp_path)
    shutil.rmtree(project.root)
    browser.get((tmp_path / page).as_uri())

    def texts(selector):
        return [element.text for element in browser.find_elements("css selector", selector)]

    assert browser.title == "vosflow results"
    assert texts("nav a") == ["demo/compare", "demo/mine"]
    assert texts("#table-2 h2") == [f"{HOSTILE} (synthetic data)"]
    assert texts("#table-2 tbody th") == ["plain", HOSTILE]
    assert texts("#table-2 .charts figcaption") == [
        "J&F on each sequence",
        "J over time, averaged over the sequences",
        "J&F against time a frame",
    ]
    assert texts("#table-2 h3") == ["The worst frames", f"What {HOSTILE} learned from"]
    assert any(AWKWARD_SEQUENCE in text for text in texts(".pictures figcaption"))
    images = browser.execute_script("return [...document.images].map(i => [i.src, i.naturalWidth])")
    assert all(source.startswith("data:image/") and width for source, width in images)
    assert not browser.get_log("browser")
