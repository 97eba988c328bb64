#pragma once

#include <string_view>

#include "audit/iceberg/inventory_entry.hpp"
#include "audit/iceberg/inventory_lines.hpp"

// The formats among which read_inventory chooses. Each reader returns false, with nothing read, if
// the first lines are not in its format.
namespace retsim::iceberg {

// What `aws s3 ls --recursive` or `hdfs dfs -ls -R` prints.
bool read_command_output(InventoryLines& lines, const TakeEntry& take);
// `header` names the columns of a part of an S3 Inventory, which has no header of its own.
bool read_csv_inventory(InventoryLines& lines, std::string_view header, DateOrder order,
                        const TakeEntry& take);

// Throws Error, with a command that converts the file, if it starts as some other format does.
// For one of Spark's parts, the command converts them all.
void refuse_other_formats(const std::filesystem::path& file, bool is_part, std::string_view start);

}  // namespace retsim::iceberg
