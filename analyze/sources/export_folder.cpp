// A folder with one export for each of the optimizer's tables.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analyze/sources/backends.hpp"
#include "analyze/sources/chunk.hpp"
#include "analyze/sources/deduplicating_source.hpp"
#include "analyze/sources/export_file.hpp"
#include "analyze/sources/export_names.hpp"
#include "analyze/sources/study_comparison.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

namespace fs = std::filesystem;

class ExportFolder final : public TextSource {
 public:
  ExportFolder(fs::path folder, const SourceOptions& options)
      : TextSource(options), folder_(std::move(folder)) {
    for (const Schema* schema : all_schemas()) {
      dialect_states_[schema].requested = options.export_dialect;
      for (const fs::path& path : find_export(folder_, *schema)) {
        parts_[schema].push_back({path, fs::file_size(path), total_bytes_});
        total_bytes_ += parts_[schema].back().size;
      }
    }
  }

  TableStudy run_analysis(const AnalysisFunction& analyze) override {
    StudyOutcome outcome = run_with_valid_dialects(analyze);
    for (const Schema* schema : all_schemas())
      check_alternative_dialects(*schema, analyze, outcome);
    if (!outcome) throw outcome.error();
    return *std::move(outcome);
  }

  [[nodiscard]] std::string description() const override {
    return "exports in " + folder_.string();
  }
  [[nodiscard]] std::uint64_t queries() const override { return scans_; }

 private:
  struct Part {
    fs::path path;
    std::uint64_t size = 0;
    std::uint64_t bytes_before = 0;
  };

  // A row's position is its part's number times this, plus its offset in that part.
  static constexpr std::uint64_t part_span = std::uint64_t{1} << 44;

  // Runs in the selected dialects. Throws BadRow if an export is invalid in its dialect. Any other
  // Error, such as that --table matches nothing, is no evidence against a dialect, and is returned.
  StudyOutcome run_with_selected_dialects(const AnalysisFunction& analyze) try {
    scans_ = 0;
    TableStudy study = analyze(*this);
    if (!study.analysis.may_have_duplicate_rows) return study;
    scans_ = 0;
    DeduplicatingSource deduplicated{*this, description()};
    return analyze(deduplicated);
  } catch (const BadRow&) {
    throw;
  } catch (const Error& error) {
    return std::unexpected{error};
  }

  // If an export is invalid in every dialect, reports the error of the one that read furthest.
  StudyOutcome run_with_valid_dialects(const AnalysisFunction& analyze) {
    std::map<const Schema*, BadRow> furthest_errors;
    while (true) {
      try {
        return run_with_selected_dialects(analyze);
      } catch (const BadRow& error) {
        BadRow& furthest = furthest_errors.try_emplace(current_schema_, error).first->second;
        if (error.position > furthest.position) furthest = error;
        if (!dialect_states_.at(current_schema_).select_next_candidate())
          throw Error{furthest.what()};
      }
    }
  }

  // Throws Error if the export of `schema` is valid in another dialect, with a different outcome.
  void check_alternative_dialects(const Schema& schema, const AnalysisFunction& analyze,
                                  const StudyOutcome& outcome) const {
    const DialectState& state = dialect_states_.at(&schema);
    for (const ExportDialect alternative : state.list_alternatives()) {
      ExportFolder copy = *this;
      copy.dialect_states_.at(&schema).selected = alternative;
      std::optional<std::string> difference;
      try {
        difference = describe_difference(outcome, copy.run_with_selected_dialects(analyze));
      } catch (const BadRow&) {
        continue;
      }
      if (!difference) continue;
      const fs::path& path = parts_.at(&schema).front().path;
      throw Error{fmt::format(
          "{}: the export is ambiguous: it is valid both as {} and as {}, and {}. Give "
          "--export-dialect {} or --export-dialect {}, according to how it was written.",
          printable((parts_.at(&schema).size() > 1 ? path.parent_path() : path).string()),
          describe_dialect(*state.selected), describe_dialect(alternative), *difference,
          to_string(*state.selected), to_string(alternative))};
    }
  }

  void scan(const Scan& scan) override {
    ++scans_;
    current_schema_ = &scan.schema;
    ExportScanner scanner{scan, dialect_states_.at(&scan.schema)};
    std::uint64_t first_position = 0;
    for (const Part& part : parts_.at(&scan.schema)) {
      scanner.read(part.path, first_position, [&](std::uint64_t bytes) {
        report_progress(part.bytes_before + bytes, total_bytes_);
      });
      if (std::error_code gone; fs::file_size(part.path, gone) != part.size) {
        throw Error{printable(part.path.string()) +
                    ": it changed while it was read. Wait for the export to finish."};
      }
      first_position += part_span;
    }
  }

  [[nodiscard]] std::string place_of(const Schema& schema, std::uint64_t position) const override {
    return place_in_export(parts_.at(&schema).at(position / part_span).path, position % part_span);
  }

  fs::path folder_;
  std::map<const Schema*, std::vector<Part>> parts_;
  std::map<const Schema*, DialectState> dialect_states_;
  const Schema* current_schema_ = nullptr;
  std::uint64_t total_bytes_ = 0;
  std::uint64_t scans_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_exports(const fs::path& folder, const SourceOptions& options) {
  return std::make_unique<ExportFolder>(folder, options);
}

}  // namespace retsim::optimizer
