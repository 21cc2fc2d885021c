"""Text files as editors and shells really save them."""

import io

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Western Windows, older Macs, Excel's "CSV (MS-DOS)", and Central European and Cyrillic Windows.
_CODE_PAGES = ["cp1252", "mac-roman", "cp850", "cp1250", "cp1251"]


def decoded(content: bytes) -> str:
    """Return the text, whatever its usual encoding, with plain line feeds."""
    import chardet  # Only here, as most commands read no such file.

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_UNICODE + _CODE_PAGES
    )
    # What is no text at all has no encoding, and its readers refuse it by what it holds.
    return io.TextIOWrapper(io.BytesIO(content), found["encoding"] or "utf-8", "replace").read()
