import pytest

from tests.support.chromium import serving
from tests.support.commands import pbem
from tests.support.mail import free_port
from tests.support.nameserver import running_nameserver

RECORDS = {
    "example.org.": "v=spf1 mx ~all",
    "club._domainkey.example.org.": "v=DKIM1; p=MIGf",
    "_dmarc.example.org.": "v=DMARC1; p=none",
}


@pytest.fixture
def doctor(monkeypatch):
    """Runs the command, with a nameserver on loopback that knows the given records."""

    def run(environment, records, *flags):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        with running_nameserver(records) as nameserver:
            outcome = pbem("doctor", "--nameserver", nameserver, *flags)
        lines = (line.split(maxsplit=1) for line in outcome.out.splitlines())
        return outcome, {text.partition(":")[0]: verdict for verdict, text in lines}

    return run


def test_a_healthy_site_and_a_mail_that_comes_back(make_world, smtp, dovecot, doctor):
    world = make_world(PBEM_BASE_URL="", PBEM_IMAP_URL=dovecot.url)
    smtp.forward = dovecot.deliver
    with serving(world):
        outcome, found = doctor(world.environment, RECORDS, "--send", "--dkim-selector", "club")
    assert found == dict.fromkeys(
        ("base URL", "SMTP", "IMAP", "SPF", "DKIM", "DMARC", "test mail"), "ok"
    )
    assert outcome.status == 0


def test_each_fault_comes_with_its_cure_and_without_the_password(world, doctor):
    nowhere = f"play:hunter2@127.0.0.1:{free_port()}"
    broken = {
        "PBEM_BASE_URL": f"http://127.0.0.1:{free_port()}",
        "PBEM_SMTP_URL": f"smtp://{nowhere}",
        "PBEM_IMAP_URL": f"imap://{nowhere}",
    }
    outcome, found = doctor(world.environment | broken, {"example.org.": "v=spf1 +all"})
    assert found == {
        **dict.fromkeys(("base URL", "SMTP", "IMAP", "SPF", "DMARC"), "FAILED"),
        "DKIM": "warning",
    }
    assert outcome.status == 1
    assert all(
        cure in outcome.out for cure in ("PBEM_SMTP_URL", "PBEM_IMAP_URL", "v=DMARC1; p=none")
    )
    assert "hunter2" not in outcome.out
