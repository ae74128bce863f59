"""run.py sets up once and runs a command. A fake pip is used, so that nothing is downloaded."""

import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for pip needs a POSIX layout")

FAKE_PIP = """import sys
if __name__ == "__main__":
    print("pip", *sys.argv[1:])
    sys.exit("fail" in open("pyproject.toml").read())
"""


@pytest.fixture
def clone(tmp_path):
    root = tmp_path / "a clone"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    shutil.copy(Path(__file__).parents[1] / "run.py", root)
    (root / "pyproject.toml").write_text("first")
    (packages,) = root.glob(".venv/lib/*/site-packages")
    (packages / "pip.py").write_text(FAKE_PIP)
    (packages / "job.py").write_text("import sys; print(sys.argv[1:]); sys.exit(3)")
    return root


def run(clone):
    command = [sys.executable, clone / "run.py", "job", "two words", "--json"]
    return subprocess.run(command, capture_output=True, text=True, cwd=clone.parent)


def test_the_command_keeps_its_arguments_output_and_status(clone):
    result = run(clone)
    assert (result.stdout, result.returncode) == ("['two words', '--json']\n", 3)


def test_it_installs_only_at_first_and_after_a_change(clone):
    assert "pip install" in run(clone).stderr
    assert run(clone).stderr == ""
    (clone / "pyproject.toml").write_text("second")
    assert "pip install" in run(clone).stderr
    assert "pip install" in run(clone.rename(clone.with_name("moved"))).stderr


def test_a_failed_install_stops_the_command_and_is_tried_again(clone):
    (clone / "pyproject.toml").write_text("fail")
    for result in run(clone), run(clone):
        assert (result.stdout, result.returncode) == ("", 1)
        assert "Setting up failed" in result.stderr


def test_a_python_with_no_pip_is_told_what_to_install(clone):
    add_pip = runpy.run_path(str(clone / "run.py"))["add_pip"]
    add_pip.__globals__.update(has_module=lambda name: False, find_spec=lambda name: None)
    with pytest.raises(SystemExit, match="apt install python3-venv"):
        add_pip()
