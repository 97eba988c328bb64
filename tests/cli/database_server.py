"""A scratch MariaDB or MySQL server that listens only on loopback, and `retsim analyze` on it."""

import getpass
import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from optimizer_exports import COLUMNS, NOW, SCHEDULED, STALLED, tables

RETSIM = Path(os.environ.get("RETSIM", "build/retsim")).resolve()
PASSWORD = "only-for-this-test"
TYPES = {"snapshot": "TEXT", "table_properties": "TEXT"}


class Server:
    def __init__(self, program, folder, flags):
        self.folder = folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.client = [program, "--no-defaults", f"--socket={folder}/socket", "--user=root"]
        self.client += ["--default-character-set=utf8mb4", "--local-infile"]
        common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        if program == "mariadb":
            install = ["mariadb-install-db", *common, "--auth-root-authentication-method=normal"]
            install += ["--skip-test-db"]
        else:
            install = ["mysqld", *common, "--initialize-insecure"]
            flags = [*flags, "--mysqlx=OFF"]
        subprocess.run(install, check=True, capture_output=True)
        # Not UTC, so that a reader who took the server's zone would get other answers.
        self.process = subprocess.Popen(
            [f"{program}d", *common, "--bind-address=127.0.0.1", f"--port={self.port}", *flags]
            + [f"--socket={folder}/socket", "--default-time-zone=+05:30", "--skip-name-resolve"]
            + ["--transaction-isolation=READ-COMMITTED", f"--log-error={folder}/log"]
        )

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)

    def sql(self, statements, *flags):
        done = subprocess.run(
            [*self.client, *flags], input=statements.encode(), capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def create(self, database, rename=lambda column: column):
        statements = [f"CREATE DATABASE {database} CHARACTER SET utf8mb4"]
        for table, header in COLUMNS.items():
            columns = ", ".join(
                f"{rename(column)} "
                + TYPES.get(column, "TIMESTAMP(6) NULL" if "_at" in column else "VARCHAR(128)")
                for column in header.split()
            )
            statements.append(f"CREATE TABLE {database}.{table} ({columns}) ENGINE = InnoDB")
        self.sql(";".join([*statements, f"GRANT SELECT ON {database}.* TO reader@'127.0.0.1'"]))

    def insert_sample(self, database):
        for table, (_, *rows) in tables().items():
            values = ",".join(
                "(" + ",".join(f"x'{c.encode().hex()}'" if c else "NULL" for c in row) + ")"
                for row in rows
            )
            self.sql(f"SET time_zone = '+00:00'; INSERT INTO {database}.{table} VALUES {values}")

    def url(self, database):
        return f"mysql://reader@127.0.0.1:{self.port}/{database}"

    def selects(self):
        return int(self.sql("SHOW GLOBAL STATUS LIKE 'Com_select'", "-N").split()[1])


@contextmanager
def running(program, *flags):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(program, Path(folder), flags)
        try:
            ping = [*server.client, "--execute=DO 1"]
            server.wait_until(lambda: subprocess.run(ping, capture_output=True).returncode == 0)
            server.sql(f"CREATE USER reader@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'")
            server.create("sample")
            server.insert_sample("sample")
            yield server
        finally:
            server.process.terminate()
            server.process.wait()


def start(source, *flags, password=PASSWORD):
    command = [RETSIM, "analyze", source, "--now", NOW, "--format", "json", *flags]
    if str(source).startswith("mysql:") and "--option-file" not in flags:
        command += ["--option-file", os.devnull]
    env = {"MYSQL_PWD": password} if password else {}
    return subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def finish(process, status=0):
    out, error = process.communicate(timeout=300)
    assert process.returncode == status, error
    assert PASSWORD not in out + error
    return error if status == 2 else json.loads(out)


def check_sample(report):
    assert [table["table_uuid"] for table in report["scheduled"]] == SCHEDULED
    assert {table["table_uuid"]: table["since"] for table in report["stalled"]} == STALLED
