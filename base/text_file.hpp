#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace retsim {

// A file as people save it, as UTF-8 with LF line ends: a byte-order mark, UTF-16 and CRLF make no
// difference. Throws Error if it is unreadable, blank or larger than `limit_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t limit_bytes);
// The same conversion for bytes already read. `place` names them in errors.
std::string decode_text(std::string bytes, std::string_view place);

}  // namespace retsim
