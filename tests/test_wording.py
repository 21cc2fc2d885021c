"""All that a player reads can be translated, and is free of our own terms."""

import re
from functools import cache

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from bs4 import BeautifulSoup

from tests.support.commands import ROOT


@cache
def messages():
    with (ROOT / "babel.cfg").open() as config:
        methods, options = parse_mapping_cfg(config)
    found = extract_from_dir(ROOT, methods, options, {**DEFAULT_KEYWORDS, "did": (2,)})
    texts = (row[2] if isinstance(row[2], tuple) else (row[2],) for row in found)
    return {text for forms in texts for text in forms if text}


def test_wording_is_found_in_code_templates_and_rules_pages():
    assert {"It’s your turn", "%(who)s resigned.", "My matches", "The dummy"} <= messages()


def test_no_template_has_unmarked_words():
    for path in [*ROOT.glob("templates/**/*.html"), *ROOT.glob("pbem/games/*/*.html")]:
        markup = re.sub(r"(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", "", path.read_text())
        words = re.findall(r"[A-Za-z]{2,}", BeautifulSoup(markup, "html.parser").get_text(" "))
        assert set(words) <= {"pbem"}, path


def test_players_read_no_jargon_and_no_assumed_gender():
    unwanted = re.compile(r"\b(steps?|notices?|tokens?|he|she|him|his|her)\b", re.I)
    assert [text for text in messages() if unwanted.search(text)] == []
