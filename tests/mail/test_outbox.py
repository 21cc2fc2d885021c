import ssl
from datetime import timedelta

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from sqlmodel import select

from pbem.db.tables import LogEntry, Notice
from pbem.mail.outgoing import outbox
from tests.support.databases import on_both_databases
from tests.support.mail import running_smtp_server
from tests.support.world import SENDER, START, address


def notices(world):
    with world.site.db.reading() as session:
        return list(session.exec(select(Notice)))


def test_many_mails_share_one_connection(world):
    world.start("Ada", "Ben", "Cy")
    assert len(world.send()) == 3
    assert len(world.smtp.connections) == 1


@on_both_databases
def test_retries_double_up_to_an_hour_and_a_refusal_of_24_hours_is_final(world):
    world.smtp.refusals[address("Ada")] = "451 4.3.0 try later"
    match = world.start("Ada", "bot")
    waits = []
    world.send()
    while due_at := notices(world)[0].due_at:
        assert match.deadline("Ada") is None
        waits.append((due_at - world.now).total_seconds())
        world.now = due_at
        world.send()
    assert waits[:9] == [30, 60, 120, 240, 480, 960, 1920, 3600, 3600]
    assert timedelta(hours=24) <= world.now - START < timedelta(hours=25)
    assert notices(world)[0].status == "failed"
    assert match.deadline("Ada") == world.now + timedelta(days=3)


def test_a_bad_address_fails_at_once_and_holds_nobody_up(world):
    world.smtp.refusals[address("Ada")] = "550 5.1.1 no such user"
    match = world.start("Ada", "Ben")
    assert [mail.recipient for mail in world.send()] == [address("Ben")]
    assert match.deadline("Ada") == match.deadline("Ben") == START + timedelta(days=3)


@pytest.mark.parametrize(
    ("who", "reply"),
    [(SENDER, "550 5.7.1 not your address"), (address("Ada"), "554 5.7.1 Relay access denied")],
)
@on_both_databases
def test_a_refusal_of_us_keeps_the_mail_queued_and_tells_the_operator(world, caplog, who, reply):
    world.smtp.refusals[who] = reply
    match = world.start("Ada", "bot")
    for _day in range(5):
        world.wait(days=1)
    assert match.deadline("Ada") is None
    assert reply[4:] in caplog.text
    world.smtp.refusals.clear()
    assert [mail.kind for mail in world.wait(hours=1)] == ["turn"]


def test_mail_waits_for_a_server_that_is_down(world):
    world.smtp.stop()
    world.start("Ada", "Ben")
    assert world.send() == []
    world.smtp.start()
    assert len(world.wait(seconds=30)) == 2


def test_mail_waits_until_there_is_a_base_url(make_world):
    world = make_world(PBEM_BASE_URL="")
    world.start("Ada", "bot")
    assert world.send() == []
    world.site.remember_base_url("http://later.example.org")
    assert world.send()[0].seat_link.startswith("http://later.example.org/s/")


@on_both_databases
def test_a_crash_after_sending_repeats_the_mail_with_the_same_message_id(world, monkeypatch):
    def crash(*_arguments):
        raise SystemExit

    world.start("Ada", "bot")
    with monkeypatch.context() as patch:
        patch.setattr(outbox.queue, "mark_sent", crash)
        with pytest.raises(SystemExit):
            world.send()
    assert world.wait(seconds=59) == []
    world.wait(seconds=1)
    first, second = world.smtp.received
    assert first.message["Message-ID"] == second.message["Message-ID"]


def test_a_mail_that_cannot_be_written_does_not_stop_the_others(world):
    broken = world.start("Ada", "bot")
    world.start("Ben", "bot")
    with world.site.db.writing() as session:
        session.get(LogEntry, (broken.id, 0)).body = {}
    assert [mail.recipient for mail in world.send()] == [address("Ben")]


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("scheme", ["smtps", "smtp+starttls"])
def test_tls_is_verified_before_the_password_is_given(make_world, monkeypatch, tmp_path, scheme):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    logins = []

    def authenticate(_server, _session, _envelope, _mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    tls = {"ssl_context" if scheme == "smtps" else "tls_context": context}
    with running_smtp_server(**tls, authenticator=authenticate, auth_require_tls=False) as server:
        world = make_world(PBEM_SMTP_URL=f"{scheme}://ada:s%40fe@127.0.0.1:{server.port}")
        world.start("Ada", "bot")
        world.send()
        assert "CERTIFICATE_VERIFY_FAILED" in notices(world)[0].error
        assert logins == []
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        world.wait(seconds=30)
        assert (logins, len(server.received)) == ([(b"ada", b"s@fe")], 1)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("without", ["LOGIN", "PLAIN"])
def test_any_password_is_sent_as_typed_and_never_logged(make_world, caplog, without):
    typed, logins = "Grüße/ #?[%41", []

    def authenticate(_server, _session, _envelope, _mechanism, login):
        logins.append(login.password.decode())
        return AuthResult(success=False, handled=False, message=f"535 Not {logins[0]}")

    options = {"auth_exclude_mechanism": [without], "auth_require_tls": False}
    with running_smtp_server(authenticator=authenticate, enable_SMTPUTF8=True, **options) as server:
        url = f"smtp://ada@127.0.0.1:{server.port}"
        world = make_world(PBEM_SMTP_URL=url, PBEM_SMTP_PASSWORD=typed)
        world.start("Ada", "bot")
        world.send()
    assert logins == [typed]
    assert "535 Not …" in caplog.text
    assert typed not in caplog.text + world.health()[1]
