#include "analyze/sources/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "analyze/loop/roster.hpp"
#include "analyze/sources/property_reader.hpp"
#include "base/error.hpp"
#include "base/short_text.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

[[gnu::noinline]] bool spells_null(std::string_view cell) {
  constexpr std::array<std::string_view, 5> spellings{"null", "\\n", "(null)", "<null>", "[null]"};
  return std::ranges::any_of(
      spellings, [&](std::string_view null) { return equal_ignoring_case(cell, null); });
}

inline std::string_view nullable(std::string_view cell) {
  return !cell.empty() && cell.size() <= 6 && spells_null(cell) ? std::string_view{} : cell;
}

[[noreturn]] void refuse_null(std::string_view column) {
  throw Error{fmt::format("{} is null, which the schema forbids. Correct the row.", column)};
}

// Without it the row would be lost, and its table might be scheduled too soon.
inline std::string_view required_uuid(std::string_view cell) {
  if (nullable(cell).empty()) refuse_null("table_uuid");
  return cell;
}

bool is_timestamp(std::string_view cell, DateOrder order) try {
  parse_timestamp(cell, order);
  return true;
} catch (const Error&) {
  return false;
}

// The two forms of a row. Each gives a cell's value, and for the one column that is nearly always
// quoted, a text in which every quote may still be doubled.
struct CleanRow {
  std::string_view operator[](Field field) const { return cells[field]; }
  [[nodiscard]] PropertyReader::Text json(Field field) const { return {cells[field], false}; }

  const Cells& cells;
  std::uint64_t position;
};

struct RawRow {
  [[gnu::always_inline]] std::string_view operator[](Field field) const {
    const std::string_view cell = rows.raw(field);
    return rows.is_bare(cell) ? cell : batch.cleaned(cell, rows.dialect());
  }
  [[nodiscard]] PropertyReader::Text json(Field field) const {
    const std::string_view cell = rows.raw(field);
    const bool is_quoted = rows.dialect().quotes && !rows.dialect().backslashes &&
                           cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"');
    if (is_quoted) return {cell.substr(1, cell.size() - 2), true};
    return {(*this)[field], false};
  }

  const SplitRows& rows;
  Batch& batch;
  std::uint64_t position = rows.position();
};

// `Parser` derives from it, and has `Record parse(row)` for both forms of a row.
template <typename Record, typename Parser>
class BatchOf : public Batch {
 public:
  // NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): the parsers inherit it.
  BatchOf(const SourceOptions& options, std::string wanted, const Sink<Record>& sink)
      : Batch(options), wanted_(std::move(wanted)), sink_(sink) {}

  void add(const Cells& cells, std::uint64_t position) final { push(CleanRow{cells, position}); }
  void add(SplitRows& rows) final {
    for (; !is_full() && rows.has_row(); rows.next_row()) push(RawRow{rows, *this});
  }

 protected:
  // As under MySQL's default collation, letter case does not tell types or statuses apart.
  [[gnu::always_inline]] std::string_view type_in(std::string_view cell) const {
    if (same_text(cell, wanted_) || equal_ignoring_case(cell, wanted_)) return wanted_;
    if (nullable(cell).empty()) refuse_null("operation_type");
    return cell;
  }

  template <typename Status>
  [[gnu::noinline]] Status status_in(std::string_view cell, Status (*named)(std::string_view),
                                     std::uint64_t position) {
    Status status = named(cell);
    if (status != Status::unknown) return status;
    if (nullable(cell).empty()) refuse_null("status");
    status = named(upper_case(cell));
    if (status == Status::unknown) oddities_.unknown_status.add({1, position});
    return status;
  }

 private:
  template <typename Row>
  [[gnu::always_inline]] void push(const Row& row) {
    assert(!is_full());
    new (&records_[size_]) Record{static_cast<Parser&>(*this).parse(row)};  // With no copy.
    ++size_;
  }

  void deliver() override { sink_({records_.data(), size_}); }

  std::string wanted_;
  const Sink<Record>& sink_;
  std::array<Record, capacity> records_;
};

class StatsBatch final : public BatchOf<StatsRecord, StatsBatch> {
 public:
  StatsBatch(const SourceOptions& options, const std::string& property,
             const Sink<StatsRecord>& sink)
      : BatchOf(options, property, sink), properties_(property), update_times_(options) {}

  template <typename Row>
  StatsRecord parse(const Row& row) {
    const TableNames names{nullable(row[uuid_field]), row[database_field], row[table_field]};
    if (names.uuid.empty() && names.database.empty() && names.table.empty())
      refuse_null("table_name");
    require_short(names);
    std::optional<std::string_view> opt_in = properties_.plain_value_in(row.json(properties_field));
    if (!opt_in) {
      const std::string_view json = nullable(row[properties_field]);
      opt_in = json.empty() ? json : keep(properties_.value_in(json));
    }
    return {names, *opt_in, row.position, update_time_in(nullable(row[time_field]))};
  }

 private:
  // No scheduling decision depends on this column, so a cell that is not a time is null. A time
  // that needs another --date-order or --export-zone is an error, because null would hide an
  // overdue table.
  std::optional<Instant> update_time_in(std::string_view cell) try {
    return cell.empty() ? std::nullopt : std::optional{update_times_.read(cell)};
  } catch (const Error&) {
    if (is_timestamp(cell, DateOrder::day_first) || is_timestamp(cell, DateOrder::month_first))
      throw;
    return std::nullopt;
  }

  PropertyReader properties_;
  TimestampReader update_times_;
};

class OperationBatch final : public BatchOf<OperationRecord, OperationBatch> {
 public:
  using BatchOf::BatchOf;

  template <typename Row>
  OperationRecord parse(const Row& row) {
    const TableNames names{required_uuid(row[uuid_field]), row[database_field], row[table_field]};
    OperationRecord record{nullable(row[id_field]), names};
    require_short(record.id);
    record.operation_type = type_in(row[type_field]);
    record.created_at = time_in(row[time_field], "created_at", row.position);
    if (const std::string_view scheduled = nullable(row[scheduled_field]); !scheduled.empty())
      record.scheduled_at = time_in(scheduled, "scheduled_at", row.position);
    record.status = status_in(row[status_field], operation_status_named, row.position);
    return record;
  }
};

class HistoryBatch final : public BatchOf<HistoryRecord, HistoryBatch> {
 public:
  using BatchOf::BatchOf;

  template <typename Row>
  [[gnu::always_inline]] HistoryRecord parse(const Row& row) {
    const std::string_view type = type_in(row[type_field]);
    const Instant at = time_in(row[time_field], "the time of the result", row.position);
    const ResultStatus status = result_in(row[status_field], row.position);
    return {nullable(row[id_field]), required_uuid(row[uuid_field]), type, status, at};
  }

 private:
  // Which of the two it is cannot be predicted, so the choice is made without a branch.
  [[gnu::always_inline]] ResultStatus result_in(std::string_view cell, std::uint64_t position) {
    const bool is_short = cell.size() == names_[1].size();
    if (!same_text(cell, names_[is_short ? 1 : 0]))
      return status_in(cell, result_status_named, position);
    return is_short ? ResultStatus::failed : ResultStatus::success;
  }

  std::array<std::string_view, 2> names_{name_of(ResultStatus::success),
                                         name_of(ResultStatus::failed)};
};

}  // namespace

void Batch::flush() {
  if (size_ > 0) deliver();
  size_ = 0;
  kept_.release();
}

std::string_view Batch::keep(std::string_view text) {
  char* copy = static_cast<char*>(kept_.allocate(text.size(), 1));
  return copy_text(text, copy);
}

Oddities Batch::oddities() const {
  Oddities found = oddities_;
  found.time_without_offset = times_.met_time_without_offset();
  return found;
}

[[gnu::noinline]] std::string_view Batch::cleaned(std::string_view cell, const Dialect& dialect) {
  const std::string_view value = value_of(cell, dialect, scratch_);
  return value.data() == scratch_.data() ? keep(value) : value;
}

[[gnu::always_inline]] inline Instant Batch::time_in(std::string_view cell, std::string_view column,
                                                     std::uint64_t position) {
  const Instant at = times_.read_usual(cell);
  return at != TimestampReader::unusual ? at : unusual_time_in(cell, column, position);
}

[[gnu::noinline]] Instant Batch::unusual_time_in(std::string_view cell, std::string_view column,
                                                 std::uint64_t position) {
  if (nullable(cell).empty()) refuse_null(column);
  const Instant at = times_.read(cell);
  if (times_.repeated_times() != oddities_.repeated_time.rows)
    oddities_.repeated_time.add({1, position});
  return at;
}

std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<StatsRecord>& sink) {
  return std::make_unique<StatsBatch>(options, wanted, sink);
}

std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<OperationRecord>& sink) {
  return std::make_unique<OperationBatch>(options, wanted, sink);
}

std::unique_ptr<Batch> make_batch(const SourceOptions& options, const std::string& wanted,
                                  const Sink<HistoryRecord>& sink) {
  return std::make_unique<HistoryBatch>(options, wanted, sink);
}

}  // namespace retsim::optimizer
