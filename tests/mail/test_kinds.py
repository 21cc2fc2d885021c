"""A kind of mail is one class and one template."""

import shutil

import pytest
from sqlmodel import select

from pbem.db import mails
from pbem.db.notices import notify
from pbem.db.tables import Notice
from pbem.mail.letters import templates
from pbem.settings.folder import TEMPLATES
from tests.support.databases import on_both_databases
from tests.support.world import address

MARKUP = "<b>Al</b> & {{ 1 }} %(x)s"


@pytest.fixture
def add_template(tmp_path, monkeypatch):
    """Kinds and templates that a test adds are gone after it."""
    folder = shutil.copytree(TEMPLATES / "mail", tmp_path / "templates" / "mail")
    monkeypatch.setattr("pbem.display.templating.TEMPLATES", folder.parent)
    monkeypatch.setattr(templates, "_environment", templates._environment.__wrapped__)
    monkeypatch.setattr(mails, "KINDS", dict(mails.KINDS))
    return lambda kind, source: (folder / f"{kind}.jinja").write_text(source)


def queue(world, mail, *names):
    player_ids = [world.player(name).id for name in names]
    with world.site.db.writing() as session:
        notify(session, world.now, mail, player_ids, "an occasion")


def notices(world):
    with world.site.db.reading() as session:
        return session.exec(select(Notice)).all()


def test_each_kind_has_its_template_and_each_template_its_kind():
    folder = TEMPLATES / "mail"
    names = {str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.jinja")}
    assert mails.KINDS.keys() <= names
    beginnings = ("frames/", "parts/", *(f"{kind}-" for kind in mails.KINDS))
    assert [name for name in names - mails.KINDS.keys() if not name.startswith(beginnings)] == []


def test_a_new_kind_takes_a_class_a_template_and_a_call(world, add_template):
    class Birthday(mails.Contents):
        kind = "birthday"
        takes_replies = False

        wisher: str

    add_template(
        "birthday",
        """{% set heading = _("A message from %(name)s", name=mail.wisher) %}
        {{ text(mail.wisher) }}
        {{ button(_("Go to your matches"), context.url("")) }}""",
    )
    world.signed_in("Ada")
    world.change_player("Ada", language="de")
    queue(world, Birthday(wisher=MARKUP), "Ada")

    (mail,) = world.send()
    assert (mail.kind, mail.subject) == ("birthday", f"Nachricht von {MARKUP}")
    assert mail.soup.h1.get_text() == mail.subject
    assert mail.soup.p.get_text() == MARKUP
    assert f"\n{MARKUP}\n" in mail.text
    assert mail.text_links == [mail.link("Zu deinen Partien")]
    assert "List-Unsubscribe" in mail.message
    assert "Reply-To" not in mail.message


def test_a_mail_whose_words_stand_outside_a_block_is_kept_back(make_world, add_template):
    world = make_world(PBEM_OPERATOR=address("Op"))
    add_template("digest", '{{ _("Unsubscribe") }}')
    world.start("Ada", "bot")
    world.send()
    queue(world, mails.Digest(asked_for=True), "Ada")
    (told,) = world.send()
    assert (told.recipient, "ValueError in letters/templates.py" in told.words) == (
        address("Op"),
        True,
    )


def test_two_kinds_cannot_share_a_name():
    with pytest.raises(TypeError, match="two kinds of mail are called turn"):

        class Again(mails.Contents):
            kind = "turn"


@on_both_databases
def test_a_mail_to_many_goes_once_to_each_and_under_its_own_id(world):
    for name in ("Ada", "Ben", "Cy"):
        world.signed_in(name)
    mail = mails.Restored(to_time=world.now)
    queue(world, mail, "Ada", "Ben")
    queue(world, mail, "Ben", "Cy")
    sent = world.send()
    assert [one.recipient for one in sent] == [address(name) for name in ("Ada", "Ben", "Cy")]
    assert len({one.message["Message-ID"] for one in sent}) == 3
    assert len({notice.nonce for notice in notices(world)}) == 3


def test_the_operator_sees_the_queue_in_plain_words(make_world):
    world = make_world(PBEM_OPERATOR=address("Op"))
    operator, _ada = world.signed_in("Op"), world.signed_in("Ada")
    queue(world, mails.SignIn(), "Ada")
    queue(world, mails.Closed(league="any", to_organiser=True), "Op")
    for news in (mails.Closed(league="any"), mails.Reopened(league="any")):
        queue(world, news, "Ada")
    text = operator.open("/operator").text
    for line in ("3 × News of a league The oldest", "1 × Sign in The oldest"):
        assert line in text
