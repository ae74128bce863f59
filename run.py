"""Run a command in the project's own virtual environment, which is set up on first use.

    python3 run.py socialrl train    train the strategist and print its scorecard
    python3 run.py pytest            run the tests
    python3 run.py MODULE ...        run any other installed module, such as pip

It needs only Python 3.11 or newer. Packages go into .venv, beside this file.
"""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from.txt"


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"socialrl needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    install_if_needed()
    # -P keeps the working folder off the import path, as an installed command does.
    command = [str(PYTHON), "-P", "-m", *sys.argv[1:]]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    if os.name == "nt":  # there, exec would return to the shell before the command ends
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def install_if_needed() -> None:
    """Install on first use, and again after the dependencies change or the clone moves."""
    wanted = os.fsencode(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    print(f"Installing socialrl into {VENV}. This takes a minute or two.", file=sys.stderr)
    if not PYTHON.exists():
        set_up(sys.executable, "venv", "--clear", "--without-pip", str(VENV))
    if not has_module("pip"):
        add_pip()
    set_up(str(PYTHON), "pip", "install", "--quiet", "--editable", ".[test]")
    STAMP.write_bytes(wanted)


def add_pip() -> None:
    """Debian and Ubuntu ship Python without ensurepip, but their own pip can stand in for it."""
    if has_module("ensurepip"):
        set_up(str(PYTHON), "ensurepip", "--default-pip")
    elif find_spec("pip"):
        set_up(sys.executable, "pip", "--python", str(PYTHON), "install", "--quiet", "pip")
    else:
        sys.exit(
            "This Python has neither ensurepip nor pip, so it cannot install packages.\n"
            "On Debian or Ubuntu, run `sudo apt install python3-venv` and try again."
        )


def has_module(name: str) -> bool:
    return subprocess.call([PYTHON, "-c", f"import {name}"], stderr=subprocess.DEVNULL) == 0


def set_up(python: str, *arguments: str) -> None:
    """Run one step. Its output goes to standard error, so that `--json` output stays clean."""
    if subprocess.call([python, "-m", *arguments], cwd=ROOT, stdout=sys.stderr):
        sys.exit(f"Setting up failed at `{' '.join(arguments)}`. The cause is printed above.")


if __name__ == "__main__":
    main()
