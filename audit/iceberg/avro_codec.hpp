#pragma once

#include <functional>
#include <string_view>

namespace retsim::iceberg {

using TakeBytes = std::function<void(std::string_view)>;

// Hands over one block of an Avro file piece by piece, so that the caller can stop one that grows
// too large. Throws Error, without naming the file.
void decompress(std::string_view codec, std::string_view block, const TakeBytes& take);

}  // namespace retsim::iceberg
