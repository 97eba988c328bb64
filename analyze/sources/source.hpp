#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyze/loop/table_study.hpp"
#include "analyze/sources/export_dialect.hpp"
#include "base/progress.hpp"
#include "base/timestamp.hpp"
#include "model/analyzer/row_source.hpp"
#include "model/time/zone.hpp"

namespace retsim::optimizer {

struct SourceOptions {
  std::optional<Zone> zone;  // Of times without an offset. UTC, with a note, if absent.
  DateOrder date_order = DateOrder::unknown;
  std::string option_file;                      // For MySQL; its usual ones if empty.
  Progress progress = no_progress;              // Bytes read and their total, or rows read and 0.
  std::optional<ExportDialect> export_dialect;  // Inferred from each export if absent.
};

using AnalysisFunction = std::function<TableStudy(RowSource&)>;

// The optimizer's database, or a copy of it. It is only ever read.
class Source : public RowSource {
 public:
  // Returns `analyze(*this)`. Exports may call it repeatedly, to resolve their dialect and to drop
  // duplicate rows. Throws Error if the result depends on an ambiguous dialect.
  virtual TableStudy run_analysis(const AnalysisFunction& analyze) { return analyze(*this); }
  // What it is, with no password.
  [[nodiscard]] virtual std::string description() const = 0;
  // What was assumed in the rows read so far.
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
  // Rows that were used although they look wrong, with the place of the first of each kind.
  [[nodiscard]] virtual std::vector<std::string> warnings() const = 0;
};

// A folder of exports, a SQLite file, or a mysql:// or mariadb:// URL. Throws Error.
std::unique_ptr<Source> open_source(const std::string& where, const SourceOptions& options);

}  // namespace retsim::optimizer
