"""What several test modules share."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SAMPLES = Path(__file__).resolve().parent / "samples"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs the data sets in ../shared/data")
