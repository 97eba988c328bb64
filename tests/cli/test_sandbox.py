"""What a client can and cannot reach. Every service here is a mock that the test itself opens."""

import os
import pwd
import select
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from client_probe import TABLE, write_probe
from conftest import RETSIM, ROOT

UNPRIVILEGED_ID = 12345


def create_files(directory, *names):
    for name in names:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text("value = 1\n")


@pytest.fixture
def home(tmp_path):
    create_files(tmp_path / "home", ".pyiceberg.yaml", ".aws/credentials", "notes/catalog.txt")
    return tmp_path / "home"


@pytest.fixture
def run_probe(retsim, tmp_path, home):
    def run_probe(code, *options, is_warm=False, env=None, cwd=tmp_path, python=sys.executable):
        client = write_probe(tmp_path, code + '\nask("GET", table)', is_warm, python)
        retsim("run", client, TABLE, *options, env={"HOME": str(home), **(env or {})}, cwd=cwd)

    return run_probe


def has_connection(server):
    return bool(select.select([server], [], [], 0)[0])


@pytest.mark.parametrize("is_warm", [False, True])
def test_the_callers_servers_are_unreachable(run_probe, tmp_path, is_warm):
    abstract_name = f"\0retsim-test-{os.getpid()}"
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(f"{tmp_path}/s", family=socket.AF_UNIX) as named,
        socket.create_server(abstract_name, family=socket.AF_UNIX) as abstract,
    ):
        code = f"""
assert_refused(socket.create_connection, {tcp.getsockname()})
assert_refused(socket.socket(socket.AF_UNIX).connect, {named.getsockname()!r})
assert_refused(socket.socket(socket.AF_UNIX).connect, {abstract_name!r})
assert_refused(open, "/proc/{os.getpid()}/environ")
"""
        run_probe(code, is_warm=is_warm)
        assert not any(map(has_connection, [tcp, named, abstract]))


def test_no_sandbox_restores_the_network_home_and_variables(run_probe):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"""
socket.create_connection({server.getsockname()})
assert (Path.home() / ".pyiceberg.yaml").exists() and os.environ["PYICEBERG_X"] == "1"
"""
        run_probe(code, "--no-sandbox", env={"PYICEBERG_X": "1"})
        assert has_connection(server)


def test_the_jobs_own_processes_can_communicate(run_probe):
    run_probe("""
import multiprocessing, tempfile
with tempfile.TemporaryDirectory() as directory:
    for family, address in [
        (socket.AF_INET, (socket.gethostname(), 0)), (socket.AF_UNIX, directory + "/s")
    ]:
        server = socket.create_server(address, family=family)
        socket.socket(family).connect(server.getsockname())
    os.mkdir(directory + "/d")
    os.rename(directory + "/s", directory + "/d/s")
multiprocessing.get_context("fork").Lock()
""")


def test_inherited_descriptors_are_closed(tmp_path):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        code = f"assert_refused(os.write, {theirs.fileno()}, b'x'); ask('GET', table)"
        command = [RETSIM, "run", write_probe(tmp_path, code), TABLE]
        subprocess.run(command, pass_fds=[theirs.fileno()], check=True)


@pytest.mark.parametrize("is_warm", [False, True])
def test_the_callers_settings_are_hidden(run_probe, tmp_path, home, is_warm):
    files = [".pyiceberg.yaml", "lake/.pyiceberg.yaml", "xdg/gcloud/key", "key.json"]
    files.append("spark/conf/spark-defaults.conf")
    create_files(tmp_path, *files)
    names = """PYICEBERG_CATALOG__LAKE__URI pyiceberg_catalog__lake__token GOICEBERG_HOME
        SPARK_REMOTE HADOOP_CONF_DIR motherduck_token AZURE_CLIENT_SECRET DATABRICKS_TOKEN
        SNOWFLAKE_PASSWORD KUBERNETES_SERVICE_HOST https_proxy SSH_AUTH_SOCK PGPASSWORD"""
    removed = dict.fromkeys(names.split(), "dummy") | {
        "PYICEBERG_HOME": f"{tmp_path}/lake",
        "GOOGLE_APPLICATION_CREDENTIALS": f"{tmp_path}/key.json",
    }
    kept = {
        "MY_BATCH_SIZE": "a b\nc",
        "MY_SETTINGS": f"{home}/.pyiceberg.yaml",
        "SPARK_HOME": f"{tmp_path}/spark",
        "XDG_CONFIG_HOME": f"{tmp_path}/xdg",
    }
    code = f"""
assert not {set(removed)} & set(os.environ) and {kept}.items() <= os.environ.items()
assert os.environ["JAVA_OPTS"] == "-Xmx1g -Dmine=1"
for name in {files} + ["~/.pyiceberg.yaml", "~/.aws/credentials", "~/notes/catalog.txt"]:
    assert not Path(name).expanduser().is_file(), name
"""
    options = {"JAVA_OPTS": "-Xmx1g -Daws.secretAccessKey=dummy -Dmine=1"}
    run_probe(code, is_warm=is_warm, env=removed | kept | options)


def test_the_home_directory_is_empty_and_private(run_probe, home):
    run_probe("assert not os.listdir(Path.home()); Path.home().joinpath('new').touch()")
    assert not (home / "new").exists()


def test_the_home_directory_of_getpwuid_is_replaced_too(run_probe):
    passwd_home = Path(pwd.getpwuid(os.getuid()).pw_dir)
    run_probe(f"assert os.stat('{passwd_home}').st_dev != {passwd_home.stat().st_dev}")


def test_packages_and_code_in_the_home_directory_load(run_probe, home):
    version = "{}.{}".format(*sys.version_info)
    visible = [
        f".local/lib/python{version}/site-packages/user_package.py",
        ".m2/repository/a.jar",
        ".ivy2/jars/a.jar",
        ".duckdb/extensions/a",
        ".cache/go-build/a",
        "src/team/editable/pyproject.toml",
        ".venvs/lake/pyvenv.cfg",
        "modules/on_path.py",
        "tools/named.txt",
        "project/sibling.txt",
    ]
    hidden = [".m2/settings.xml", ".duckdb/stored_secrets/a", ".cache/token", "notes/catalog.txt"]
    hidden.append(".tool/bin/credentials")
    create_files(home, *visible, *hidden, "project/job/main.py")
    code = f"""
import on_path, user_package
assert [name for name in {visible + hidden} if (Path.home() / name).exists()] == {visible}
Path("output").touch()
"""
    python = f"cat ~/tools/named.txt && {Path(sys.executable).resolve()}"
    run_probe(code, env={"PYTHONPATH": f"{home}/modules"}, cwd=home / "project/job", python=python)
    assert (home / "project/job/output").exists()


def test_the_home_directory_can_be_the_working_directory(run_probe, home):
    code = "assert os.listdir() == ['notes']; assert_refused(os.remove, 'notes/catalog.txt')"
    run_probe(code, cwd=home)


def test_local_catalogs_and_tables_are_read_only(run_probe, tmp_path):
    table_files = ["warehouse/db/t/metadata/0.metadata.json", "warehouse/db/t/data/a.parquet"]
    create_files(tmp_path, *table_files)
    with closing(sqlite3.connect(tmp_path / "lake.db")) as catalog:
        catalog.execute("CREATE TABLE iceberg_tables (table_name)")
    run_probe(f"""
for name in {table_files} + ["lake.db"]:
    assert_refused(os.remove, name)
    assert_refused(open, name, "a")
assert os.statvfs("/usr").f_flag & os.ST_RDONLY
Path("output").touch()
""")


def test_tables_in_a_large_temporary_directory_are_read_only(retsim, run_probe, tmp_path):
    temporary = tmp_path / "temporary"
    tables = ["lake/db/t", ".lake/db/t", "large/" + "d/" * 40 + "t"]
    files = [f"{table}/{name}" for table in tables for name in ["metadata/0.metadata.json", "a"]]
    create_files(temporary, *files, "small/log")
    for index in range(25):
        (temporary / f"large/{index}").mkdir()
        for name in range(1000):
            os.link(temporary / "small/log", temporary / f"large/{index}/{name}")
    code = f"""
os.chdir(os.environ["TMPDIR"])
for name in {files}:
    assert_refused(os.remove, name)
Path("small/output").touch()
Path("output").touch()
"""
    run_probe(code, env={"TMPDIR": str(temporary)})
    # A file that does not exist yet also marks its directory as used.
    command = f"touch {temporary}/large/0/output"
    retsim("run", "--client", command, TABLE, env={"TMPDIR": str(temporary)}, status=3)
    assert (temporary / "large/0/output").exists()
    shutil.rmtree(temporary)


def test_a_table_that_is_the_working_directory_is_read_only(run_probe, tmp_path):
    create_files(tmp_path, "metadata/0.metadata.json", "data/a")
    run_probe("assert_refused(os.remove, 'data/a'); Path('output').touch()")


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run unprivileged")
def test_an_unprivileged_user_keeps_the_uid_and_is_isolated():
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as server:
        directory = Path(name)
        directory.chmod(0o755)
        create_files(directory, "home/.pyiceberg.yaml")
        code = f"""
assert os.getuid() == os.getgid() == {UNPRIVILEGED_ID} and not os.listdir(os.environ["HOME"])
assert_refused(socket.create_connection, {server.getsockname()})
ask("GET", table)
"""
        client = write_probe(directory, code, python="/usr/bin/python3")
        subprocess.run(
            [shutil.copy(RETSIM, directory), "run", client, shutil.copy(TABLE, directory)],
            user=UNPRIVILEGED_ID,
            group=UNPRIVILEGED_ID,
            extra_groups=[],
            env={"HOME": f"{directory}/home"},
            cwd=directory,
            check=True,
        )


def test_without_namespaces_the_client_is_not_started(tmp_path):
    # The limit applies only inside the user namespace that the test creates.
    script = 'echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"'
    command = ["unshare", "--map-root-user", "sh", "-c", script, "sh", RETSIM, "verify"]
    command += ["--client", f"touch {tmp_path}/started", "--job=expire"]
    refused = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert refused.returncode == 2 and not (tmp_path / "started").exists()
    assert all(text in refused.stderr for text in ["--no-sandbox", "real tables", "SYS_ADMIN"])
    subprocess.run([*command, "--no-sandbox"], cwd=ROOT, capture_output=True)
    assert (tmp_path / "started").exists()
