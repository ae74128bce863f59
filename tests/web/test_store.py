import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from socialrl.files import InputError
from socialrl.web import disk
from socialrl.web.errors import NotFoundError
from socialrl.web.sparring import PracticeStore
from socialrl.web.store import MOST_CHARACTERS, DealStore

from service_support import CAR
from support import SAMPLES


@pytest.fixture
def first_release(tmp_path):
    return shutil.copytree(SAMPLES / "stored" / "web-1", tmp_path / "web-1")


def test_a_folder_of_format_1_opens(first_release):
    (saved,) = DealStore(first_release).all()
    assert (saved.deal.title, saved.deal.talks[0].terms) == ("Used car", {"price": 9200})
    practice = PracticeStore(first_release).get(saved.id, 1)
    assert (practice.persona, practice.result, practice.lines[-1]) == (
        "tough",
        "deal",
        "I can do 8,400",
    )
    assert practice.debrief[0].title == "Result"


@pytest.mark.parametrize(
    ("marker", "cause"), [('{"format_version": 2}', "a newer socialrl"), ("[]", "is damaged")]
)
def test_another_format_is_refused_and_left_alone(first_release, marker, cause):
    (first_release / "store.json").write_text(marker)
    with pytest.raises(InputError, match=cause):
        DealStore(first_release)
    assert (first_release / "store.json").read_text() == marker


def test_twenty_changes_at_once_through_two_stores_are_all_kept(store):
    stores, id = (store, DealStore(store.folder.parent)), store.create(CAR).id

    def add_line(number):
        stores[number % 2].update(id, lambda text: f"{text}# {number}\n")

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(add_line, range(20)))
    added = store.get(id).text.removeprefix(CAR).splitlines()
    assert sorted(added) == sorted(f"# {number}" for number in range(20))


@pytest.mark.parametrize(
    "text",
    ["title: no issues", f"{CAR}# \0", f"{CAR}# \ud800", CAR + "#" * MOST_CHARACTERS],
    ids=["no deal", "null", "half a character", "too long"],
)
def test_a_bad_change_leaves_the_deal_as_it_was(store, text):
    saved = store.create(CAR)
    with pytest.raises(InputError):
        store.update(saved.id, lambda _: text)
    assert store.get(saved.id).text == CAR


def test_a_save_that_never_reaches_the_disk_leaves_the_deal_as_it_was(store, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    saved = store.create(CAR)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        store.update(saved.id, lambda text: text.replace("8500", "8000"))
    assert store.get(saved.id).text == CAR


def test_a_damaged_file_is_named_and_hides_no_other(store):
    kept, damaged = store.create(CAR), store.create(CAR)
    (store.folder / f"{damaged.id}.yaml").write_text("issues: [")
    assert [saved.id for saved in store.all()] == [kept.id]
    assert store.damaged()[0].startswith(f"{damaged.id}.yaml")


def test_a_deleted_deal_can_be_restored(store):
    saved = store.create(CAR)
    store.delete(saved.id)
    with pytest.raises(NotFoundError):
        store.get(saved.id)
    assert store.restore(saved.id).revision == saved.revision


def test_an_id_is_never_a_path(store):
    (store.folder.parent / "outside.yaml").write_text(CAR)
    for reach in (store.get, store.delete, store.restore):
        for id in ("../outside", "../../outside", str(store.folder.parent / "outside")):
            with pytest.raises(NotFoundError):
                reach(id)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_the_owner_can_read_a_deal(store):
    paths = store.folder, store.folder / f"{store.create(CAR).id}.yaml"
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600]


@pytest.mark.parametrize("system", [Unix, MacOS])
def test_the_first_release_s_default_folder_is_still_found(system, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.setattr("platformdirs.PlatformDirs", system)
    assert disk.default_data_folder() == system("socialrl").user_data_path
    DealStore(disk.default_data_folder())

    shutil.copytree(SAMPLES / "stored" / "web-1", tmp_path / ".local" / "share" / "socialrl")
    assert [saved.deal.title for saved in DealStore(disk.default_data_folder()).all()] == [
        "Used car"
    ]
