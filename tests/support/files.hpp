#pragma once

#include <filesystem>
#include <string_view>

namespace retsim::test {

// A path below the root of the repository.
std::filesystem::path source_path(std::string_view relative);

}  // namespace retsim::test
