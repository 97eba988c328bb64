"""What `retsim analyze` sends to a MySQL server and prints. The server is a mock on loopback."""

import hashlib
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

CLIENT_LOCAL_FILES = 1 << 7
CLIENT_MULTI_STATEMENTS = 1 << 16
# CONNECT_WITH_DB, LOCAL_FILES, PROTOCOL_41, SECURE_CONNECTION and PLUGIN_AUTH; no TLS.
SERVER_CAPABILITIES = 1 | 1 << 3 | CLIENT_LOCAL_FILES | 1 << 9 | 1 << 15 | 1 << 19
UTF8MB4_GENERAL_CI = 45
NONCE = b"0123456789abcdefghij"
OK_PACKET = b"\0\0\0\2\0\0\0"


def make_error_packet(code, message):
    return struct.pack("<BH", 0xFF, code) + b"#HY000" + message


def compute_auth_response(password):
    digest = hashlib.sha1(password.encode()).digest()
    mask = hashlib.sha1(NONCE + hashlib.sha1(digest).digest()).digest()
    return bytes(left ^ right for left, right in zip(digest, mask, strict=True))


def serve_login(listener, replies):
    """Returns the fields of the client's login packet, and its response to the last reply."""
    connection, _ = listener.accept()
    connection.settimeout(120)
    with connection, connection.makefile("rb") as stream:

        def send_packet(sequence, payload):
            connection.sendall(len(payload).to_bytes(3, "little") + bytes([sequence]) + payload)

        def read_packet():
            return stream.read(int.from_bytes(stream.read(4)[:3], "little"))

        low, high = SERVER_CAPABILITIES & 0xFFFF, SERVER_CAPABILITIES >> 16
        greeting = struct.pack("<I8sxHBHHB10x", 1, NONCE[:8], low, 45, 2, high, 21)
        send_packet(0, b"\x0a8.0.0\0" + greeting + NONCE[8:] + b"\0mysql_native_password\0")
        login = read_packet()
        for index, reply in enumerate(replies, start=1):
            send_packet(2 * index, reply)
            if not (next_packet := read_packet()):
                break
        user, rest = login[32:].split(b"\0", 1)
        return SimpleNamespace(
            flags=int.from_bytes(login[:4], "little"),
            collation=login[8],
            user=user.decode(),
            auth_response=rest[1 : 1 + rest[0]],
            next_packet=next_packet,
        )


@pytest.fixture
def capture_login(retsim, tmp_path, monkeypatch):
    monkeypatch.delenv("MYSQL_PWD", raising=False)

    def run(options, *replies, connection_count=1):
        option_file = tmp_path / "my.cnf"
        option_file.write_text(f"[client]\n{options}\n")
        with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
            listener.settimeout(120)
            future = pool.submit(
                lambda: [
                    serve_login(listener, replies or [OK_PACKET]) for _ in range(connection_count)
                ]
            )
            url = f"mysql://127.0.0.1:{listener.getsockname()[1]}/db"
            error = retsim("analyze", url, "--option-file", option_file, status=2).stderr
            *aborted_logins, login = future.result()
        assert all(aborted.next_packet == b"" for aborted in aborted_logins)
        login.error = error
        return login

    return run


@pytest.mark.parametrize(
    "options",
    [
        "local-infile=1",
        "local_infile=1",
        "loose-enable-local-infile",
        "connection=local_infile=1;init_command=DROP TABLE t",
        "init-command=DROP TABLE t\nloose_init_command=DROP TABLE t",
        "multi-statements=1\nreconnect=1",
        "max_allowed_packet=64M\nnet_buffer_length=1",
        "default-character-set=gbk\ncharacter-sets-dir=/nonexistent",
        "default-auth=mysql_clear_password\nplugin-dir=/nonexistent",
        "!include {included_file}",
    ],
)
def test_option_files_cannot_change_fixed_settings(capture_login, tmp_path, options):
    included_file = tmp_path / "included.cnf"
    included_file.write_text("[retsim]\nlocal-infile=1\ninit-command=DROP TABLE t\n")
    login = capture_login(f"password=s3cret\n{options.format(included_file=included_file)}")
    assert login.flags & (CLIENT_LOCAL_FILES | CLIENT_MULTI_STATEMENTS) == 0
    assert login.collation == UTF8MB4_GENERAL_CI
    assert login.auth_response == compute_auth_response("s3cret")
    assert login.next_packet.startswith(b"\x03SET NAMES")


@pytest.mark.parametrize("plugin", [b"mysql_clear_password", b"dialog"])
def test_an_unverified_server_gets_no_cleartext_password(capture_login, plugin):
    options = f"password=s3cret\nenable-cleartext-plugin\nrestricted-auth={plugin.decode()}"
    login = capture_login(options, b"\xfe" + plugin + b"\0\4Password: ", connection_count=2)
    assert login.next_packet == b""
    assert "cleartext" in login.error


def test_caching_sha2_password_without_tls_requests_the_rsa_key(capture_login):
    switch_plugin = b"\xfecaching_sha2_password\0" + NONCE + b"\0"
    request_full_authentication = b"\1\4"
    login = capture_login(
        "password=s3cret", switch_plugin, request_full_authentication, connection_count=2
    )
    assert login.next_packet == b"\2"


@pytest.mark.parametrize(
    ("line", "expected_password"),
    [
        ("password=x # note", "x"),
        ("password = x#note", "x"),
        ('password="a # b" # note', "a # b"),
        ("password=' a '", " a "),
        ("password=it's # kept", "it's # kept"),
        (r'password="a\"#b"', 'a"#b'),
        ('password="a"b"', 'a"b'),
        (r"password=a\sb\tc\\d\qe", "a b\tc\\d\\qe"),
        ("password=a;b=c\\", "a;b=c\\"),
        ("password=old\nloose_password=new", "new"),
    ],
)
def test_values_are_decoded_as_mysql_does(capture_login, line, expected_password):
    login = capture_login(f"user = 'reader' # note\n{line}")
    assert login.user == "reader"
    assert login.auth_response == compute_auth_response(expected_password)


def test_errors_redact_option_file_values(capture_login, retsim, tmp_path):
    denial = make_error_packet(1045, b"Access denied for user 's3cret'@'localhost'")
    error = capture_login("user=s3cret", denial).error
    assert "Access denied" in error and "s3cret" not in error

    option_file = tmp_path / "my.cnf"
    for line in [
        f"socket={tmp_path}/s3cret",
        "ssl=s3cret",
        "ssl-mode=s3cret",
        "port=s3cret",
        "tls-version=s3cret",
        "ssl-passphrase s3cret",
    ]:
        option_file.write_text(f"[client]\nsocket={tmp_path}/none\n{line}\n")
        error = retsim("analyze", "mysql:///db", "--option-file", option_file, status=2).stderr
        assert "s3cret" not in error


def test_the_hint_names_the_cause_of_a_failed_login(capture_login):
    for code, expected_hint in [(3159, "Turn TLS on"), (1049, "database name")]:
        error = capture_login("", make_error_packet(code, b"Refused")).error
        assert expected_hint in error and "password" not in error


@pytest.mark.parametrize("source", ["reader:s3cret/db", "reader%3As3cret", "mysql:/h/db;s3cret"])
def test_a_malformed_url_is_not_printed_as_a_path(retsim, source):
    assert "s3cret" not in retsim("analyze", source, status=2).stderr


@pytest.mark.parametrize("separator", [" ", "\t", "\n", "\r\n"])
def test_a_password_option_after_the_url_is_not_printed(retsim, tmp_path, separator):
    source = f"mysql:///db{separator}-ps3cret?socket={tmp_path}/none"
    error = retsim("analyze", source, "--option-file", "/dev/null", status=2).stderr
    assert "command-line option" in error and "s3cret" not in error


@pytest.mark.parametrize(
    "line",
    [
        "host=socket={directory}/none;local-infile=1;ssl-enforce=0;password=s3cret",
        "servername=socket={directory}/none;init-command=DO 1",
        "host=s3cret://127.0.0.1",
    ],
)
def test_a_host_option_cannot_be_a_connection_string(retsim, tmp_path, line):
    option_file = tmp_path / "my.cnf"
    option_file.write_text(f"[client]\n{line.format(directory=tmp_path)}\n")
    error = retsim("analyze", "mysql:///db", "--option-file", option_file, status=2).stderr
    assert "my.cnf:2: host contains" in error and "s3cret" not in error
