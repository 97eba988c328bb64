#include "base/secrets.hpp"

#include <cstdlib>

#include "tests/support/catch.hpp"

namespace retsim {
namespace {

using Example = std::pair<std::string, std::string>;

TEST_CASE("is_secret_name accepts the usual spellings", "[secrets]") {
  CHECK(is_secret_name(GENERATE("TOKEN", "GH_PAT", "MYSQL_PWD", "PGPASSWORD", "--api-key", "apiKey",
                                "s3.secret-access-key", "fs.azure.account.key.lake.dfs.example",
                                "spark.sql.catalog.lake.credential", "Authorization", "DB_PASS",
                                "SSHPASS", "DBPWD", "ENCRYPTIONKEY")));
}

TEST_CASE("is_secret_name rejects names that only resemble or locate a secret", "[secrets]") {
  CHECK_FALSE(is_secret_name(GENERATE(
      "", "PWD", "PATH", "AUTHOR", "--keep", "--token-file", "--partition-key", "SSH_AUTH_SOCK",
      "bypass", "monkey", "--key-column", "--auth-mode", "OLDPWD", "TOKENIZERS_PARALLELISM")));
}

TEST_CASE("redact_urls replaces credentials and secret parameters", "[secrets]") {
  const auto [text, expected] = GENERATE(values<Example>({
      {"s3://key:s3cret@bucket/t", "s3://REDACTED@bucket/t"},
      {"at 's3a://key:s3/c@r+et@bucket/t' now", "at 's3a://REDACTED@bucket/t' now"},
      {"mysql://reader%3As3cret@h/db", "mysql://REDACTED@h/db"},
      {"mysql://me@corp:1234@h/db", "mysql://REDACTED@h/db"},
      {"redis://:s3cret@h", "redis://REDACTED@h"},
      {"mysql://reader@h/db;pwd=s3cret;a=1", "mysql://reader@h/db;pwd=REDACTED;a=1"},
      {"https://s3cret@h/a@b", "https://REDACTED@h/a@b"},
      {"https://h/a?X-Amz-Signature=s3cret&b=1", "https://h/a?X-Amz-Signature=REDACTED&b=1"},
      {R"(["s3://k:s\"3@b/t","a@b"])", R"(["s3://REDACTED@b/t","a@b"])"},
      {"s3://b/t,s3://k:s3cret@b/t", "s3://b/t,s3://REDACTED@b/t"},
  }));
  CHECK(redact_urls(text) == expected);
  CHECK(redact_urls(expected) == expected);
}

TEST_CASE("redact_urls keeps a URL that has no secret", "[secrets]") {
  const std::string text =
      GENERATE("abfss://box@lake.example/db/t", "hdfs://node:8020/t/user=a@b.org/x", "://", "a://@",
               "a://:", "s3://b/ts=10:00/user=a@b.org", "s3://b/token=5/x",
               "mysql://reader@h:3306/db?ssl-mode=x", "http://[::1]:80/a@b", "file:///a:b@c");
  CHECK(redact_urls(text) == text);
}

TEST_CASE("redact_command replaces values that have secret names", "[secrets]") {
  const auto [command, expected] = GENERATE(values<Example>({
      {"TOKEN=s3cret ./job", "TOKEN=REDACTED ./job"},
      {"export A=1 KEY='s3 cret';./job", "export A=1 KEY='REDACTED';./job"},
      {R"(TOKEN=s3\ cr\'et ./job)", "TOKEN=REDACTED ./job"},
      {"TOKEN='$ecret' ./job", "TOKEN='REDACTED' ./job"},
      {"./job --password s3cret --keep 3", "./job --password REDACTED --keep 3"},
      {"./job --client-secret \\\n  \"s3 cret\"", "./job --client-secret \\\n  \"REDACTED\""},
      {"./job --conf 'a.token=s3 cret' b", "./job --conf 'a.token=REDACTED' b"},
      {"java -Ds3.secret-access-key=s3cret Job", "java -Ds3.secret-access-key=REDACTED Job"},
      {"mysql -ps3cret && ./job", "mysql -pREDACTED && ./job"},
      {"./job -ps3cret", "./job -pREDACTED"},
      {"curl --user=me:s3cret -ume:s3cret", "curl --user=REDACTED -uREDACTED"},
      {"cat >c.yaml <<EOF\n  token: s3cret\nEOF", "cat >c.yaml <<EOF\n  token: REDACTED\nEOF"},
      {"./job 'me:s3cret@tcp(h)/db' me:s3cret@h:1",
       "./job 'me:REDACTED@tcp(h)/db' me:REDACTED@h:1"},
      {"./job 's3://key:s3 <cret@b/t'", "./job 's3://REDACTED@b/t'"},
      {"curl -u me:s3cret x", "curl -u REDACTED x"},
      {"curl -H 'Authorization: Bearer s3cret' x", "curl -H 'Authorization: REDACTED' x"},
      {R"(./job '{"token": "s3 cret", "a": 1}')", R"(./job '{"token": "REDACTED", "a": 1}')"},
      {"sh -c 'TOKEN=s3cret ./job --auth s3cret'", "sh -c 'TOKEN=REDACTED ./job --auth REDACTED'"},
      {"aws configure set aws_session_token s3cret",
       "aws configure set aws_session_token REDACTED"},
      {"DB='postgres://me:s3cret@h/db' ./job", "DB='postgres://REDACTED@h/db' ./job"},
  }));
  CHECK(redact_command(command) == expected);
}

TEST_CASE("redact_command keeps references and other values", "[secrets]") {
  const std::string command = GENERATE(
      R"(TOKEN="$CI_TOKEN" ./job --password ${DB_PASS})", "TOKEN=$(cat t) ./job", "mkdir -pv a",
      R"(sed -u '9i {"a":"b"}')", "", "./job --token-file t --no-auth --keep 3",
      "sh -c 'TOKEN=$A ./job'", "./job 'open", "\\", "java -cp a:b:/opt/jdk@25/c Main",
      "pytest -p x", "./job --key-column ts", "auth_service/job.py expire",
      "python auth_service.py expire", "python -m token_cleanup expire", "cd auth_service && ./job",
      "./job --no-auth expire", "USE_AUTH=false ./job --auth none", "python3 -u job.py:main",
      "docker run -u 1000:1000 -p8080:80 job:1@sha256:0a", "mysql <a.sql\nmkdir -pv b");
  CHECK(redact_command(command) == command);
}

TEST_CASE("Redactor replaces known secrets wherever they are printed", "[secrets]") {
  setenv("RETSIM_TEST_TOKEN", "from-environment", 1);
  const Redactor redactor{R"(TOKEN='s3"cret' PW=ab ./job https://me:p%40ss@h)"};
  unsetenv("RETSIM_TEST_TOKEN");
  const auto [text, expected] = GENERATE(values<Example>({
      {R"(bad s3"cret, {"e":"s3\"cret"})", R"(bad REDACTED, {"e":"REDACTED"})"},
      {"Write KEY=VALUE.", "Write KEY=VALUE."},
      {"ab is not a table", "REDACTED is not a table"},
      {"sent p@ss and from-environment", "sent REDACTED and REDACTED"},
      {"{'client_secret': 'other', 'a': 'b'}", "{'client_secret': 'REDACTED', 'a': 'b'}"},
      {"password = other\nInvalid token: expired", "password = REDACTED\nInvalid token: expired"},
  }));
  CHECK(redactor.redact(text) == expected);
}

}  // namespace
}  // namespace retsim
