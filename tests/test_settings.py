from datetime import timedelta

import pytest

from pbem.errors import SettingError
from pbem.settings import load_settings


@pytest.fixture
def load(tmp_path):
    return lambda **settings: load_settings({"PBEM_DATA": str(tmp_path), **settings})


def test_the_secret_is_made_once_and_kept_private(load, tmp_path):
    assert load().secret == load().secret == (tmp_path / "secret").read_text()
    assert (tmp_path / "secret").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_read_however_it_was_saved_and_the_environment_wins(load, tmp_path, encoding):
    text = 'PBEM_TICK=3s\r\n# ours\r\nexport PBEM_MAIL_FROM = "Spielbüro <a@example.org>"\r\n'
    (tmp_path / "settings.env").write_bytes(text.encode(encoding))
    assert load().tick == timedelta(seconds=3)
    assert load().mail_from.display_name == "Spielbüro"
    assert load(PBEM_TICK="1m").tick == timedelta(minutes=1)


def test_smtp_closes_the_signup_and_its_password_is_decoded(load):
    settings = load(PBEM_SMTP_URL="smtps://a@b.org:p%2Fw@host", PBEM_MAIL_FROM="a@example.org")
    assert (settings.smtp.user, settings.smtp.password, settings.smtp.port) == (
        "a@b.org",
        "p/w",
        465,
    )
    assert load().open_signup
    assert not settings.open_signup


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_password_is_taken_as_typed(load, tmp_path, encoding):
    typed, url, file = "Grüße/ #?[%41$x", "imaps://ada:old@host", tmp_path / "password"
    file.write_bytes(f"{typed}\r\n \r\n".encode(encoding))
    assert load(PBEM_IMAP_URL=url, PBEM_IMAP_PASSWORD=f" {typed} ").imap.password == f" {typed} "
    assert load(PBEM_IMAP_URL=url, PBEM_IMAP_PASSWORD_FILE=str(file)).imap.password == typed
    assert load(PBEM_SECRET_FILE=str(file)).secret == typed
    for line in (typed, f"'{typed}'"):
        (tmp_path / "settings.env").write_bytes(f"PBEM_IMAP_PASSWORD={line}\r\n".encode(encoding))
        assert load(PBEM_IMAP_URL=url).imap.password == typed
    server = load(
        PBEM_IMAP_URL="imaps://ada:a/ #?[%ü@host/Züge", PBEM_DATA=str(tmp_path / "2")
    ).imap
    assert (server.password, server.host, server.folder) == ("a/ #?[%ü", "host", "Züge")


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("PBEM_TICK", "soon", "PBEM_TICK.*Write 90s"),
        ("PBEM_BASE_URL", "play.example.org", "PBEM_BASE_URL.*https://"),
        ("PBEM_SIGNUP", "closed", "neither open nor invitation"),
        ("PBEM_OPERATOR", "root", "PBEM_OPERATOR.*not an email address"),
        ("PBEM_SMTP_URL", "smtp://host:25", "PBEM_MAIL_FROM is needed"),
        ("PBEM_SMTP_URL", "smtp://ada:hunter2/x", "host:port"),
        ("PBEM_SMTP_HELO", "[127.0.0.1]", "PBEM_SMTP_HELO.*not a host name"),
        ("PBEM_IMAP_PASSWORD_FILE", "/no/such/file", "PBEM_IMAP_PASSWORD_FILE: cannot read"),
    ],
)
def test_a_mistake_is_named_and_no_password_with_it(load, name, value, complaint):
    with pytest.raises(SettingError, match=complaint) as error:
        load(**{name: value})
    assert "hunter2" not in str(error.value)
