#include "connect/client/spawner.hpp"

#include <fmt/core.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "connect/client/sandbox/discovery.hpp"
#include "connect/client/sandbox/isolation.hpp"
#include "connect/client/wire/catalog.hpp"
#include "connect/client/wire/http.hpp"
#include "model/subject.hpp"

namespace retsim::client {
namespace {

Variables make_server_variables(int port, const Variables& environment) {
  const std::string origin = format_origin(port);
  const std::string no_proxy =
      environment.contains("no_proxy") ? "127.0.0.1," + environment.at("no_proxy") : "127.0.0.1";
  return {{"RETSIM_CATALOG", origin},
          {"AWS_ENDPOINT_URL", origin},
          {"AWS_REGION", store_region},
          {"AWS_DEFAULT_REGION", store_region},
          {"AWS_ACCESS_KEY_ID", dummy_key},
          {"AWS_SECRET_ACCESS_KEY", dummy_key},
          {"AWS_EC2_METADATA_DISABLED", "true"},
          {"AWS_MAX_ATTEMPTS", "2"},
          {"AWS_CONFIG_FILE", "/dev/null"},
          {"AWS_SHARED_CREDENTIALS_FILE", "/dev/null"},
          {"BOTO_CONFIG", "/dev/null"},
          {"no_proxy", no_proxy},
          {"NO_PROXY", no_proxy}};
}

Descriptor open_host_listener() {
  Descriptor listener{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  if (listen_on_loopback(listener, 0) == 0) return listener;
  throw SubjectFailure{fmt::format("retsim cannot listen on 127.0.0.1: {}.", std::strerror(errno))};
}

}  // namespace

Spawner::Spawner(std::string command, bool is_warm, bool is_sandboxed) {
  if (is_sandboxed) {
    environment_ = remove_service_settings(std::move(environment_));
    mount_plan_ = plan_mounts(command, environment_);
    environment_["HOME"] = mount_plan_->home;
  }
  // The outer shell holds standard output open until a cold client has ended.
  if (!is_warm) shell_arguments_ = {R"(/bin/sh -c "$1" </dev/null >&2; exit)", "sh"};
  shell_arguments_.push_back(std::move(command));
}

ClientProcess Spawner::start_client(const Variables& job_variables) const {
  ClientProcess client;
  if (!mount_plan_) client.listener = open_host_listener();
  client.server_variables = make_server_variables(
      mount_plan_ ? sandbox_port : get_local_port(client.listener), environment_);
  Variables environment = job_variables;  // Of equal names, the first is kept.
  environment.insert_range(client.server_variables);
  environment.insert_range(environment_);
  if (!mount_plan_) {
    client.process = std::make_unique<Process>(shell_arguments_, &environment);
    return client;
  }
  MountPlan plan = *mount_plan_;
  for (const std::filesystem::path& path : find_unix_sockets()) {
    plan.mounts.push_back({.path = path, .kind = Mount::Kind::masked, .is_directory = false});
  }
  Isolation isolation{std::move(plan)};
  client.process =
      std::make_unique<Process>(shell_arguments_, &environment, [&] { isolation.isolate_child(); });
  client.listener = isolation.wait_for_listener();
  return client;
}

}  // namespace retsim::client
