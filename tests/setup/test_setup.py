"""`pbem setup`, with mail servers on loopback."""

import sys
from datetime import UTC, datetime, timedelta

import pytest

from pbem.settings import load_settings
from pbem.setup import providers
from pbem.setup.answers import Mailbox
from pbem.setup.providers import Provider, provider_of
from tests.support.commands import pbem
from tests.support.dovecot import ODD_PASSWORD
from tests.support.mail import free_port
from tests.support.nameserver import running_nameserver

FIRST_ANSWERS = ("play.example.org", "Tuesday Club", "op@example.org")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def by_flags(relay, tmp_path):
    """Runs it with `--yes`. None leaves a flag out."""

    def run(*more, **changes):
        (tmp_path / "password").write_text(f"{relay.password}\n")
        flags = {
            "base_url": "https://play.example.org",
            "name": "Tuesday Club",
            "operator": "op@example.org",
            "mail_from": "play@example.org",
            "smtp_url": f"smtp://play@example.org@127.0.0.1:{relay.port}",
            "password_file": tmp_path / "password",
        }
        words = [f"--{k.replace('_', '-')}={v}" for k, v in (flags | changes).items() if v]
        return pbem("setup", "--yes", *words, *(more or ["--no-dns"]))

    return run


def answering(*lines):
    return pbem("setup", "--no-dns", "--wait=1s", stdin="".join(f"{x}\n" for x in lines).encode())


def test_it_mails_writes_private_files_and_lets_the_operator_in(by_flags, relay, data, make_world):
    outcome = by_flags()
    assert (outcome.status, [mail.recipient for mail in relay.received]) == (0, ["op@example.org"])
    for name in ("settings.env", "Caddyfile", "pbem.service", "pbem.sqlite3"):
        assert (data / name).stat().st_mode & 0o777 == 0o600
    settings = load_settings()
    assert (settings.smtp.password, settings.trusted_proxy) == (ODD_PASSWORD, "127.0.0.1")
    assert (settings.imap, settings.reply_to) == (None, None)
    assert ODD_PASSWORD not in outcome.out + outcome.err
    assert "systemctl restart pbem" in outcome.out
    world = make_world(PBEM_BASE_URL="https://play.example.org", PBEM_SMTP_URL="")
    world.now = datetime.now(UTC)
    browser = world.browser()
    browser.open(outcome.out.split()[-1]).press().press("Continue", name="Op")
    assert "Tuesday Club" in browser.open("/operator").text


@pytest.mark.parametrize("password", ["it's", "ends in \\", ' "$HOME" # ', "'a'"])
def test_any_password_is_kept_as_it_is(by_flags, relay, password):
    relay.password = password
    assert by_flags().status == 0
    assert load_settings().smtp.password == password


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"base_url": None}, "--base-url is missing"),
        ({"base_url": "http://play.example.org"}, "begin with https://"),
        ({"base_url": "https://play.example.org{"}, "not a host name"),
        ({"base_url": "https://play.example.org:x"}, "--base-url"),
        ({"base_url": "192.0.2.7"}, "can get no certificate"),
        ({"smtp_url": "none"}, "mail needs a server"),
        ({"name": "x" * 61}, "more than 60"),
        ({"operator": "root"}, "--operator: “root” is not an email address"),
        ({"mail_from": "club@Hotmail.fr"}, "Outlook.com lets no program log in with a password"),
        ({"smtp_url": "smtp.office365.com"}, "as far as we know, Microsoft 365"),
        ({"smtp_url": None}, "--smtp-url is missing"),
        ({"password_file": None}, "give --password-file"),
        ({"password_file": "/no/such/file"}, "--password-file: cannot read"),
        ({"smtp_url": "smtp://ada:hunter2@127.0.0.1:{port}"}, "Check the password"),
        ({"smtp_url": "smtp://127.0.0.1:{closed}"}, "Check its name and port"),
        ({"imap_url": "imap://play@127.0.0.1:{closed}"}, "Check its name and port"),
        ({"operator": "gone@example.org"}, "refuses mail to gone@example.org"),
    ],
)
def test_a_mistake_names_its_cure_and_nothing_is_written(by_flags, relay, data, changes, complaint):
    relay.refusals["gone@example.org"] = "550 5.1.1 No such user"
    ports = {"port": relay.port, "closed": free_port()}
    urls = {k: v.format(**ports) for k, v in changes.items() if v and k in ("smtp_url", "imap_url")}
    outcome = by_flags(**changes | urls)
    assert (outcome.status, outcome.out, data.exists()) == (1, "", False)
    assert complaint in outcome.err.splitlines()[-1]
    assert "hunter2" not in outcome.err


def test_dns_only_warns(by_flags):
    with running_nameserver({"example.org.": "v=spf1 mx ~all"}) as nameserver:
        outcome = by_flags("--nameserver", nameserver)
    assert outcome.status == 0
    assert "DMARC: there is no record" in outcome.err
    assert "SPF" not in outcome.err


def test_it_asks_again_after_a_mistake_or_a_failure(relay):
    server = f"127.0.0.1:{relay.port}"
    mailbox = ("club@outlook.com", "play@example.org", server, "", "wrong", "none")
    again = ("", "", "", "", "", ODD_PASSWORD, "")
    outcome = answering("http://play.example.org", *FIRST_ANSWERS, *mailbox, *again)
    assert outcome.status == 0
    assert relay.logins == [("play@example.org", "wrong"), ("play@example.org", ODD_PASSWORD)]
    assert load_settings().base_url == "https://play.example.org"


def test_breaking_off_writes_nothing(data):
    outcome = answering(*FIRST_ANSWERS)
    assert (outcome.status, data.exists()) == (1, False)
    assert "nothing was written" in outcome.err


def test_a_second_run_keeps_all_that_it_is_not_told(by_flags, relay, data, tmp_path):
    by_flags(port=8123)
    file = data / "settings.env"
    lines = [line for line in file.read_text().splitlines() if "PASSWORD" not in line]
    own = ["# Büro", "PBEM_TICK=3s", f"PBEM_SMTP_PASSWORD_FILE={tmp_path / 'password'}"]
    file.write_bytes("\r\n".join([*own, *lines, ""]).encode("utf-16"))
    match = pbem("match", "new", "baron", "ada@example.org", "bot").out.strip()
    secret = (data / "secret").read_text()

    assert pbem("setup", "--yes", "--no-dns", "--operator=new@example.org").status == 0
    expected = [*own, *(line.replace("op@", "new@") for line in lines)]
    assert file.read_text().splitlines() == expected
    outcome = answering(*[""] * 8)
    assert (outcome.status, file.read_text().splitlines()) == (0, expected)
    assert "[Tuesday Club]" in outcome.err
    assert "--port 8123" in (data / "pbem.service").read_text()
    assert (pbem("match", "show", match).status, (data / "secret").read_text()) == (0, secret)


def test_a_failed_second_run_changes_nothing_and_no_other_host_gets_the_password(
    by_flags, relay, data
):
    by_flags()
    before, relay.logins[:] = (data / "settings.env").read_text(), []
    other = f"--smtp-url=smtp://play@example.org@localhost:{relay.port}"
    assert "give --password-file" in pbem("setup", "--yes", "--no-dns", other).err
    assert ((data / "settings.env").read_text(), relay.logins) == (before, [])


def test_a_new_address_gets_a_warning_about_old_links(by_flags):
    assert "earlier mails" not in by_flags().err + by_flags().err
    assert "begin with https://play.example.org" in by_flags(base_url="new.example.org").err


def test_a_database_that_is_away_is_found_before_any_mail(by_flags, relay, data, monkeypatch):
    monkeypatch.setenv("PBEM_DATABASE_URL", f"postgresql://127.0.0.1:{free_port()}/pbem")
    assert "check PBEM_DATABASE_URL" in by_flags().err
    assert (relay.received, data.exists()) == ([], False)


def test_the_site_that_this_machine_serves_is_not_replaced_unasked(by_flags, data, monkeypatch):
    by_flags()
    monkeypatch.setattr("pbem.setup.installation.INSTALLED_UNIT", data / "pbem.service")
    assert "offline" not in by_flags().err
    monkeypatch.setenv("PBEM_DATA", str(data.with_name("second")))
    assert f"take the site in {data} offline" in by_flags().err
    monkeypatch.delenv("PBEM_DATA")
    monkeypatch.setenv("XDG_DATA_HOME", str(home := data.with_name("home")))
    monkeypatch.setattr("pbem.settings.folder.CHECKOUT", None)
    outcome = by_flags()
    assert (outcome.status, home.exists()) == (1, False)
    assert f"PBEM_DATA={data}" in outcome.err


def test_what_the_environment_sets_reaches_the_service(by_flags, data, monkeypatch):
    monkeypatch.setenv("PBEM_SECRET", "from outside")
    monkeypatch.setenv("PBEM_OPERATOR", "old@example.org")
    assert "your environment sets PBEM_OPERATOR" in by_flags().err
    settings = load_settings({"PBEM_DATA": str(data)})
    assert (settings.secret, settings.operator) == ("from outside", "op@example.org")


def test_a_providers_cap_comes_and_goes_with_it_but_the_operators_own_stays(by_flags, data):
    assert "app password" in by_flags(mail_from="club@gmail.com").err
    assert load_settings().mail_caps == {timedelta(days=1): 450}
    by_flags()
    assert load_settings().mail_caps == {}
    with (data / "settings.env").open("a") as file:
        file.write("PBEM_MAILS_A_DAY=100\n")
    by_flags(mail_from="club@gmail.com")
    assert load_settings().mail_caps == {timedelta(days=1): 100}


@pytest.mark.parametrize(
    ("domain", "host", "name"),
    [
        ("gmail.com", "", "Gmail"),
        ("gmail.com", "smtp.gmail.com", "Gmail"),
        ("example.org", "smtp.gmail.com", "Google Workspace"),
        ("example.org", "smtp.ionos.de", "IONOS"),
        ("gmx.de", "email-smtp.eu-central-1.amazonaws.com", "Amazon SES"),
        ("notgmail.com", "smtp.example.org", ""),
    ],
)
def test_a_provider_is_known_by_its_server_or_else_by_its_domain(domain, host, name):
    assert provider_of(domain, host).name == name


def test_every_provider_with_a_domain_has_both_servers_with_tls():
    for provider in providers.all_providers():
        if provider.domains and provider.takes_password:
            mailbox = Mailbox(f"club@{provider.domains[0]}")
            assert mailbox.usual_server("smtp").scheme in ("smtps", "smtp+starttls")
            assert mailbox.usual_server("imap").scheme == "imaps"


def test_the_unit_fits_this_installation(by_flags, tmp_path, monkeypatch):
    monkeypatch.setenv("PBEM_DATA", str(data := tmp_path / "our 100% club"))
    assert f"'{data}'/Caddyfile" in by_flags(base_url="http://localhost:8000").out
    unit = (data / "pbem.service").read_text().splitlines()
    assert f"ExecStart={sys.executable} -m pbem serve --port 8001" in unit
    assert f'Environment="PBEM_DATA={tmp_path}/our 100%% club"' in unit
    assert f"User={data.owner().replace('root', 'pbem')}" in unit


class TestWithAMailbox:
    @pytest.fixture(autouse=True)
    def _a_provider_on_loopback(self, relay, dovecot, monkeypatch):
        smtp, imap = f"127.0.0.1:{relay.port}", f"127.0.0.1:{dovecot.port}"
        provider = Provider("Ours", ["example.org"], smtp, imap, first="Switch it on.")
        monkeypatch.setattr(providers, "all_providers", lambda: [provider])
        relay.forward = lambda raw: b"To: op@" in raw or dovecot.deliver(raw)

    def test_a_known_provider_takes_five_answers(self, dovecot):
        dovecot.deliver(b"Subject: a player's reply\r\n\r\nstop")
        outcome = answering(*FIRST_ANSWERS, "play@example.org", ODD_PASSWORD)
        assert (outcome.status, "Switch it on." in outcome.err) == (0, True)
        settings = load_settings()
        assert (settings.reply_to, settings.token_in_subject) == ("play@example.org", False)
        assert (settings.imap.password, dovecot.unread) == (ODD_PASSWORD, [1])

    def test_one_password_is_mended_for_both_servers(self):
        assert answering(*FIRST_ANSWERS, "play@example.org", "wrong", ODD_PASSWORD).status == 0
        assert load_settings().imap.password == ODD_PASSWORD

    @pytest.mark.parametrize("how", ["refused", "lost"])
    def test_without_plus_addresses_the_subject_is_used(self, relay, dovecot, how):
        if how == "refused":
            relay.refuse = lambda _stage, to: "550 5.1.1 No such user" if "+" in to else None
        relay.forward = lambda raw: b"To: play@" in raw and dovecot.deliver(raw)
        assert answering(*FIRST_ANSWERS, "play@example.org", ODD_PASSWORD).status == 0
        assert load_settings().token_in_subject

    def test_mail_that_never_comes_back_is_a_failure(self, by_flags, relay, dovecot, data):
        relay.forward = lambda raw: None
        outcome = by_flags(imap_url=dovecot.url, wait="1s")
        assert (outcome.status, data.exists()) == (1, False)
        assert "has not come back" in outcome.err

    def test_replies_can_be_turned_on_and_off(self, by_flags, dovecot):
        by_flags()
        assert load_settings().reply_to is None
        assert pbem("setup", "--yes", "--no-dns", "--imap-url", dovecot.url).status == 0
        assert pbem("setup", "--yes", "--no-dns").status == 0
        settings = load_settings()
        assert (settings.imap.password, settings.smtp.password) == ("secret", ODD_PASSWORD)
        assert pbem("setup", "--yes", "--no-dns", "--imap-url=none").status == 0
        assert (load_settings().imap, load_settings().reply_to) == (None, None)
