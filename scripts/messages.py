"""Brings each catalogue up to date with the wording in the code, and says what it lacks."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po, write_po

from pbem.language import CATALOGUES

ROOT = Path(__file__).parent.parent


def wording() -> Catalog:
    with (ROOT / "babel.cfg").open() as config:
        methods, options = parse_mapping_cfg(config)
    catalogue, keywords = Catalog(project="pbem"), {**DEFAULT_KEYWORDS, "did": (2,), "owns": (2,)}
    for path, _line, text, notes, context in extract_from_dir(
        ROOT, methods, options, keywords, ["Translators:"]
    ):
        catalogue.add(text, locations=[(path, None)], auto_comments=notes, context=context)
        # `Voice` looks such a sentence up again when it is about the reader.
        if isinstance(text, str) and is_about_a_seat(text, (ROOT / path).read_text()):
            catalogue.add(text, locations=[(path, None)], context="you")
    return catalogue


def is_about_a_seat(text: str, source: str) -> bool:
    is_deed = text.startswith("%(who)s") and ".did(" in source
    return is_deed or ("%(whose)s" in text and ".owns(" in source)


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file)


def main() -> None:
    for path in CATALOGUES.glob("*.po"):
        catalogue = read(path)
        catalogue.update(wording(), no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalogue, width=None, ignore_obsolete=True, include_lineno=False)
        missing = [m.id for m in catalogue if not all(m.string if m.pluralizable else [m.string])]
        print(f"{path.name} lacks {len(missing)}", *missing, sep="\n  ")


if __name__ == "__main__":
    main()
