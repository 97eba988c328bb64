#include "cli/against.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/text_file.hpp"
#include "cli/client.hpp"
#include "cli/options.hpp"
#include "model/time/time_text.hpp"

namespace retsim::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t largest_waiver_file = std::size_t{1} << 20U;

const Deadline process_start = Deadline::clock::now();

Duration parse_wait(const std::string& text) {
  const Duration wait = parse_duration(parse_integer(text) ? text + "s" : text);
  if (wait < 1ms || wait > std::chrono::days{7}) {
    throw Error{in_quotes(text) + " is out of range. Give from 1ms to 7d, as in 90s."};
  }
  return wait;
}

std::vector<Waiver> waivers_of(const Arguments& arguments) {
  if (!arguments.has("--waivers")) return {};
  const std::string& file = arguments.text("--waivers");
  return read_waivers(read_text_file(file, largest_waiver_file), file, now_of(arguments));
}

std::map<std::string, std::string> declarations_of(const Adapter& adapter) {
  const Hello& hello = adapter.hello();
  const auto sorted = [](std::vector<std::string> names) {
    std::ranges::sort(names);
    return join(names, ",");
  };
  std::map<std::string, std::string> declared{{"ops", sorted(hello.ops)},
                                              {"extensions", sorted(hello.extensions)},
                                              {"tzdata", hello.tzdata}};
  for (const auto& [name, value] : settings_of(adapter.settings())) {
    declared[name] = std::to_string(value);
  }
  return declared;
}

Result verify_adapter(const Arguments& arguments, const GateOptions& options,
                      const std::vector<Waiver>& waivers) {
  const AdapterOptions launch = options_of(arguments.text("--against"), arguments);
  const TimeBudget budget = budget_of(arguments, options.effort);
  Result result{.run = run_info(Variant{}, options), .shard = options.shard};
  result.run.subject = "the adapter";
  result.run.subject_flag = flag_of(launch);
  result.run.may_skip_invariants = !arguments.has("--only");
  state_assumptions(result);
  try {
    Adapter adapter{launch};
    if (!adapter.hello().name.empty()) result.run.subject = adapter.hello().name;
    result.run.declared = declarations_of(adapter);
    for (const auto& [name, value] : settings_of(adapter.settings())) {
      result.assumptions.insert(fmt::format("{}{}={}.", declared_setting_lead, name, value));
    }
    verify_external(info_of(adapter), options, budget, waivers, result);
    adapter.finish();
  } catch (const SubjectFailure& failure) {
    fmt::print(stderr, "retsim: {}\n", failure.what());
    abandon(result, failure.what());
  } catch (const WaitCancelled& cancelled) {
    if (is_interrupted()) return result;
    fmt::print(stderr, "retsim: {}\n", cancelled.what());
    result.gaps.insert("Time ran out while a reply from the adapter was due. Raise --time.");
  }
  return result;
}

}  // namespace

AdapterOptions options_of(const std::string& command, const Arguments& arguments) {
  AdapterOptions options{.command = command, .deadline = get_deadline(arguments)};
  if (arguments.has("--timeout")) options.timeout = arguments.parse("--timeout", parse_wait);
  for (const auto& [name, text] : pairs_of(arguments, "--setting")) {
    const std::optional<std::int64_t> value = parse_integer(text);
    if (!value) {
      throw Error{fmt::format("--setting: {} is not a whole number. Write success_wait_hours=16.",
                              in_quotes(text))};
    }
    options.settings[name] = *value;
  }
  return options;
}

Option timeout_option() {
  return {.name = "--timeout",
          .value = "DURATION",
          .help =
              "The longest wait for one reply from an adapter, or request from a client; a start "
              "may take twice as long. Default: 30s"};
}

Option time_option() {
  return {.name = "--time",
          .value = "DURATION",
          .help =
              "A limit on the whole run, such as 90s. Default: none for a variant; for an adapter "
              "or a client, by the effort"};
}

std::vector<Option> adapter_options() {
  return {{.name = "--against",
           .value = "COMMAND",
           .help = "Judge an adapter: a shell command that speaks docs/protocol.md"},
          timeout_option(),
          {.name = "--setting",
           .value = "NAME=N",
           .help = "A harmless way in which the adapter differs, as in success_wait_hours=16",
           .repeatable = true}};
}

std::vector<Option> against_options() {
  std::vector<Option> options = adapter_options();
  options.push_back(time_option());
  options.push_back({.name = "--waivers",
                     .value = "FILE",
                     .help = "Known findings to accept, each with a reason and an expiry date"});
  return options;
}

bool wants_adapter(const Arguments& arguments) {
  if (arguments.has("--against")) {
    if (arguments.has("--variant")) throw Error{"give --variant or --against, but not both."};
    return true;
  }
  for (const char* option : {"--timeout", "--setting"}) {
    if (!arguments.has(option)) continue;
    throw Error{fmt::format("{} is for an adapter. Add --against, or leave it out.", option)};
  }
  return false;
}

std::unique_ptr<Adapter> start_adapter(const std::string& command, const Arguments& arguments) {
  return std::make_unique<Adapter>(options_of(command, arguments));
}

SubjectInfo info_of(const Adapter& adapter) {
  return {&adapter, adapter.hello().ops, adapter.hello().tzdata};
}

Deadline get_deadline(const Arguments& arguments) {
  if (!arguments.has("--time")) return Deadline::max();
  return process_start + arguments.parse("--time", parse_wait);
}

TimeBudget budget_of(const Arguments& arguments, Effort effort) {
  TimeBudget budget = budget_for(effort);
  budget.deadline = get_deadline(arguments);
  return budget;
}

Result verify_subject(const Arguments& arguments, GateOptions options) {
  const std::vector<Waiver> waivers = waivers_of(arguments);
  if (arguments.has("--time"))
    options.time_limit = floor<Duration>(get_deadline(arguments) - Deadline::clock::now());
  Result result = wants_client(arguments)    ? verify_client(arguments, options)
                  : wants_adapter(arguments) ? verify_adapter(arguments, options, waivers)
                                             : verify(variant_of(arguments), options);
  if (arguments.has("--waivers")) apply_waivers(waivers, result);
  offer_waivers(result, now_of(arguments));
  return result;
}

}  // namespace retsim::cli
