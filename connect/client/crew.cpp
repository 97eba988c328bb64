#include "connect/client/crew.hpp"

#include <fmt/core.h>

#include <atomic>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "connect/adapter/shell_command.hpp"
#include "model/time/time_text.hpp"
#include "properties/invariants/judge/judgement.hpp"

namespace retsim::client {

Crew::Crew(ClientOptions options)
    : options_(std::move(options)),
      spawner_(options_.launch.command, options_.launch.is_warm, options_.launch.is_sandboxed),
      hello_{.settings = options_.settings},
      settings_(options_.settings) {
  const std::size_t usual = 2 * parallel::core_count();  // Clients sleep between retries.
  launchers_.resize(options_.threads > 0 ? static_cast<std::size_t>(options_.threads) : usual);
  for (std::unique_ptr<Launcher>& launcher : launchers_)
    launcher = make_launcher(options_.launch, spawner_);
}

void Crew::greet() {
  hello_ = launchers_.front()->hello();
  for (const auto& [name, value] : options_.settings) hello_.settings[name] = value;
  settings_ = Settings{hello_.settings};
}

void Crew::describe(Result& result, std::optional<JobKind> job) const {
  RunInfo& run = result.run;
  run.subject = hello_.name.empty() ? "the client" : hello_.name;
  run.subject_flag = format_command_option(options_.launch.is_warm ? "--against" : "--client",
                                           options_.launch.command);
  if (job) run.subject_flag += fmt::format(" --job {}", name_of(*job));
  if (!options_.launch.is_sandboxed) run.subject_flag += " --no-sandbox";
  if (options_.launch.timeout > Launch{}.timeout) {
    run.subject_flag += ' ' + shell_flag("--timeout", to_text(options_.launch.timeout));
  }
  for (const auto& [name, value] : options_.settings) {
    run.subject_flag += fmt::format(" --setting {}={}", name, value);
  }
  for (const auto& [name, value] : hello_.settings) {
    run.declared[name] = std::to_string(value);
    result.assumptions.insert(fmt::format("The client is meant to have {}={}.", name, value));
  }
  result.assumptions.emplace(assumption::short_writes);
  result.assumptions.emplace(assumption::short_reads);
}

void Crew::for_each(std::size_t count, const std::function<void(std::size_t, Launcher&)>& work) {
  std::atomic<std::size_t> next_launcher = 0;
  std::atomic<std::size_t> next = 0;
  parallel::on_threads(std::clamp<std::size_t>(count, 1, launchers_.size()), [&] {
    Launcher& launcher = *launchers_.at(next_launcher++);
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index, launcher);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace retsim::client
