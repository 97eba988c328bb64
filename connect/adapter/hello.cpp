#include "connect/adapter/hello.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "connect/adapter/codec.hpp"

namespace retsim {
namespace {

// One of the settings that an adapter may declare, bound to its place in some Rules.
struct NumericSetting {
  std::string name;
  std::int64_t lowest;
  std::int64_t highest;
  std::int64_t value;
  std::function<void(std::int64_t)> set;
};

NumericSetting hours_setting(std::string name, std::int64_t lowest, Duration& length) {
  constexpr std::int64_t hours_in_a_year = 8760;
  return {std::move(name), lowest, hours_in_a_year, length / std::chrono::hours{1},
          [&length](std::int64_t hours) { length = std::chrono::hours{hours}; }};
}

template <typename Number>
NumericSetting number_setting(std::string name, std::int64_t highest, Number& number) {
  return {std::move(name), 0, highest, number,
          [&number](std::int64_t value) { number = static_cast<Number>(value); }};
}

std::vector<NumericSetting> numeric_settings(Rules& rules) {
  Strategy& strategy = rules.analyzer.strategies.front();
  return {hours_setting("success_wait_hours", 0, strategy.success_wait),
          hours_setting("failure_wait_hours", 0, strategy.failure_wait),
          hours_setting("timeout_hours", 1, strategy.timeout),
          number_setting("breaker_strikes", 100, strategy.strikes),
          hours_setting("breaker_wait_hours", 0, strategy.breaker_wait),
          hours_setting("orphan_grace_hours", 24, rules.vacuum.default_grace),
          number_setting("spares_old_metadata", 1, rules.vacuum.spares_old_metadata),
          number_setting("expiry_leaves_files", 1, rules.vacuum.expiry_leaves_files),
          number_setting("removes_hidden_files", 1, rules.vacuum.removes_hidden_files)};
}

Error unknown_setting(const std::string& name, const std::vector<NumericSetting>& known) {
  std::vector<std::string> names;
  names.reserve(known.size());
  for (const NumericSetting& setting : known) names.push_back(setting.name);
  return Error{fmt::format("there is no setting {}. {}The settings are {}.", in_quotes(name),
                           did_you_mean(name, names), join(names, ", "))};
}

}  // namespace

DeclaredSettings settings_of(const Rules& rules) {
  Rules own = rules;
  Rules reference;
  const std::vector<NumericSetting> usual = numeric_settings(reference);
  DeclaredSettings settings;
  for (const NumericSetting& setting : numeric_settings(own)) {
    if (setting.value != std::ranges::find(usual, setting.name, &NumericSetting::name)->value) {
      settings[setting.name] = setting.value;
    }
  }
  return settings;
}

void apply_settings(const DeclaredSettings& settings, Rules& rules) {
  const std::vector<NumericSetting> known = numeric_settings(rules);
  for (const auto& [name, value] : settings) {
    const auto setting = std::ranges::find(known, name, &NumericSetting::name);
    if (setting == known.end()) throw unknown_setting(name, known);
    if (value < setting->lowest || value > setting->highest) {
      throw Error{fmt::format("the setting {} must be from {} to {}, not {}.", name,
                              setting->lowest, setting->highest, value)};
    }
    setting->set(value);
  }
}

Hello protocol::read_hello(Cursor line) {
  if (const std::int64_t spoken = line["protocol"].integer(); spoken != version) {
    throw Error{fmt::format("it speaks protocol {}, and this retsim speaks {}.", spoken, version)};
  }
  Hello hello{.ops = line["ops"].each(&Cursor::text), .extensions = line.texts("extensions")};
  const auto shown = [&](std::string_view key) {
    constexpr std::size_t most_bytes = 200;
    return printable(line.find(key, read_as_text).value_or("").substr(0, most_bytes));
  };
  hello.name = shown("name");
  hello.tzdata = shown("tzdata");
  for (const Cursor setting : members_given(line, "settings")) {
    hello.settings[setting.key()] = setting.integer();
  }
  return hello;
}

void protocol::write_hello(Value& line, const Hello& hello) {
  line.add("name", hello.name).add("protocol", version).add("ops", hello.ops);
  line.add("tzdata", hello.tzdata).add("extensions", hello.extensions);
  line.add("settings", hello.settings);
}

}  // namespace retsim
