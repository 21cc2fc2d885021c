import pytest

from pbem.errors import RefusedError
from pbem.players.contacts import Contact, read_contacts

ADA, BEN = "ada@example.org", "ben@example.org"


@pytest.mark.parametrize(
    "pasted",
    [
        f"{ADA},{BEN}",
        f"{ADA}; {BEN};",
        f"{ADA} {BEN}",
        f"{ADA}\r\n\r\n{BEN}\r\n",
        f"\t{ADA}\t{BEN}",
        f"{ADA} and {BEN}.",
        f"<{ADA}>, <{BEN}>",
        f"mailto:{ADA}\u00a0'{BEN}'",
        f"To: {ADA}, ADA@EXAMPLE.ORG, {BEN}",
        f'"{ADA}" <{ADA}>; {BEN} <{BEN}>',
        f"1. {ADA}\n2) {BEN}",
        f"- {ADA}\n- {BEN}",
    ],
)
def test_addresses_in_any_usual_form(pasted):
    assert read_contacts(pasted) == [Contact(ADA), Contact(BEN)]


@pytest.mark.parametrize(
    ("pasted", "names"),
    [
        (f"Ada <{ADA}>, Ben O'Neil <{BEN}>", ["Ada", "Ben O'Neil"]),
        (f'"Lee, Ada" <{ADA}>, {BEN}', ["Lee, Ada", None]),
        (f"Lee, Ada <{ADA}>; Roe, Ben <{BEN}>", ["Lee, Ada", "Roe, Ben"]),
        (f"ada.lee <{ADA}>, {BEN}", ["ada.lee", None]),
        (f"Ada, {ADA}\n{BEN}\tBen", ["Ada", "Ben"]),
        (f"{ADA} (Ada), {BEN} (Ben)", ["Ada", "Ben"]),
        (f"Ada\t{ADA}\nBen: {BEN}", ["Ada", "Ben"]),
        (f"Ada [mailto:{ADA}]; =?utf-8?q?Zo=C3=AB?= <{BEN}>", ["Ada", "Zoë"]),
    ],
)
def test_names_come_along(pasted, names):
    assert read_contacts(pasted) == [Contact(ADA, names[0]), Contact(BEN, names[1])]


@pytest.mark.parametrize(
    ("pasted", "culprit"),
    [
        (f"{ADA}, ben", "“ben”"),
        (f"ben.example.org, {ADA}", "“ben.example.org”"),
        (f"ben.example.org {ADA}", "“ben.example.org”"),
        (f"{ADA}, ben@example", "“ben@example”"),
        (f"Ada <{ADA}>, Cy, Ben <{BEN}>", "“Cy”"),
        ("ada@@example.org", "“ada@@example.org”"),
        ("x" * 6000, "5000 characters"),
    ],
)
def test_a_mistake_is_named_and_not_skipped(pasted, culprit):
    with pytest.raises(RefusedError, match=culprit):
        read_contacts(pasted)
