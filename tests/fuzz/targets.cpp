#include "tests/fuzz/targets.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "analyze/loop/bulk.hpp"
#include "analyze/sources/mysql_url.hpp"
#include "analyze/sources/source.hpp"
#include "audit/iceberg/avro.hpp"
#include "audit/iceberg/inventory.hpp"
#include "audit/iceberg/metadata.hpp"
#include "base/draft.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "cli/flags/schedule.hpp"
#include "cli/flags/vacuum.hpp"
#include "connect/adapter/codec.hpp"
#include "connect/adapter/hello.hpp"
#include "connect/adapter/server.hpp"
#include "connect/runner/waivers.hpp"
#include "model/quirks/formula/formula.hpp"
#include "model/retention/set_policy.hpp"
#include "model/time/time_text.hpp"
#include "model/vacuum/statement.hpp"
#include "properties/gate/drawn.hpp"
#include "properties/gate/gate.hpp"
#include "reports/formats.hpp"
#include "reports/json.hpp"
#include "reports/stories/commands.hpp"
#include "reports/stories/explanation.hpp"
#include "sim/scenario/file_format.hpp"
#include "tests/support/files.hpp"

namespace retsim::test {
namespace {

namespace fs = std::filesystem;

constexpr Instant some_day{std::chrono::seconds{1'768'003'200}};

void expect(bool holds, const char* what) {
  if (!holds) throw std::logic_error{what};
}

// What was accepted once must be accepted again, so here even an Error is a bug.
template <typename Read>
auto read_again(Read read) {
  try {
    return read();
  } catch (const Error& error) {
    throw std::logic_error{error.what()};
  }
}

struct ScratchFolder {
  fs::path path = fs::temp_directory_path() / ("retsim-fuzz-" + std::to_string(getpid()));
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
};

fs::path saved(const fs::path& name, std::string_view bytes) {
  static const ScratchFolder scratch;
  write_file(scratch.path / name, bytes);
  return scratch.path / name;
}

// The contents of some of the files below a folder of the repository.
Seeds files_in(std::string_view folder, std::string_view ending = "") {
  return [=] {
    std::vector<std::string> contents;
    for (const auto& entry : fs::recursive_directory_iterator{source_path(folder)}) {
      if (!entry.path().string().ends_with(ending)) continue;
      std::ostringstream bytes;
      bytes << std::ifstream{entry.path(), std::ios::binary}.rdbuf();
      contents.push_back(bytes.str());
    }
    std::ranges::sort(contents);
    return contents;
  };
}

// The first line is a pattern, and the rest a label.
void pattern(std::string_view input) {
  const std::size_t end = std::min(input.find('\n'), input.size());
  const Pattern compiled{input.substr(0, end)};
  if (!compiled.flaw().empty()) throw Error{compiled.flaw()};
  const std::string label = compiled.format(some_day, Zone{});
  if (!compiled.disorder().empty()) return;
  expect(compiled.parse(label).has_value(), "a label that was printed does not parse");
  expect(label < compiled.format(some_day + std::chrono::days{400}, Zone{}), "labels do not sort");
  static_cast<void>(compiled.parse(input.substr(std::min(end + 1, input.size()))));
}

void formulas(std::string_view input) {
  const Formula formula = parse_formula(input);
  const Formula again = read_again([&] { return parse_formula(formula.text); });
  for (const std::int64_t count : {1, 2'147'483'647}) {
    const RetentionRequest request = request_for({}, some_day, count, Zone::named("Europe/Berlin"));
    expect(cutoff_of(formula, request) == cutoff_of(again, request), "a formula's text changed");
  }
}

void times(std::string_view input) {
  if (input.starts_with('d')) {
    const Duration length = parse_duration(input.substr(1));
    expect(read_again([&] { return parse_duration(to_text(length)); }) == length,
           "a length changed");
  } else if (input.starts_with('z')) {
    // Not Zone::named, whose search for a likely name would take all of the fuzzer's time.
    const auto zone = Zone::find(input.substr(1));
    if (!zone) throw Error{"no such zone"};
    expect(Zone::find(zone->id()) == zone, "a zone's id names another zone");
  } else if (const Instant at = parse_instant(input, Zone::named("Pacific/Apia"));
             at >= start_of_year_1 && at < end_of_year_9999) {
    expect(read_again([&] { return parse_instant(to_text(at)); }) == at, "an instant changed");
  }
}

void statements(std::string_view input) {
  if (input.starts_with('{')) {
    read_history(input);
    read_retention(input);
  } else if (lower_case(input).find("policy") != std::string::npos) {
    parse_set_policy(input);
  } else {
    const VacuumStatement statement = parse_vacuum(input);
    expect(read_again([&] { return parse_vacuum(to_text(statement)); }) == statement,
           "a statement changed");
  }
}

// Each line is a flag of `explain vacuum`, a space and its value.
void vacuum_flags(std::string_view input) {
  std::map<std::string_view, std::vector<std::string>> values;
  for (const std::string_view line : split(input, '\n')) {
    const std::size_t space = std::min(line.find(' '), line.size());
    values[line.substr(0, space)].emplace_back(trim(line.substr(space)));
  }
  values.try_emplace("--runner", 1, "command");
  values.try_emplace("--location", 1, usual_location);
  const VacuumRequest request =
      cli::request_from_flags([&](std::string_view flag) { return values[flag]; }, some_day);
  static const Variant reference;
  expect(explain_vacuum(reference, request).judgement.violations.empty(), "the reference fails");
}

// Each line is the value of an --operation or, after a '+', of a --history.
void schedule_flags(std::string_view input) {
  ScheduleRequest request{.now = some_day};
  request.properties[orphan_files_deletion().opt_in_property] = "true";
  const cli::RowClock clock{some_day, Zone::named("America/St_Johns")};
  for (const std::string_view line : split(input, '\n')) {
    if (!line.starts_with('+')) {
      request.operations.push_back(cli::parse_operation(line, clock));
    } else if (request.history.size() < 100) {
      std::ranges::move(cli::parse_results(line.substr(1), clock),
                        std::back_inserter(request.history));
    }
  }
  static const Variant reference;
  expect(explain_schedule(reference, request, *clock.zone).judgement.violations.empty(),
         "the reference fails");
}

// Three exports, with a form feed between one and the next.
void exports(std::string_view input) {
  std::vector<std::string_view> files = split(input, '\f');
  files.resize(3);
  saved("exports/table_stats.csv", files[0]);
  saved("exports/table_operations.csv", files[1]);
  const fs::path folder = saved("exports/table_operations_history.csv", files[2]).parent_path();
  optimizer::open_source(folder.string(), {})->run_analysis([](RowSource& rows) {
    return TableStudy{analyze(AnalyzerRules{}, rows, {}, some_day)};
  });
}

void database_url(std::string_view input) { optimizer::parse_mysql_url(input); }

void listings(std::string_view input) {
  iceberg::read_inventory(saved("listing", input), DateOrder::unknown,
                          [](const iceberg::InventoryEntry&) {});
}

void table_metadata(std::string_view input) {
  iceberg::read_metadata(saved("v1.metadata.json", input));
}

void avro(std::string_view input) {
  iceberg::AvroFile{input}.for_each([](iceberg::AvroRecord) {});
}

void scenarios(std::string_view input) {
  const std::string text = decode_text(std::string{input}, "input");
  const std::string written = sim::write_scenario(sim::read_scenario(text, "input"));
  read_again([&] { return sim::read_scenario(written, "written"); });
}

void waivers(std::string_view input) {
  read_waivers(decode_text(std::string{input}, "input"), "input", some_day);
}

void requests(std::string_view input) {
  static const Variant variant{"openhouse"};
  const int descriptor = open(saved("requests", input).c_str(), O_RDONLY);
  const auto closer = std::shared_ptr<void>{nullptr, [&](void*) { close(descriptor); }};
  std::string replies;
  serve(variant, descriptor, [&](std::string_view bytes) { replies += bytes; });
  if (replies.starts_with("{\"error\"")) throw Error{replies};
}

void hello(std::string_view input) {
  Rules rules;
  const Tree line = protocol::parse_line(input);
  apply_settings(protocol::read_hello(Cursor{line}).settings, rules);
}

// One generated case for each property that an outside process can be asked.
const std::vector<CasePtr>& protocol_cases() {
  static const std::vector<CasePtr> cases = [] {
    std::vector<CasePtr> drawn;
    for (const auto& properties :
         {retention_properties(), vacuum_properties(), analyzer_properties()}) {
      for (std::uint64_t index = 0; index < 8; ++index)
        drawn.push_back(draw(properties.front(), 1, index).value);
    }
    return drawn;
  }();
  return cases;
}

// The first byte picks a case, and the rest is an adapter's reply, which is then judged and told.
void replies(std::string_view input) {
  if (input.empty()) return;
  static const Variant reference;
  const Case& one =
      *protocol_cases().at(static_cast<unsigned char>(input[0]) % protocol_cases().size());
  const std::vector<Request> asked = one.requests();
  std::vector<Reply> answers = reference.ask(asked);
  const Tree line = protocol::parse_line(input.substr(1));
  answers.front() = protocol::read_reply(asked.front(), Cursor{line});
  for (const Violation& violation : one.judge(answers, reference.settings()).violations) {
    static_cast<void>(one.witness(answers, violation, reference));
  }
}

void results(std::string_view input) {
  const reports::Report report = reports::read_report(input, "input");
  for (const std::string& format : reports::format_names()) {
    reports::rendered(report, format, false, "");
  }
}

std::vector<std::string> request_seeds() {
  std::vector<std::string> seeds{
      R"({"op":"format","at":"2024-01-01T00:00Z","zone":"UTC+8","pattern":"yyyy-MM"})"};
  for (const CasePtr& one : protocol_cases())
    seeds.push_back(protocol::to_json(one->requests().front()));
  return seeds;
}

std::vector<std::string> reply_seeds() {
  std::vector<std::string> seeds;
  for (const CasePtr& one : protocol_cases()) {
    seeds.push_back(static_cast<char>(seeds.size()) +
                    protocol::to_json(Variant{}.answer(one->requests().front())));
  }
  return seeds;
}

// Small results that between them hold each kind of picture.
std::vector<std::string> result_seeds() {
  std::vector<std::string> seeds;
  for (const char* quirk : {"zone-stops-sliding", "canceled-skips-wait"}) {
    const Variant variant{quirk};
    seeds.push_back(reports::result_json(
        verify(variant, {.effort = Effort::quick,
                         .selected = {invariant_named(variant.quirks().front()->invariant)},
                         .fail_fast = true,
                         .self_test = false,
                         .threads = 1})));
  }
  return seeds;
}

}  // namespace

bool FuzzTarget::run(std::string_view input) const {
  try {
    parse(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"patterns", pattern, files_in("tests/fuzz/seeds/patterns")},
      {"times", times, files_in("tests/fuzz/seeds/times")},
      {"formulas", formulas, files_in("tests/fuzz/seeds/formulas")},
      {"statements", statements, files_in("tests/fuzz/seeds/statements")},
      {"vacuum-flags", vacuum_flags, files_in("tests/fuzz/seeds/vacuum-flags")},
      {"schedule-flags", schedule_flags, files_in("tests/fuzz/seeds/schedule-flags")},
      {"exports", exports, files_in("tests/fuzz/seeds/exports")},
      {"database-urls", database_url, files_in("tests/fuzz/seeds/database-urls")},
      {"listings", listings, files_in("tests/fuzz/seeds/listings")},
      {"waivers", waivers, files_in("tests/fuzz/seeds/waivers")},
      {"table-metadata", table_metadata, files_in("examples/table", ".metadata.json")},
      {"avro", avro, files_in("examples/table", ".avro")},
      {"scenarios", scenarios, files_in("scenarios", ".yaml")},
      {"hello", hello, files_in("tests/fuzz/seeds/hello")},
      {"requests", requests, request_seeds},
      {"replies", replies, reply_seeds},
      {"results", results, result_seeds},
  };
  return targets;
}

}  // namespace retsim::test
