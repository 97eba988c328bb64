#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "analyze/sources/text_source.hpp"

namespace retsim::optimizer {

// Between quotes, with any quote within it doubled.
std::string enclosed(std::string_view text, char quote);

// What SQLite and MySQL share: one streamed SELECT for each read.
class SqlSource : public TextSource {
 public:
  using TextSource::TextSource;

 protected:
  // A row's cells, valid until the call returns. Empty where null.
  using RowReader = std::function<void(std::span<const std::string_view>)>;

  // Call for each schema before the first read. `columns` is empty if there is no such table.
  void learn_table(const Schema& schema, const std::vector<std::string>& columns);
  // An expression for the text. Empty if the field should not be filtered in SQL.
  [[nodiscard]] virtual std::string literal(Field field, const std::string& text) const = 0;
  // Returns the SELECT expression that reads `column`.
  [[nodiscard]] virtual std::string format_column(const Schema& schema,
                                                  const FoundColumn& column) const;
  [[nodiscard]] const Layout& get_layout(const Schema& schema) const {
    return layouts_.at(&schema);
  }
  virtual void select(const std::string& sql, const RowReader& read) = 0;

 private:
  struct Block;

  void scan(const Scan& scan) final;
  void decode(const Block& block, const Schema& schema, Batch& batch) const;
  [[nodiscard]] std::string place_of(const Schema& schema, std::uint64_t position) const final;
  [[nodiscard]] std::string statement_for(const Scan& scan) const;

  std::map<const Schema*, Layout> layouts_;
  std::uint64_t rows_ = 0;
};

}  // namespace retsim::optimizer
