"""A throwaway PostgreSQL cluster on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cached_property
from itertools import count
from pathlib import Path

import psycopg
import pytest
import trustme
from sqlalchemy import make_url
from sqlmodel import SQLModel

from pbem.db.schema import newest_revision
from tests.support.databases import migrate
from tests.support.mail import free_port


class Cluster:
    def __init__(self, programs, folder, durable):
        self._programs, self._folder, self._numbers = programs, folder, count()
        self._options = (
            f"-p {(port := free_port())} -k {folder} -c fsync={'on' if durable else 'off'}"
        )
        self._server = f"postgresql://pbem@127.0.0.1:{port}"

    def run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        user = {"user": "postgres"} if os.geteuid() == 0 else {}
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, cwd=self._folder, stdout=subprocess.DEVNULL, **user)

    def start(self):
        self.run("pg_ctl", "start", "-w", "-l", self._folder / "log", "-o", self._options)

    @property
    def pid(self):
        return int((self._folder / "data/postmaster.pid").read_text().split()[0])

    def crash(self):
        if cleaner := vars(self).pop("_cleaner", None):
            cleaner.close()
        self.run("pg_ctl", "stop", "-m", "immediate")

    def sql(self, statement):
        with psycopg.connect(f"{self._server}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options=""):
        self.sql(f"CREATE DATABASE {(name := f'site{next(self._numbers)}')} {options}")
        return f"{self._server}/{name}"

    def offer_tls(self):
        authority, file = trustme.CA(), self._folder / "data" / "server.key"
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(file)
        file.chmod(0o600)
        os.chown(file, file.parent.stat().st_uid, -1)
        for setting in ("ssl_cert_file = 'server.key'", "ssl = on"):
            self.sql(f"ALTER SYSTEM SET {setting}")
        self.crash()
        self.start()

    @contextmanager
    def behind_pgbouncer(self):
        """Yields the URL of a new database, through a pool of transactions."""
        if not (program := shutil.which("pgbouncer", path=f"{os.defpath}:/usr/sbin")):
            pytest.skip("PgBouncer is not installed")
        direct, port = make_url(self.new_database()), free_port()
        (settings := self._folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={direct.port} user=pbem\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_reset_query_always = 1\n"
        )
        user = {"user": "postgres"} if os.geteuid() == 0 else {}
        with subprocess.Popen([program, settings], stderr=subprocess.PIPE, **user) as pooler:
            try:
                next(line for line in pooler.stderr if b"process up" in line)
                yield str(direct.set(port=port))
            finally:
                pooler.kill()

    def emptied_database(self):
        """Always the same one, since that is quicker than making one for each test."""
        with self._cleaner.transaction():
            self._cleaner.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND application_name = 'pbem';"
                "SET session_replication_role = replica;"  # So that the order does not matter.
                "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S';"
                + "".join(f'DELETE FROM "{table}";' for table in SQLModel.metadata.tables)
                + f"UPDATE alembic_version SET version_num = '{newest_revision()}'"
            )
        return self._migrated

    @cached_property
    def _cleaner(self):
        return psycopg.connect(self._migrated, autocommit=True)

    @cached_property
    def _migrated(self):
        migrate(url := self.new_database())
        return url


@contextmanager
def running_cluster(durable=False):
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if found[-1] is None:
        pytest.skip("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
        cluster = Cluster(Path(found[-1]).parent, Path(folder), durable)
        cluster.run("initdb", "-U", "pbem", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()
