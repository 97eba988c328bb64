#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "audit/iceberg/inventory_formats.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace retsim::iceberg {
namespace {

struct OtherFormat {
  std::string_view name;
  std::string_view start;    // Of the first line that is not blank.
  std::string_view within;   // The first lines also hold this.
  std::string_view command;  // Its {0} is one file or several.
};

constexpr std::string_view as_rows =
    "jq -sr 'flatten | (.[0] | keys_unsorted), (.[] | map(tostring)) | @csv' {0} >listing.csv";

// The first that fits is named.
constexpr std::array<OtherFormat, 14> other_formats{{
    {"Parquet", "PAR1", "",
     "python3 -c 'import sys, pandas; pandas.concat(map(pandas.read_parquet, "
     "sys.argv[1:])).to_csv(\"listing.csv\")' {0}"},
    {"ORC",
     "ORC",
     {"\0", 1},
     "python3 -c 'import sys, pandas; pandas.concat(map(pandas.read_orc, "
     "sys.argv[1:])).to_csv(\"listing.csv\")' {0}"},
    {"Avro", "Obj\x01", "",
     "fastavro {0} | jq -sr '(.[0] | keys_unsorted), (.[] | map(.)) | @csv' >listing.csv"},
    {"an Excel workbook", "PK\x03\x04", "xl/",
     "python3 -c 'import sys, pandas; pandas.read_excel(sys.argv[1]).to_csv(\"listing.csv\")' {0}"},
    {"a zip archive", "PK\x03\x04", "", "unzip -p {0} >listing.csv"},
    {"compressed with zstd", "\x28\xb5\x2f\xfd", "", "zstdcat {0} >listing.csv"},
    {"compressed with bzip2", "BZh", "", "bzcat {0} >listing.csv"},
    {"compressed with xz",
     "\xfd"
     "7zXZ",
     "", "xzcat {0} >listing.csv"},
    {"the JSON of `aws s3api list-objects-v2`", "{", "\"Contents\"",
     "jq -r '[\"path\", \"size\", \"modified_at\"], (.Contents[] | [.Key, .Size, .LastModified]) | "
     "@csv' {0} >listing.csv"},
    {"the JSON of `rclone lsjson`", "[", "\"ModTime\"",
     "jq -r '[\"path\", \"size\", \"modified_at\"], (.[] | select(.IsDir | not) | [.Path, .Size, "
     ".ModTime]) | @csv' {0} >listing.csv"},
    {"JSON", "[", "\":", as_rows},
    {"JSON", "{", "\":", as_rows},
    {"the output of `gsutil ls -l`", "", "Z  gs://",
     "sed -En 's|^ *([0-9]+)  (\\S+)  (gs://.*)|\"\\3\",\\1,\\2|p' {0} >listing.csv"},
    {"the output of `ls -lR`, whose times have no year or no hour", "", ":\ntotal ",
     "find \"$PWD\" -type f -printf '\"%p\",%s,%TFT%TT%Tz\\n' >listing.csv"},
}};

}  // namespace

void refuse_other_formats(const std::filesystem::path& file, bool is_part, std::string_view start) {
  start = trim(start);
  const auto* format = std::ranges::find_if(other_formats, [&](const OtherFormat& other) {
    return start.starts_with(other.start) && start.find(other.within) != std::string_view::npos;
  });
  if (format == other_formats.end()) return;
  const std::string files =
      is_part ? shell_word(file.parent_path().string()) + "/part-*" : shell_word(file.string());
  const std::string command = fmt::format(fmt::runtime(format->command), files);
  throw Error{
      fmt::format("{}: this is {}, which retsim does not read. Make a CSV listing with:\n  {}",
                  printable(file.string()), format->name, printable(command))};
}

}  // namespace retsim::iceberg
