#pragma once

#include <filesystem>
#include <optional>

// What shows that a folder is a table's, when no metadata file can be read there. A table's part
// is its metadata/ or data/, whether or not that exists. Paths are relative to the fleet's folder.
namespace retsim::iceberg {

// The part around the file, if it is of a kind that a table would keep there.
std::optional<std::filesystem::path> table_part_around(const std::filesystem::path& file);
// The part of the table that the file belongs to, if it has a name that only Iceberg gives.
std::optional<std::filesystem::path> table_part_named_by(const std::filesystem::path& file);
// The part that the folder stands for, if it is an empty metadata/, or is named as OpenHouse
// names a table's and holds nothing but the two parts.
std::optional<std::filesystem::path> emptied_table_part(const std::filesystem::path& top,
                                                        const std::filesystem::path& folder);

}  // namespace retsim::iceberg
