#include "base/decoder.hpp"

#include "base/text_file.hpp"
#include "tests/support/catch.hpp"

namespace retsim::test {
namespace {

std::string utf_16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit & 0xff);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

TEST_CASE("UTF-16 is read in either byte order, with or without a mark, in blocks of any size") {
  for (const bool big_endian : {false, true}) {
    for (const std::u16string mark : {u"", u"\uFEFF"}) {
      const std::string bytes = utf_16(mark + u"# 表 é\n😀😀", big_endian);
      for (std::size_t cut = 4; cut <= bytes.size(); ++cut) {
        Decoder decoder{bytes.substr(0, cut), "file"};
        const std::string first = decoder.decode(bytes.substr(0, cut), false);
        CHECK(first + decoder.decode(bytes.substr(cut), true) == "# 表 é\n😀😀");
      }
    }
  }
}

TEST_CASE("damaged UTF-16 is refused") {
  const std::string whole = utf_16(u"\uFEFFa😀", false);
  for (const std::string& bytes : {whole.substr(0, 3), whole.substr(0, 6) + "bb"}) {
    CHECK(contains(error_of([&] { decode_text(bytes, "file"); }), "not valid UTF-16LE"));
  }
}

TEST_CASE("UTF-8 and code pages pass unchanged, however much they look like each other") {
  for (const std::string text :
       {"a", "the café of the town", "caf\xe9,\xe9|", "é \xe9", "\x95\x5c"}) {
    CHECK(decode_text(text, "file") == text);
    CHECK(decode_text("\uFEFF" + text, "file") == text);
  }
  CHECK(contains(error_of([] { decode_text({"keep: 1d\n\0", 10}, "file"); }), "zero byte"));
}

}  // namespace
}  // namespace retsim::test
