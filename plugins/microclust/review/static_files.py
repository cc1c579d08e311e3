"""The route for the stylesheet, scripts and icon. Like every route, it requires a login."""

from pathlib import Path

from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse
from xxhash import xxh3_64_hexdigest

STATIC_FILES = {path.name: path for path in sorted(Path(__file__).with_name("static").iterdir())}

CONTENT_HASH = xxh3_64_hexdigest(b"".join(path.read_bytes() for path in STATIC_FILES.values()))
"""A parameter of each static URL, which invalidates browser caches when a file changes."""

router = APIRouter()


@router.get("/static/{name}")
async def get_static_file(name: str) -> FileResponse:
    if name not in STATIC_FILES:
        raise HTTPException(404, "Not Found")
    return FileResponse(STATIC_FILES[name], headers={"Cache-Control": "private, max-age=604800"})
