#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace retsim::client {

// Encodes values one after another. The caller follows its schema.
class AvroWriter {
 public:
  // Also an int, the branch of a union, and the count before an array's items.
  AvroWriter& number(std::int64_t value);
  AvroWriter& bytes(std::string_view value);
  AvroWriter& boolean(bool value);
  // The two branches of ["null", T].
  AvroWriter& null() { return number(0); }
  AvroWriter& present() { return number(1); }
  AvroWriter& end_array() { return number(0); }

  // An uncompressed container file of what has been written. `header` includes "avro.schema".
  [[nodiscard]] std::string file(const std::map<std::string, std::string>& header,
                                 std::size_t records) const;

 private:
  std::string encoded_;
};

}  // namespace retsim::client
