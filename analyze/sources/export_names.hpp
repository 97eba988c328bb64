#pragma once

#include <filesystem>
#include <vector>

#include "analyze/sources/schema.hpp"

namespace retsim::optimizer {

// The files in `folder` that hold a table's rows: its one export, or the parts of one that Spark
// wrote as a folder. Throws Error if there is no export or several, or it is in another format.
std::vector<std::filesystem::path> find_export(const std::filesystem::path& folder,
                                               const Schema& schema);

}  // namespace retsim::optimizer
