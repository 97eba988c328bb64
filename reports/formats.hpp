#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/report.hpp"

// A report in the format that --format names, and the files that --output saves.
namespace retsim::reports {

// "text" is the first.
std::vector<std::string> format_names();
// `output_folder` is where output_files() were saved, or "". Only text can be brief.
std::string rendered(const Report& report, std::string_view format, bool colour,
                     const std::string& output_folder, Detail text_detail = Detail::full);

struct OutputFile {
  std::string path;  // Below the output folder.
  std::string bytes;
};
// Every format, the findings' scenarios and the plots. Each of several runs gets a folder too.
std::vector<OutputFile> output_files(const Report& report, const std::string& output_folder);

}  // namespace retsim::reports
