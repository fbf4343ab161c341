"""A throwaway PostgreSQL server on loopback, from the binaries that are installed."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import psycopg2

from nightwiki.ledger.database import Ledger

PASSWORD = "kept-out-of-sight"
_FAST = ("fsync=off", "full_page_writes=off", "autovacuum=off", "shared_buffers=32MB", "unix_socket_directories=''")


def find_binaries():
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = packaged[-1] if packaged else shutil.which("initdb")
    return found and Path(found).resolve().parent


class Server:
    """Its databases belong to an ordinary user with a password, and sort as English does, not as Python does."""

    def __enter__(self):
        self.binaries, self.folder = find_binaries(), Path(tempfile.mkdtemp(prefix="nightwiki-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
        self.made, self.numbers = [], count()
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        making = ("initdb", "--no-sync", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8")
        if self._run(*making, "--locale-provider=icu", "--icu-locale=en-US", check=False).returncode:
            self._run(*making)  # before version 15
        (self.folder / "data" / "pg_hba.conf").write_text(
            "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 password\n"
        )
        self.start()
        self.sql("SET password_encryption = 'md5'", f"CREATE ROLE nightwiki LOGIN PASSWORD '{PASSWORD}'")
        self.sql("CREATE DATABASE prepared OWNER nightwiki")
        Ledger.open(self.url("prepared")).engine.dispose()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = " ".join(f"-c {each}" for each in (*_FAST, "listen_addresses=127.0.0.1", f"port={self.port}"))
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        """As a crash would."""
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def url(self, name):
        return f"postgresql://nightwiki:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def create(self, bare=False, like=None):
        """Gives its URL. `like` is the URL of a database to copy."""
        self.made.append(name := f"test{next(self.numbers)}")
        template = "template0" if bare else like.rpartition("/")[2] if like else "prepared"
        self.disconnect(template)
        self.sql(f"CREATE DATABASE {name} OWNER nightwiki TEMPLATE {template}")
        return self.url(name)

    def drop_all(self):
        self.sql(*(f"DROP DATABASE {name} WITH (FORCE)" for name in self.made))
        self.made = []

    def disconnect(self, url):
        name = url.rpartition("/")[2]
        self.sql(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")

    def sql(self, *statements):
        with closing(psycopg2.connect(host="127.0.0.1", port=self.port, user="postgres")) as connection:
            connection.autocommit = True
            for statement in statements:
                connection.cursor().execute(statement)

    def _run(self, program, *arguments, check=True):
        command = [self.binaries / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True, text=True)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done
