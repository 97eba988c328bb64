#include "tests/support/files.hpp"

namespace retsim::test {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path{RETSIM_SOURCE_DIR} / relative;
}

}  // namespace retsim::test
