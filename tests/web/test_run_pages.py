import csv
import io
import re
import shutil

import pytest

from socialrl.web.benchmarks.catalogue import find_runs

from support import SAMPLES


def ids_in(html):
    return re.findall(r'name="run" value="(\w+)"', html)


def test_with_no_runs_it_says_how_to_make_one(client):
    assert "socialrl bench marketplace --out" in client.get("/runs").text


@pytest.mark.usefixtures("runs")
def test_listed_runs_are_compared_and_exported(client):
    chosen = {"run": ids_in(client.get("/runs").text)}
    report = client.get("/runs/compare", params=chosen).text
    assert "2 runs compared" in report
    assert "Paired differences" in report
    table = client.get("/runs/compare.csv", params=chosen).content.decode("utf-8-sig")
    agents = sorted(row["agent"] for row in csv.DictReader(io.StringIO(table)))
    assert agents == ["scripted:linear"] * 3 + ["scripted:pushover"] * 3


@pytest.mark.usefixtures("runs")
def test_a_difference_names_its_runs_and_is_the_later_less_the_earlier(client):
    listed = ids_in(client.get("/runs").text)
    for chosen in (listed, listed[::-1]):
        report = client.get("/runs/compare", params={"run": chosen}).text
        assert ">pushover</span> − <span" in report


def test_a_damaged_run_is_named_and_hides_no_other(client, runs):
    (runs / "notes").mkdir()
    (runs / "notes" / "run.sqlite").write_text("shopping list")
    html = client.get("/runs").text
    assert (len(ids_in(html)), "1 left out" in html) == (2, True)


def test_a_run_outside_the_folder_cannot_be_reached(client, runs, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    shutil.copy(SAMPLES / "stored" / "run-1.sqlite", outside / "run.sqlite")
    (runs / "link").symlink_to(outside)
    assert {folder.name for folder in find_runs(runs).values()} == {"linear", "pushover"}
    for name in (str(outside), "../outside", "link", "linear"):
        assert client.get("/runs/compare", params={"run": name}).status_code == 404


@pytest.mark.parametrize("count", [0, 13])
def test_too_few_or_too_many_runs_are_refused(client, count):
    response = client.get("/runs/compare", params={"run": list(range(count))})
    assert (response.status_code, "1 to 12" in response.text) == (400, True)
