import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from pbem.db.tables import LogEntry
from pbem.mail.outgoing import outbox
from tests.support.databases import on_both_databases
from tests.support.mail import running_smtp_server
from tests.support.world import SENDER, address


def test_many_mails_share_one_connection(world):
    world.start("Ada", "Ben", "Cy")
    assert len(world.send()) == 3
    assert len(world.smtp.connections) == 1


@on_both_databases
def test_a_refusal_of_our_sender_keeps_the_mail_queued_however_long_it_lasts(world, caplog):
    world.smtp.refusals[SENDER] = "550 5.1.1 not your address"
    match = world.start("Ada", "bot")
    for _time in range(5):
        world.wait(days=3)
    assert (match.deadline("Ada"), world.health()[0]) == (None, 503)
    assert "not your address" in caplog.text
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
def test_tls_is_verified_before_the_password_is_given(
    make_world, monkeypatch, tmp_path, caplog, scheme
):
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
        assert "CERTIFICATE_VERIFY_FAILED" in caplog.text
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
