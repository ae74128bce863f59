import shutil

import pytest

from socialrl.deal import NamedIssue, NumericIssue
from socialrl.domains.readers import read_scenarios
from socialrl.files import InputError

from support import SAMPLES

PICNIC = SAMPLES / "tasks" / "picnic"


@pytest.fixture
def picnic(tmp_path):
    return shutil.copytree(PICNIC, tmp_path / "picnic")


@pytest.mark.parametrize("path", [PICNIC, PICNIC / "domain.xml"], ids=["folder", "domain file"])
def test_utilities_are_weighted_means_of_scaled_evaluations(path):
    [scenario] = read_scenarios(path)
    assert (scenario.id, scenario.domain) == ("picnic", "anac")
    assert scenario.space.issues == (
        NamedIssue("place", ("lake", "café")),
        NumericIssue("guests", 2, 6, whole=True),
        NumericIssue("hours", 1, 3, 0.01),
    )
    assert [(party.name, party.reservation) for party in scenario.parties] == [
        ("ada", 0.3),
        ("ben", 0),
    ]
    point = scenario.space.encode({"place": "café", "guests": 3, "hours": 2.5})
    assert scenario.utilities(point) == pytest.approx([0.375, 0.5])


def test_a_folder_of_scenario_folders_gives_them_all(picnic):
    shutil.copytree(picnic, picnic.with_name("outing"))
    (picnic / "._ada.xml").write_bytes(b"\x00\x05\x16\x07")
    assert [scenario.id for scenario in read_scenarios(picnic.parent)] == ["outing", "picnic"]


def test_two_to_ten_profiles(picnic):
    for guest in range(8):
        shutil.copy(picnic / "ben.xml", picnic / f"guest{guest}.xml")
    assert len(read_scenarios(picnic)[0].parties) == 10
    shutil.copy(picnic / "ben.xml", picnic / "latecomer.xml")
    with pytest.raises(InputError, match="2 to 10 parties, not 11"):
        read_scenarios(picnic)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("ada.xml", 'evaluation="8"', 'evaluation="NaN"', "issue 'place': .*should be a number"),
        ("ben.xml", '"lake"', '"pond"', "issue 'place': has no evaluation for 'lake'"),
        ("ben.xml", '"guests"', '"cost"', "must evaluate the domain's issues"),
        ("ben.xml", '<weight index="2" value="0.2"/>', "", "issue 'guests': has no <weight>"),
        ("ben.xml", '"0.6"', '"-0.6"', "weights must not be negative"),
        ("ben.xml", "<weight ", "<ufun><hyperRectangle/></ufun><weight ", "is a nonlinear profile"),
        ("ben.xml", '"linear"', '"triangular"', "issue 'guests': .*not supported"),
        ("ben.xml", '"-0.5"', '"1e308"', "issue 'hours': <evaluator> parameter1: .* beyond"),
        ("domain.xml", 'lowerbound="1"', 'lowerbound="5e-324"', "issue 'hours': .* under the"),
        ("domain.xml", '"real"', '"date"', "issue 'hours': the type must be"),
        ("domain.xml", 'upperbound="6"', "", "issue 'guests': <issue> has no upperbound"),
    ],
)
def test_mistakes_name_the_file_the_issue_and_the_cause(picnic, name, old, new, message):
    path = picnic / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=f"{name}: {message}"):
        read_scenarios(picnic)


def test_what_is_not_a_scenario_says_what_to_name(tmp_path):
    with pytest.raises(InputError, match="name the domain file or its folder"):
        read_scenarios(PICNIC / "ada.xml")
    with pytest.raises(InputError, match="name the file"):
        read_scenarios(tmp_path)


def test_plain_text_beside_the_profiles_is_ignored(picnic):
    (picnic / "pareto.xml").write_text("1.0,0.5\n0.5,1.0\n")
    assert [party.name for party in read_scenarios(picnic)[0].parties] == ["ada", "ben"]
