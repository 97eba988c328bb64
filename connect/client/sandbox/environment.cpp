#include "connect/client/sandbox/environment.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace retsim::client {
namespace {

using Patterns = std::span<const std::string_view>;

// Names are compared in upper case, because PyIceberg and others ignore case.
// clang-format off
constexpr auto service_prefixes = std::to_array<std::string_view>({
    // Catalogs and engines.
    "PYICEBERG_", "GOICEBERG_", "ICEBERG_", "CATALOG_", "NESSIE_", "POLARIS_", "LAKEKEEPER_",
    "GRAVITINO_", "OPENHOUSE_", "UNITY_CATALOG", "SPARK_", "HADOOP_", "HDFS_", "YARN_CONF",
    "HIVE_", "FLINK_", "TRINO_", "DUCKDB_", "MOTHERDUCK_", "CLICKHOUSE_", "DATABRICKS_",
    "SNOWFLAKE_", "SNOWSQL_",
    // Cloud services and object stores.
    "AWS_", "BOTO_", "S3_", "MINIO_", "MC_HOST_", "GOOGLE_", "GCLOUD_", "GCP_", "GCS_", "GCE_",
    "CLOUDSDK_", "STORAGE_EMULATOR_", "AZURE_", "ARM_ACCESS_", "ARM_CLIENT_", "ARM_SUBSCRIPTION_",
    "ARM_TENANT_", "MSI_", "IDENTITY_ENDPOINT", "IDENTITY_HEADER", "OSS_", "ALIBABA_CLOUD_",
    "OCI_", "CLOUDFLARE_", "R2_", "FSSPEC_", "RCLONE_", "KUBE",
    // Databases that a catalog can be stored in.
    "PGHOST", "PGPORT", "PGUSER", "PGPASS", "PGDATABASE", "PGSERVICE", "PGSSL", "MYSQL_",
    "DATABASE_URL",
    // Agents and credential brokers.
    "SSH_AUTH_SOCK", "SSH_AGENT_", "GPG_AGENT_", "DOCKER_", "DBUS_", "KRB5", "VAULT_", "NETRC",
    "ACTIONS_ID_TOKEN_", "ACTIONS_RUNTIME_"});

// These describe an installation or a local process, and name no service.
constexpr auto installation_variables = std::to_array<std::string_view>({
    "SPARK_HOME", "HADOOP_HOME", "HADOOP_COMMON_HOME", "HIVE_HOME", "FLINK_HOME", "SPARK_LOCAL_IP",
    "SPARK_LOCAL_HOSTNAME", "SPARK_DRIVER_MEMORY", "CLOUDSDK_PYTHON"});
constexpr auto installation_suffixes = std::to_array<std::string_view>({
    "CLASSPATH", "_VERSION", "_JAR", "_JARS"});

// These hold command-line options, of which only those that configure a service are removed.
constexpr auto option_variables = std::to_array<std::string_view>({
    "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "JAVA_OPTS", "PYSPARK_SUBMIT_ARGS"});
constexpr auto service_property_prefixes = std::to_array<std::string_view>({
    "aws.", "fs.", "hive.", "spark.hadoop.", "spark.sql.catalog.", "http.proxy", "https.proxy",
    "socksProxy"});
// clang-format on

bool has_any_prefix(std::string_view text, Patterns prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return text.starts_with(prefix); });
}

bool is_service_variable(const std::string& name) {
  if (name.ends_with("_PROXY")) return true;
  const bool is_installation =
      std::ranges::contains(installation_variables, name) ||
      std::ranges::any_of(installation_suffixes, [&](auto end) { return name.ends_with(end); });
  return !is_installation && has_any_prefix(name, service_prefixes);
}

// Removes each `-Dkey=value` and `--conf key=value` whose key configures a service.
std::string remove_service_options(std::string_view options) {
  std::vector<std::string> kept;
  for (const std::string_view word : split(options, ' ')) {
    const bool follows_conf = !kept.empty() && kept.back() == "--conf";
    std::string_view key = word;
    for (const std::string_view prefix : {"--conf=", "\"", "'", "-D"}) {
      if (key.starts_with(prefix)) key.remove_prefix(prefix.size());
    }
    if (!key.contains('=') || !has_any_prefix(key, service_property_prefixes)) {
      kept.emplace_back(word);
    } else if (follows_conf) {
      kept.pop_back();
    }
  }
  return join(kept, " ");
}

}  // namespace

Variables get_inherited_environment() {
  Variables environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    if (name == text || name.starts_with("AWS_") || name == "RETSIM_RETAIN_LAST") continue;
    environment.emplace(name, text.substr(name.size() + 1));
  }
  return environment;
}

Variables remove_service_settings(Variables environment) {
  std::erase_if(environment,
                [](const auto& entry) { return is_service_variable(upper_case(entry.first)); });
  for (auto& [name, value] : environment) {
    if (std::ranges::contains(option_variables, name)) value = remove_service_options(value);
  }
  return environment;
}

}  // namespace retsim::client
