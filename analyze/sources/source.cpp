#include "analyze/sources/source.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "analyze/sources/backends.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {

std::unique_ptr<Source> open_source(const std::string& where, const SourceOptions& options) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(where, error);
  if (std::filesystem::exists(status) && !options.option_file.empty())
    throw Error{"--option-file: only a mysql:// source reads one. Leave it out."};
  if (std::filesystem::is_directory(status)) return open_exports(where, options);
  if (options.export_dialect)
    throw Error{"--export-dialect: SOURCE is not a directory of exports. Leave it out."};
  if (std::filesystem::is_regular_file(status)) return open_sqlite(where, options);
  // What looks like an address may hold a password, so it is not repeated in any message.
  if (where.find_first_of(":@=;%") != std::string::npos)
    return open_mysql(parse_mysql_url(where), options);
  throw Error{fmt::format(
      "{}: {}. Give a folder of exports, a SQLite file or a mysql:// URL; `retsim fleet` writes a "
      "sample.",
      printable(where), error ? error.message() : "it is neither a folder nor a regular file")};
}

}  // namespace retsim::optimizer
