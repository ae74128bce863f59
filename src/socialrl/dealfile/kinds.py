"""The kinds of deal, and what each leads a plan to assume."""

from typing import Literal

Kind = Literal["listing", "car", "house", "job", "supplier", "rent"]


def usual_rounds(kind: Kind | None) -> int:
    return 6
