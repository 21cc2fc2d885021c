"""All that a player reads can be translated, and is free of our own terms."""

import ast
import re
from functools import cache

import pytest
from bs4 import BeautifulSoup
from jinja2 import Environment, nodes

from pbem.language import DEFAULT_LANGUAGE, LANGUAGES, filled, speaking
from scripts.messages import wording
from tests.support.commands import ROOT
from tests.support.labels import PLACEHOLDER, translations


@cache
def in_the_code():
    return [message for message in wording() if message.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def messages():
    return {text for message in in_the_code() for text in forms(message.id)}


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {DEFAULT_LANGUAGE}))
def test_every_message_is_translated_with_its_placeholders(language):
    """`make messages` adds what is new to the catalogue, for you to fill in."""
    known = {(m.context, *forms(m.id)): m for m in translations(language)}
    assert known.keys() == {(m.context, *forms(m.id)) for m in in_the_code()}
    for message in known.values():
        given = {name for text in forms(message.id) for name in PLACEHOLDER.findall(text)}
        assert not message.fuzzy
        for text in forms(message.string):
            assert text, message.id
            # A singular may spell out its number, and "you" may be written in.
            used = {key.split("__")[0] for key in PLACEHOLDER.findall(text)}
            assert given - {"num", "who", "whose"} <= used <= given | {"num"}, text
            assert "%" not in PLACEHOLDER.sub("", text).replace("%%", ""), text


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {DEFAULT_LANGUAGE}))
def test_a_translation_asks_only_for_forms_that_it_can_get(language):
    for message in translations(language):
        keys = [key for text in forms(message.string) for key in PLACEHOLDER.findall(text)]
        for key in (key for key in keys if "__" in key):
            with speaking(language):
                assert "Nowhere" in filled(f"%({key})s", {key.split("__")[0]: "Nowhere"})


def test_wording_is_found_in_code_templates_and_rules_pages():
    assert {"%(who)s resigned.", "My matches", "The dummy", "The cards are revealed"} <= messages()


def test_no_wording_hides_in_an_f_string_where_babel_does_not_look():
    for path in ROOT.glob("pbem/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.FormattedValue):
                assert not re.search(r"(\b_|gettext|\.did|\.owns)\(.*['\"]", ast.unparse(node)), (
                    path
                )


def test_no_template_has_unmarked_words():
    for path in [*ROOT.glob("templates/**/*.html"), *ROOT.glob("pbem/games/*/*.html")]:
        markup = re.sub(r"(?s)\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", "", path.read_text())
        words = re.findall(r"[A-Za-z]{2,}", BeautifulSoup(markup, "html.parser").get_text(" "))
        assert set(words) <= {"pbem"}, path


def unmarked_texts(node):
    """The strings in a Jinja template that gettext does not get."""
    if isinstance(node, nodes.Call) and getattr(node.node, "name", "") in ("_", "ngettext"):
        children = node.kwargs
    else:
        children = node.iter_child_nodes()
    if isinstance(node, nodes.TemplateData):
        yield node.data
    elif isinstance(node, nodes.Const) and re.search(r"^[A-Z]|\w \w", str(node.value)):
        yield node.value  # A key or a path has neither a capital nor a space.
    for child in children:
        yield from unmarked_texts(child)


def test_no_mail_has_unmarked_words():
    found = {
        (path.name, text)
        for path in ROOT.glob("templates/mail/**/*.jinja")
        for text in unmarked_texts(Environment().parse(path.read_text()))
        if isinstance(text, str) and re.search(r"[A-Za-z]", text)
    }
    assert found == set()


def test_the_words_of_mails_stand_in_their_templates():
    places = {path for message in in_the_code() for path, _line in message.locations}
    assert [path for path in places if path.startswith("pbem/mail/letters/")] == []


def test_players_read_no_jargon_and_no_assumed_gender():
    unwanted = re.compile(r"\b(steps?|notices?|tokens?|he|she|him|his|her)\b", re.I)
    assert [text for text in messages() if unwanted.search(text)] == []
