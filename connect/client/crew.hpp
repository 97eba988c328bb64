#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "connect/client/launcher.hpp"
#include "connect/client/settings.hpp"
#include "properties/result.hpp"

namespace retsim::client {

struct ClientOptions {
  Launch launch;
  DeclaredSettings settings;  // These override what an adapter declares.
  int threads = 0;            // 0 for a number that suits the machine.
};

// Several launchers of one client, so that its runs overlap.
class Crew {
 public:
  explicit Crew(ClientOptions options);

  // Asks the client what it declares, which starts an adapter. Throws SubjectFailure,
  // WaitCancelled, or Error for a setting that is wrong.
  void greet();
  [[nodiscard]] const Settings& settings() const { return settings_; }
  // Fills in the subject, its flags, what it declares and what is assumed of it.
  void describe(Result& result, std::optional<JobKind> job) const;

  // Starts the indexes in order. An exception stops the rest, and is thrown again here.
  void for_each(std::size_t count, const std::function<void(std::size_t index, Launcher&)>& work);

 private:
  ClientOptions options_;
  Spawner spawner_;
  Hello hello_;
  Settings settings_;
  std::vector<std::unique_ptr<Launcher>> launchers_;
};

}  // namespace retsim::client
