"""Run by tests/conformance/mariadb.sh."""

import subprocess

import pytest
from database_server import PASSWORD, RETSIM, check_sample, finish, running, start
from optimizer_exports import COLUMNS, TYPE


@pytest.fixture(scope="module")
def server():
    with running("mariadb") as server:
        yield server


def test_a_user_who_may_only_select_gets_the_answer(server):
    check_sample(finish(start(server.url("sample"))))


def test_the_proposed_revisions_column_names(server):
    names = {"database_name": "database_id", "snapshot": "stats", "completed_at": "submitted_at"}
    server.create("proposed", lambda column: names.get(column, column))
    server.insert_sample("proposed")
    check_sample(finish(start(server.url("proposed"))))


def test_passwords(server, tmp_path):
    options = tmp_path / "my.cnf"
    options.write_text(f"[client]\npassword={PASSWORD}\n")
    check_sample(finish(start(server.url("sample"), "--option-file", options, password=None)))
    assert "Access denied" in finish(start(server.url("sample"), password=PASSWORD + "x"), 2)
    in_url = server.url("sample").replace("@", f":{PASSWORD}@")
    assert "MYSQL_PWD" in finish(start(in_url), 2)


def test_option_files_and_server_defaults_do_not_change_the_result(server, tmp_path):
    options = tmp_path / "my.cnf"
    options.write_text(
        f"[client]\nhost=127.0.0.1\nport={server.port} # note\nuser=reader\n"
        f"password={PASSWORD} # note\nmax_allowed_packet=64M\ninit-command=DELETE FROM table_stats"
    )
    server.sql("SET GLOBAL sql_select_limit = 3")
    try:
        check_sample(finish(start("mysql:///sample", "--option-file", options, password=None)))
    finally:
        server.sql("SET GLOBAL sql_select_limit = DEFAULT")


def test_a_datetime_on_a_server_outside_utc_needs_its_zone(server):
    server.create("local")
    server.insert_sample("local")
    # The conversion uses the server's zone. The other tables keep their TIMESTAMP columns.
    server.sql("ALTER TABLE local.table_operations_history MODIFY completed_at DATETIME(6)")
    assert "completed_at is a DATETIME" in finish(start(server.url("local")), 2)
    check_sample(finish(start(server.url("local"), "--export-zone", "+05:30")))
    assert "no DATETIME" in finish(start(server.url("sample"), "--export-zone", "+05:30"), 2)


def test_a_non_transactional_table_must_not_change(server):
    server.create("myisam")
    server.insert_sample("myisam")
    server.sql("ALTER TABLE myisam.table_stats ENGINE = MyISAM")
    check_sample(finish(start(server.url("myisam"))))
    writer = subprocess.Popen([*server.client, "-n"], stdin=subprocess.PIPE, text=True)
    writer.stdin.write("LOCK TABLES myisam.table_operations_history WRITE;\n")
    writer.stdin.flush()
    server.wait_until(lambda: "history" in server.sql("SHOW OPEN TABLES WHERE In_use > 0"))
    reader = start(server.url("myisam"))
    server.wait_until(lambda: "Waiting for table" in server.sql("SHOW PROCESSLIST"))
    server.sql("DELETE FROM myisam.table_stats WHERE table_uuid = 'new'")
    writer.communicate("UNLOCK TABLES;")
    assert "changed while it was read" in finish(reader, 2)


def test_a_row_past_the_limit_is_refused(server):
    server.create("huge")
    server.sql(
        "ALTER TABLE huge.table_stats MODIFY table_properties LONGTEXT, MODIFY table_name LONGTEXT;"
        "INSERT INTO huge.table_stats (table_name, table_properties) "
        "VALUES (SPACE(9000000), SPACE(9000000))"
    )
    assert "16 MiB" in finish(start(server.url("huge")), 2)


def test_filters_are_exact_and_stay_text(server):
    url = server.url("sample")
    assert finish(start(url, "--database", "ads"))["tables"] == 1
    assert finish(start(url, "--table-name", "té_lost"))["scheduled"][0]["table_uuid"] == "lost"
    assert finish(start(url, "--table", "running"))["reasons"][TYPE]["operation-running"] == 1
    for unmatched in ["ADS", "\\' OR 1 -- "]:
        assert finish(start(url, "--database", unmatched), 3)["tables"] == 0


def test_a_fleet_agrees_with_its_csv_in_as_many_queries_as_the_server_counts(server, tmp_path):
    subprocess.run([RETSIM, "fleet", tmp_path, "--tables", "10000"], check=True)
    server.create("fleet")
    for table, header in COLUMNS.items():
        columns = header.split()
        server.sql(
            f"SET time_zone = '+00:00'; LOAD DATA LOCAL INFILE '{tmp_path}/{table}.csv' "
            f"INTO TABLE fleet.{table} FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '\"' "
            f"IGNORE 1 LINES ({', '.join('@' + c for c in columns)}) "
            f"SET {', '.join(f'{c} = NULLIF(@{c}, SPACE(0))' for c in columns)}"
        )
    for database, variant in [("sample", "reference"), ("fleet", "openhouse-merged")]:
        before = server.selects()
        live = finish(start(server.url(database), "--variant", variant))
        assert live["queries"] == server.selects() - before == 4
    exported = finish(start(tmp_path, "--variant", "openhouse-merged"))
    assert (live["scheduled"], live["stalled"]) == (exported["scheduled"], exported["stalled"])


def test_a_write_between_two_queries_is_not_seen(server):
    server.create("racing")
    server.insert_sample("racing")
    history = "racing.table_operations_history"
    writer = subprocess.Popen([*server.client, "-n"], stdin=subprocess.PIPE, text=True)
    writer.stdin.write(f"LOCK TABLES {history} WRITE;\n")
    writer.stdin.flush()
    server.wait_until(lambda: "history" in server.sql("SHOW OPEN TABLES WHERE In_use > 0"))
    reader = start(server.url("racing"))
    server.wait_until(lambda: "Waiting for table" in server.sql("SHOW PROCESSLIST"))
    writer.communicate(f"DELETE FROM {history}; UNLOCK TABLES;")
    check_sample(finish(reader))
    assert finish(start(server.url("racing")))["rows"] < 20


@pytest.mark.parametrize("flags", ["--batch", "--batch --raw", "--table", "--table -vvv"])
def test_the_clients_own_output(server, tmp_path, flags):
    for table in COLUMNS:
        output = server.sql(f"SELECT * FROM sample.{table}", *flags.split())
        (tmp_path / f"{table}.txt").write_text(output)
    check_sample(finish(start(tmp_path, "--export-zone", "+05:30")))


def test_into_outfile_with_a_header(server, tmp_path):
    for table, header in COLUMNS.items():
        body = server.folder / f"{table}.csv"
        server.sql(
            f"SET time_zone = '+00:00'; SELECT * FROM sample.{table} INTO OUTFILE '{body}' "
            "FIELDS TERMINATED BY ',' ENCLOSED BY '\"'"
        )
        (tmp_path / body.name).write_text(header.replace(" ", ",") + "\n" + body.read_text())
    check_sample(finish(start(tmp_path)))
