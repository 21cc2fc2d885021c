"""Addresses as people paste them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header, make_header

from sqlmodel import Session, col, select

from pbem.db.tables import Player
from pbem.errors import RefusedError
from pbem.language import _, current_language, speaking
from pbem.players.profiles import add_players, looks_like_address, new_player
from pbem.text.addresses import clean_address
from pbem.text.own_links import without_own_links
from pbem.text.plain import LONGEST_NAME, one_line

LONGEST_PASTE = 5000
_MOST_ENCODED_WORDS = 10
# `email.utils.getaddresses` reads only well-formed headers, and people paste much else.
_IN_ADDRESS = r"""[^\s<>()\[\],;:"“”]"""
# Looking behind keeps these two from starting again at every letter of a word, or every blank.
_ADDRESS = re.compile(rf"(?:mailto:)?(?<!{_IN_ADDRESS})({_IN_ADDRESS}*@{_IN_ADDRESS}*)")
_BREAK_BEFORE_ADDRESS = re.compile(r"(?<!\s)[^\S\n]*+\n\s*+(?=<)")
_TRAILING_NAME = re.compile(r"[ \t]*\(([^()@]*)\)")
_LEAD_IN = re.compile(r"^\s*(?:(?:to|cc|an):|\d+[.)]\s)", re.I)
_LIKE_A_DOMAIN = re.compile(r"\w\.[a-z]{2,}(?:\s|,|$)")
_DECORATION = " \t\n<>()[],;:\"'“”‘’-•*"


@dataclass(frozen=True)
class Contact:
    address: str
    name: str | None = None
    language: str | None = None
    zone: str | None = None
    """This and the language set up someone who is new here, and nobody else."""
    division: str | None = None


def read_contacts(text: str) -> list[Contact]:
    """Return the contacts in pasted text, however they are separated.

    It reads `ada@…`, `Ada <ada@…>`, `"Lee, Ada" <ada@…>` and `ada@… (Ada)`.
    """
    if len(text) > LONGEST_PASTE:
        raise RefusedError(_("That is more than %(most)d characters.", most=LONGEST_PASTE))
    contacts: dict[str, Contact] = {}
    for line in _BREAK_BEFORE_ADDRESS.sub(" ", text).splitlines():
        for contact in _read_line(_LEAD_IN.sub("", line)):
            # Some programs write the address twice, once in place of the name.
            contacts.setdefault(contact.address.lower(), contact)
    return list(contacts.values())


def read_contact(text: str) -> Contact:
    contacts = read_contacts(text)
    if len(contacts) != 1:
        raise RefusedError(_("Please give exactly one email address."))
    return contacts[0]


def player_for_contact(session: Session, contact: Contact, zone: str) -> Player:
    return players_for_contacts(session, [contact], zone)[0]


def players_for_contacts(
    session: Session, contacts: Sequence[Contact], zone: str = "UTC"
) -> list[Player]:
    """Find or add each contact's player, in a few statements, since the whole site waits."""
    keys = [contact.address.lower() for contact in contacts]
    stored = session.exec(select(Player).where(col(Player.address_key).in_(keys)))
    players, new = {player.address_key: player for player in stored}, []
    for key, contact in zip(keys, contacts, strict=True):
        if key not in players:
            with speaking(contact.language or current_language()):
                players[key] = new_player(contact.address, contact.zone or zone)
            new.append(players[key])
    add_players(session, new)
    return [players[key] for key in keys]


def enrol(session: Session, contact: Contact) -> Player:
    return enrol_contacts(session, [contact])[0]


def enrol_contacts(session: Session, contacts: Sequence[Contact]) -> list[Player]:
    """Make the contacts members of the site without asking them, as the operator may."""
    players = players_for_contacts(session, contacts)
    for player, contact in zip(players, contacts, strict=True):
        if player.banned:
            raise RefusedError(
                f"{contact.address} is banned: lift that on the operator's page first"
            )
        if contact.name and not player.introduced:
            player.name = contact.name
        player.member = True
    return players


def adopt_typed_name(player: Player, typed: str | None) -> None:
    """Give a newcomer the name that their host typed, as the invitation's page suggests it."""
    if typed and not (player.introduced or player.member):
        player.name = typed


def usable_name(text: str) -> str | None:
    name = one_line(_without_encoded_words(text))[:LONGEST_NAME].strip()
    name = without_own_links(name)
    return name if name and not looks_like_address(name) else None


def _read_line(line: str) -> list[Contact]:
    found = list(_ADDRESS.finditer(line))
    addresses = [clean_address(match[1].strip("'‘’").rstrip(".")) for match in found]
    if len(found) == 1:
        # A row from a table: whatever stands beside its one address is the name.
        rest = (line[: found[0].start()] + line[found[0].end() :]).strip(_DECORATION + ".")
        if rest[:1].isupper() and not _LIKE_A_DOMAIN.search(rest):
            return [Contact(addresses[0], usable_name(re.sub(r'[\t;"]', " ", rest)))]
    contacts, position = [], 0
    for match, address in zip(found, addresses, strict=True):
        name = _name_before(line[position : match.start()], ";" if ";" in line else ",")
        position = match.end()
        if trailing := _TRAILING_NAME.match(line, position):
            name, position = name or trailing[1], trailing.end()
        contacts.append(Contact(address, usable_name(name)))
    _refuse_leftover(line[position:])
    return contacts


def _name_before(gap: str, separator: str) -> str:
    """Return the name at the end of the text between two addresses. Refuse anything else there."""
    if quoted := re.search(r'["“]([^"“”]+)["”]\s*+[<,;]?\s*+$', gap):
        _refuse_leftover(gap[: quoted.start()])
        return quoted[1]
    *earlier, name = gap.split(separator)
    for text in earlier:
        _refuse_leftover(text)
    bracketed = name.rstrip().endswith(("<", "["))
    name = re.sub(r"^(?:and|und|&)(?:\s|$)", "", name.strip(">,; \t")).strip(_DECORATION)
    if not bracketed and _LIKE_A_DOMAIN.search(name):
        _refuse_leftover(name)
    return name


def _refuse_leftover(text: str) -> None:
    if leftover := text.strip(_DECORATION + ".\r"):
        raise RefusedError(
            _("“%(text)s” is not an email address: it has no @.", text=one_line(leftover)[:80])
        )


def _without_encoded_words(text: str) -> str:
    if not 1 <= text.count("=?") <= _MOST_ENCODED_WORDS:
        return text
    try:
        return str(make_header(decode_header(text)))
    except (HeaderParseError, LookupError, ValueError):
        return text
