#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "audit/iceberg/local_copy.hpp"
#include "audit/iceberg/metadata.hpp"

// Without a catalog, only the metadata files in storage say which one is current, and which table
// each belongs to.
namespace retsim::iceberg {

// The highest-numbered metadata file in the folder, if it has any. Of several tables there, it is
// that of the one that was changed last, and whose UUID is not in `dropped`.
std::optional<std::filesystem::path> newest_metadata(const std::filesystem::path& folder,
                                                     const std::vector<std::string>& dropped);

// Looks at the metadata files that the table does not refer to. One of another table makes that
// table a neighbour, unless it was dropped; one that may be newer than the table's own is a doubt,
// unless that is trusted.
void note_rivals(const LocalCopy& copy, bool trust_metadata_file,
                 const std::vector<std::string>& dropped, audit::Table& table);

// The metadata that is current if the commit of `table` was rejected. Nothing if that cannot be: a
// version hint confirms the commit, it is the first, or the store no longer has the file before it.
// Throws Error.
std::optional<Metadata> read_previous_metadata(const LocalCopy& copy, const audit::Table& table);

// Records the neighbour for the model, and the doubt for the reader.
void add_neighbour(audit::Table& table, const std::string& name, const std::string& evidence);

}  // namespace retsim::iceberg
