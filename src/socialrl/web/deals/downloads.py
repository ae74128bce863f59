"""Responses that the browser saves as a file."""

import re
from urllib.parse import quote

from fastapi import Response


def download(content: str, title: str, ending: str, media_type: str) -> Response:
    name = "-".join(re.findall(r"\w+", title.lower()))[:60] or "deal"
    disposition = f"attachment; filename*=UTF-8''{quote(name)}{ending}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
