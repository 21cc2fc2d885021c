"""Every button that posts, with a way to reach it and the kind of person who may press it."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from pbem.db.tokens import Purpose
from pbem.mail.outgoing.mailbox import mailbox_key
from tests.support.browser import Page
from tests.support.league import League
from tests.support.world import address


class Needs(Enum):
    COOKIE = auto()
    """Any browser that has opened the page."""
    ONE_TIME_LINK = auto()
    """That, and a mailed link."""
    SIGN_IN = auto()
    ROLE = auto()
    """Being signed in as the host, an organiser or the operator."""
    LINK = auto()


@dataclass
class Post:
    needs: Needs
    actor: str | None
    page: Page
    label: str
    typed: dict
    asks_first: bool = False
    """Whether it removes someone or something."""

    def filled(self):
        return self.page.filled(self.label, **self.typed)


def _post(needs, actor, page, label, /, asks_first=False, **typed):
    return Post(needs, actor, page, label, typed, asks_first)


def _signed_in(path, label, /, **typed):
    return lambda world: _post(
        Needs.SIGN_IN, "Ada", world.signed_in("Ada").open(path), label, **typed
    )


def _ask_for_a_link(world):
    return _post(Needs.COOKIE, None, world.open("/sign-in"), "Mail me", address=address("Ada"))


def _sign_in(world):
    world.open("/sign-in").press(address=address("Ada"))
    return _post(Needs.ONE_TIME_LINK, "Ada", world.open(world.mail("Ada").links("in")[0]), "")


def _type_a_code(world):
    page = world.open("/sign-in").press(address=address("Ada"))
    code = re.search(r"\d{4} \d{4}", world.mail("Ada").words)[0]
    return _post(Needs.COOKIE, None, page, "Use this code", code=code)


def _sign_out(world):
    return _post(Needs.COOKIE, None, world.signed_in("Ada").open("/settings"), "Sign out")


def _confirm_address(world):
    world.signed_in("Ada").open("/settings").press("Save", address=address("New"))
    return _post(Needs.ONE_TIME_LINK, "Ada", world.open(world.mail("New").links("address")[0]), "")


def _mail_again(world):
    browser = world.signed_in("Ada")
    world.change_player("Ada", mail_trouble="bad_address")
    return _post(Needs.SIGN_IN, "Ada", browser.open("/settings"), "there again")


def _revoke_key(world):
    keys = world.signed_in("Ada").open("/settings/keys").press("Make", label="Bot")
    return _post(Needs.SIGN_IN, "Ada", keys, "revoke", asks_first=True)


def _invite(world):
    friends = f"{address('Ben')}, {address('Cy')}"
    return world.signed_in("Ada").open("/matches/new").press("Invite", friends=friends)


def _lobby(label, /, **typed):
    return lambda world: _post(Needs.ROLE, "Ada", _invite(world), label, **typed)


def _after_an_answer(world, answer):
    lobby = _invite(world)
    world.open(world.mail("Ben").link("Answer")).press(answer)
    return lobby.browser.open(lobby.url)


def _ask_again(world):
    return _post(Needs.ROLE, "Ada", _after_an_answer(world, "Not this time"), "once more")


def _free_a_seat(world):
    return _post(Needs.ROLE, "Ada", _after_an_answer(world, "Yes"), "Free this", asks_first=True)


def _open_table(world):
    return world.signed_in("Ada").open("/matches/new").press("Invite", free=2)


def _sit_down(world):
    _open_table(world)
    return _post(Needs.SIGN_IN, "Ben", world.signed_in("Ben").open("/tables"), "Take a seat")


def _sit_down_by_link(world):
    world.signed_in("Ben").open("/tables").press("Mail me new")
    _open_table(world)
    world.skip()
    return _post(Needs.LINK, "Ben", world.open(world.mail("Ben").links("t")[0]), "Take a seat")


def _invitation(label, link="Answer", /, **typed):
    def reach(world):
        _invite(world)
        return _post(Needs.LINK, "Ben", world.open(world.mail("Ben").link(link)), label, **typed)

    return reach


def _seat(label, path="", /, **typed):
    def reach(world):
        page = world.open(world.start("Ada", "Ben").seat_url("Ada") + path)
        return _post(Needs.LINK, "Ada", page, label, **typed)

    return reach


def _after_moving(label, /, **typed):
    def reach(world):
        world.start("Ada", "Cy")
        return _post(Needs.LINK, "Ada", world.start("Ada", "Ben").move("Ada"), label, **typed)

    return reach


def _move_by_link(world):
    world.start("Ada", "Ben")
    return _post(Needs.LINK, "Ada", world.open(world.mail("Ada").links("m")[0]), "")


def _rematch(world):
    result = world.start("Ada", "Ben").page("Ada").follow("Resign").press()
    return _post(Needs.LINK, "Ada", result, "rematch")


def _book(world):
    return _post(Needs.LINK, "Ada", world.signed_in("Ada").open("/away"), "Book", days=2)


def _come_back(world):
    booked = world.signed_in("Ada").open("/away").press("Book", days=2)
    return _post(Needs.LINK, "Ada", booked, "I’m back", asks_first=True)


def _unsubscribe(world):
    world.signed_in("Ada")
    token = world.site.signer.sign(Purpose.UNSUBSCRIBE, world.player("Ada"), text="all")
    return _post(Needs.LINK, "Ada", world.open(f"/u/{token}"), "Yes", asks_first=True)


def _new_league(world, name):
    form = world.signed_in(name).open("/leagues/new")
    return form.press("preview", name="Club", roster=address("Ben"))


def _create_league(world):
    return _post(Needs.SIGN_IN, "Ada", _new_league(world, "Ada"), "Create")


def _join_signed_in(world):
    link = _new_league(world, "Org").press("Create").link("/join/")
    return _post(Needs.SIGN_IN, "Ada", world.signed_in("Ada").open(link), "Join")


def _ask_to_join(world):
    link = _new_league(world, "Org").press("Create").link("/join/")
    return _post(Needs.COOKIE, None, world.open(link), "Join", address=address("Ada"))


def _league_invitation(label, link, /, **typed):
    def reach(world):
        _new_league(world, "Org").press("Create")
        return _post(Needs.LINK, "Ben", world.open(world.mail("Ben").link(link)), label, **typed)

    return reach


def _enrol(world):
    _new_league(world, "Org").press("Create")
    sent = world.reply(world.mail("Ben"), "If it is only one move a day, why not")
    link = next(mail for mail in sent if mail.kind == "message").link("Enrol")
    return _post(Needs.LINK, "Org", world.open(link), "Enrol")


def _member(label):
    return lambda world: _post(
        Needs.LINK, "Ada", League(world, 2).own_page("Ada"), label, asks_first=True
    )


def _on_a_ladder(label):
    return lambda world: _post(
        Needs.LINK, "Ben", League(world, 2, format="ladder").own_page("Ben"), label
    )


def _organiser(label, /, **typed):
    def reach(world):
        page = world.signed_in("Org").open(f"{League(world, 2).url}/organise")
        return _post(Needs.ROLE, "Org", page, label, **typed)

    return reach


def _start_season(world):
    organise = _new_league(world, "Org").press("Create")
    world.signed_in("Ben").open(organise.link("/join/")).press("Join")
    return _post(Needs.ROLE, "Org", organise.browser.open(organise.url), "Yes, start")


def _asked_to_organise(world):
    page = _organiser("")(world).page.press("Ask them", address=address("Dee"))
    return page, world.open(world.mail("Dee").link("Answer"))


def _with_second_organiser(label):
    def reach(world):
        page, question = _asked_to_organise(world)
        question.press("Yes")
        return _post(Needs.ROLE, "Org", page.browser.open(page.url), label, asks_first=True)

    return reach


def _members(label, who=None, first=None, /, **typed):
    """On the page of all members, or of one. Ben is invited, and Cy has joined."""

    def reach(world):
        organise = _new_league(world, "Org").press("Create")
        world.signed_in("Cy").open(organise.link("/join/")).press("Join")
        page = organise.follow("Members")
        if first:
            page = page.follow(who).press(first, reason="Agreed")
        return _post(Needs.ROLE, "Org", page.follow(who) if who else page, label, **typed)

    return reach


def _invite_all_again(world):
    return _post(Needs.ROLE, "Org", _new_league(world, "Org").press("Create"), "all again")


def _in_a_season(path, label, who=None, /, **typed):
    def reach(world):
        league = League(world, 6, division=3, at_once=1)
        page = world.signed_in("Org").open(f"{league.url}/organise/{path}")
        name = who and league.matches()[0].awaited[0]
        return _post(Needs.ROLE, "Org", page.follow(name) if who else page, label, **typed)

    return reach


def _ruling(label, /, **typed):
    def reach(world):
        league = League(world, 2)
        page = world.signed_in("Org").open(league.ruling_url(league.matches()[0]))
        return _post(Needs.ROLE, "Org", page, label, reason="Agreed", **typed)

    return reach


def _operator(label, refusal=None, asks_first=True, **typed):
    def reach(world):
        world.start("Ada", "Ben", "Cy")
        if refusal:
            world.smtp.refuse_all("RCPT", refusal)
            world.send()
        page = world.signed_in("Op").open("/operator")
        return _post(Needs.ROLE, "Op", page, label, asks_first=asks_first, **typed)

    return reach


def _mailbox_reply(world):
    mail = world.open(f"/mailbox/{mailbox_key(world.site)}").press("Play against bots")
    return _post(Needs.COOKIE, None, mail, "Send the reply", reply="help")


def _first_match(world):
    inbox = world.open(f"/mailbox/{mailbox_key(world.site)}")
    return _post(Needs.COOKIE, None, inbox, "Play against bots")


# By endpoint, and then by a word for the button.
POSTS = {
    "sign_in.request_link": {"": _ask_for_a_link},
    "sign_in.sign_in": {"": _sign_in},
    "sign_in.sign_in_by_code": {"": _type_a_code},
    "sign_in.sign_out": {"": _sign_out},
    "sign_in.introduce_self": {"": _signed_in("/welcome", "Continue", name="Adele")},
    "sign_in.change_address": {"": _confirm_address},
    "settings.change": {
        "all": _signed_in("/settings", "Save", name="Adele", quiet="on", tables="on"),
        "address": _signed_in("/settings", "Save", address=address("New")),
        "mail": _signed_in("/settings", "Save", delivery="digest"),
        "links": _signed_in("/settings", "Switch off", asks_first=True),
        "again": _mail_again,
    },
    "own_data.change_keys": {
        "make": _signed_in("/settings/keys", "Make", label="Bot"),
        "revoke": _revoke_key,
    },
    "own_data.delete": {"": _signed_in("/settings/delete", "Yes", asks_first=True)},
    "hosting.create": {"": _signed_in("/matches/new", "Invite", friends=address("Ben"))},
    "hosting.arrange": {
        "remind": _lobby("Remind"),
        "bot": _lobby("Let a bot play", asks_first=True),
        "replace": _lobby("Invite", friend=address("Dee"), asks_first=True),
        "cancel": _lobby("call it off", asks_first=True),
        "offer": _lobby("Let any member", asks_first=True),
        "ask-again": _ask_again,
        "free": _free_a_seat,
        "bots": lambda world: _post(Needs.ROLE, "Ada", _open_table(world), "fill them", True),
    },
    "open_tables.choose_mail": {"": _signed_in("/tables", "Mail me new")},
    "open_tables.sit_down": {"": _sit_down},
    "open_tables.sit_down_by_link": {"": _sit_down_by_link},
    "operator.change_site": {"": _operator("Save", asks_first=False, value="Tuesday Club")},
    "guests.accept": {"": _invitation("Yes")},
    "guests.decline": {"": _invitation("Not this time")},
    "guests.refuse": {"": _invitation("Stop all", "Never get", asks_first=True)},
    "seats.move_by_form": {"": _seat("Play the")},
    "seats.move_by_link": {"": _move_by_link},
    "seat_forms.resign": {"": _seat("Yes", "/resign", asks_first=True)},
    "seat_forms.rematch": {"": _rematch},
    "seat_forms.plan": {"": _after_moving("Save my plan", plan="done")},
    "seat_forms.save_notes": {"": _seat("Keep these notes", notes="Buy red")},
    "seat_forms.mail_waiting_turns": {"": _after_moving("Next match")},
    "seat_forms.say": {"": _seat("Say it", text="Good luck")},
    "seat_forms.mute": {"": _seat("Mute", asks_first=True)},
    "seat_forms.give_a_day": {"": _seat("a day")},
    "seat_forms.mail_sign_in_link": {"": _after_moving("all my matches")},
    "vacation.change": {"book": _book, "end": _come_back},
    "unsubscribing.unsubscribe": {"": _unsubscribe},
    "new_league.create": {"": _create_league},
    "joining.sign_up": {"signed-in": _join_signed_in, "by-mail": _ask_to_join},
    "joining.choose": {
        "join": _league_invitation("Yes", "Answer"),
        "sit-out": _member("sit it out"),
        "challenge": _on_a_ladder("Challenge"),
        "pair-me": _on_a_ladder("Yes, find them"),
        "leave": _member("Yes, leave"),
    },
    "joining.refuse": {"": _league_invitation("Stop all", "Never get", asks_first=True)},
    "organising.change": {
        "start": _start_season,
        "announce": _organiser("Send", text="Good luck"),
        "note": _organiser("Save my note", note="Do come"),
        "renew": _organiser("new link", asks_first=True),
        "replace": _organiser("Ask the sub", substitute=address("Dee"), reason="Ill"),
        "organiser": _organiser("Ask them", address=address("Dee")),
        "remove-organiser": _with_second_organiser("Yes, remove"),
        "stand-down": _with_second_organiser("Yes, stop"),
        "close": _organiser("Yes, close", asks_first=True),
    },
    "second_organiser.answer": {
        "": lambda world: _post(Needs.LINK, "Dee", _asked_to_organise(world)[1], "Yes")
    },
    "enrolling.enrol": {"": _enrol},
    "members.nudge_all": {"": _invite_all_again},
    "members.manage": {
        "invite": _members("invitation again", "Ben"),
        "correct": _members("this address", "Ben", address=address("Dee")),
        "uninvite": _members("Yes, withdraw", "Ben", asks_first=True),
        "sit-out": _members("they sit out", "Cy", asks_first=True),
        "remove": _members("Yes, remove", "Cy", asks_first=True, reason="Rude"),
        "take-back": _members("Take them back", "Cy", "Yes, remove"),
        "nudge": _in_a_season("members", "Nudge by mail", "whoever is awaited"),
    },
    "members.move": {"": _in_a_season("divisions", "Move them", reason="Agreed")},
    "ruling.rule": {
        "extend": _ruling("Extend"),
        "result": _ruling("Set the result", winner=2),
    },
    "operator.change": {
        "clocks": _operator("stop them"),
        "ban": _operator("ban Ada"),
        "mend": _operator("Use this address", "550 5.1.1 Unknown", address=address("New")),
        "erase": _operator("Erase Ada"),
        "working": _operator("as working", "550 5.1.1 Unknown", asks_first=False),
        "retry-all": _operator("Try again now", "550 Relaying denied", asks_first=False),
        "dead": _operator("stop their mail", "550 Relaying denied"),
    },
    "mailbox.reply": {"": _mailbox_reply},
    "mailbox.try_a_match": {"": _first_match},
}
