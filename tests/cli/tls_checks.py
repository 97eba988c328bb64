"""TLS is never weaker than was asked for. Run by tests/release/tls.sh, and for MariaDB in CI."""

import subprocess

import pytest
from database_server import check_sample, finish, running, start

PROGRAMS = {"mariadb": "mariadb", "mysql8": "mysql"}
WITHOUT_TLS = {"mariadb": ["--skip-ssl"], "mysql8": ["--tls-version="]}

ASKS_FOR_TLS = [
    "ssl-mode=REQUIRED",
    "ssl_mode = 'required'  # by policy",
    "loose-ssl-mode=REQUIRED",
    "ssl",
    "ssl=true",
    "enable-ssl",
    "ssl-enforce=1",
]
DISABLES_TLS = ["ssl-mode=DISABLED", "skip-ssl", "ssl=0\nssl-cipher=AES256-SHA"]
ASKS_FOR_AUTHORITY = ["ssl-ca={ca}", "ssl-mode=VERIFY_CA\nssl-ca={ca}", 'ssl\nssl_ca = "{ca}"']
ASKS_FOR_NAME = [
    "ssl-mode=VERIFY_IDENTITY\nssl-ca={ca}",
    "ssl-verify-server-cert\nssl-ca={ca}",
    "ssl-verify-server-cert=ON\nssl-ca={ca}",
    "ssl-mode=REQUIRED\nssl-verify-server-cert=1\nssl-ca={ca}",
]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """Two authorities, and the first one's certificates for this host and for another."""
    folder = tmp_path_factory.mktemp("keys")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    for name, subject, flags in [
        ("ca", "Test authority", []),
        ("stranger", "Another authority", []),
        ("here", "127.0.0.1", [*signed, "-addext", "subjectAltName=IP:127.0.0.1"]),
        ("elsewhere", "db.example", signed),
    ]:
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *flags]
        command += ["-subj", f"/CN={subject}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module", params=PROGRAMS)
def product(request):
    return request.param


def serving(product, keys, name):
    flags = [f"--ssl-cert={keys}/{name}.pem", f"--ssl-key={keys}/{name}.key"]
    return running(PROGRAMS[product], *flags, f"--ssl-ca={keys}/ca.pem")


@pytest.fixture
def connect(keys, tmp_path):
    def run(server, options="", query="", ca="ca", status=0):
        file = tmp_path / "my.cnf"
        file.write_text(f"[client]\n{options.format(ca=keys / f'{ca}.pem')}\n")
        url = server.url("sample") + query.format(ca=keys / f"{ca}.pem")
        result = finish(start(url, "--option-file", file), status)
        if status != 0:
            return result
        check_sample(result)
        return "The connection used TLS." in result["notes"]

    return run


def test_a_server_without_tls_gets_no_login(product, connect):
    with running(PROGRAMS[product], *WITHOUT_TLS[product]) as server:
        server.sql("SET GLOBAL log_output = 'TABLE', general_log = 1")
        logins = "SELECT COUNT(*) FROM mysql.general_log WHERE argument LIKE 'reader@%'"
        for options in ASKS_FOR_TLS + ASKS_FOR_AUTHORITY + ASKS_FOR_NAME:
            assert "Turn TLS on in the server" in connect(server, options, status=2), options
        for query in ["?ssl-ca={ca}", "?ssl-mode=REQUIRED"]:
            assert "Turn TLS on" in connect(server, "skip-ssl", query, status=2)
        assert int(server.sql(logins, "-N")) == 0
        for options in ["", "ssl-mode=PREFERRED", "ssl-mode=DISABLED\nssl-ca={ca}", "skip-ssl"]:
            assert not connect(server, options)
        assert int(server.sql(logins, "-N")) == 4


def test_a_certificate_for_this_host(product, keys, connect):
    with serving(product, keys, "here") as server:
        assert connect(server)
        for options in DISABLES_TLS:
            assert not connect(server, options), options
        server.sql("ALTER USER reader@'127.0.0.1' REQUIRE SSL")
        for options in DISABLES_TLS:
            error = connect(server, options, status=2)
            assert "TLS is disabled" in error and "MYSQL_PWD" not in error
        for options in [
            "",
            "ssl-mode=PREFERRED",
            *ASKS_FOR_TLS,
            *ASKS_FOR_AUTHORITY,
            *ASKS_FOR_NAME,
        ]:
            assert connect(server, options), options
        assert connect(server, query="?ssl-ca={ca}")
        for options in [*ASKS_FOR_AUTHORITY, *ASKS_FOR_NAME, "ssl-mode=VERIFY_CA"]:
            assert "the authority" in connect(server, options, ca="stranger", status=2), options
        # An option file cannot undo what the URL asks.
        weaker = f"ssl-ca={keys}/ca.pem\nssl-verify-server-cert=0"
        connect(server, weaker, "?ssl-ca={ca}", ca="stranger", status=2)


def test_client_certificates_and_required_secure_transport(product, keys, connect):
    with serving(product, keys, "here") as server:
        server.sql("SET GLOBAL require_secure_transport = ON")
        assert connect(server)
        assert connect(server, "tls-version=tlsv1.3")
        assert "TLS is disabled" in connect(server, "skip-ssl", status=2)
        server.sql("ALTER USER reader@'127.0.0.1' REQUIRE X509")
        assert "ssl-cert" in connect(server, status=2)
        assert connect(server, f"ssl_cert={keys}/here.pem # note\nssl_key='{keys}/here.key'")


def test_a_certificate_for_another_host(product, keys, connect):
    with serving(product, keys, "elsewhere") as server:
        for options in ASKS_FOR_TLS + ASKS_FOR_AUTHORITY:
            assert connect(server, options), options
        for options in ASKS_FOR_NAME:
            assert "another host name" in connect(server, options, status=2), options
        connect(server, "ssl-verify-server-cert=0", "?ssl-ca={ca}", status=2)


def test_the_certificate_that_mysql8_generates(connect):
    with running("mysql") as server:
        query = f"?ssl-ca={server.folder}/data/ca.pem"
        error = connect(server, query=query, status=2)
        assert "ssl-mode=VERIFY_CA" in error and "password" not in error
        assert connect(server, query=query + "&ssl-mode=VERIFY_CA")
        assert connect(server, query="?ssl-mode=required")
        assert connect(server)
