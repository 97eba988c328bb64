#pragma once

#include <filesystem>

#include "analyze/sources/mysql_url.hpp"
#include "analyze/sources/source.hpp"

// The kinds of source among which open_source chooses.
namespace retsim::optimizer {

std::unique_ptr<Source> open_exports(const std::filesystem::path& folder,
                                     const SourceOptions& options);
std::unique_ptr<Source> open_sqlite(const std::filesystem::path& file,
                                    const SourceOptions& options);
std::unique_ptr<Source> open_mysql(const MysqlUrl& url, const SourceOptions& options);

}  // namespace retsim::optimizer
