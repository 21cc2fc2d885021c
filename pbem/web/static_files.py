"""The style sheets, scripts and fonts. Their addresses change with them, so browsers keep them."""

import hashlib
from datetime import timedelta
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("static")
KEPT_FOR = timedelta(days=365)


@cache
def url_path() -> str:
    """Return where they are served. One fingerprint for all lets a style sheet name its fonts."""
    files = sorted(path for path in FOLDER.rglob("*") if path.is_file())
    fingerprint = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
    return f"/static/{fingerprint[:10]}"
