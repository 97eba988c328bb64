#include "base/decoder.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <span>

#include "base/error.hpp"

namespace retsim {
namespace {

// ICU tells UTF-16 by the first 30 bytes. It rates any bytes at 10, and one zero byte at 20.
constexpr std::size_t sample_bytes = 32;
constexpr int least_confidence = 21;

// "UTF-16LE" or the like, or "" for an encoding in which ASCII is itself.
std::string wide_encoding_of(std::string_view start) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector{ucsdet_open(&status)};
  const auto size = static_cast<std::int32_t>(std::min(start.size(), sample_bytes));
  ucsdet_setText(detector.getAlias(), start.data(), size, &status);
  std::int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span{matches, matches + count}) {
    std::string name = ucsdet_getName(match, &status);
    const bool is_wide = name.starts_with("UTF-16") || name.starts_with("UTF-32");
    if (is_wide && ucsdet_getConfidence(match, &status) >= least_confidence) return name;
  }
  return "";
}

}  // namespace

Decoder::Decoder(std::string_view start, std::string place) : place_(std::move(place)) {
  const std::string encoding = wide_encoding_of(start);
  if (encoding.empty()) return;
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding.c_str(), &status), ucnv_close);
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, {}, {}, {}, &status);
  if (U_FAILURE(status) != 0) {
    throw Error{fmt::format("{}: this system cannot read {}. Save it as UTF-8.", place_, encoding)};
  }
}

std::string Decoder::decode(std::string_view block, bool is_last) {
  std::string text;
  if (converts()) {
    std::u16string units(block.size() / 2 + 2, u'\0');  // The block before may have left a pair.
    char16_t* end = units.data();
    const char* next = block.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter_.get(), &end, end + units.size(), &next, next + block.size(), nullptr,
                   static_cast<UBool>(is_last), &status);
    if (U_FAILURE(status) != 0) {
      status = U_ZERO_ERROR;
      throw Error{fmt::format("{}: near byte {} it is not valid {}. Save it as UTF-8.", place_,
                              position_ + (next - block.data()),
                              ucnv_getName(converter_.get(), &status))};
    }
    icu::UnicodeString{units.data(), static_cast<std::int32_t>(end - units.data())}.toUTF8String(
        text);
  } else {
    text = block;
  }
  if (position_ == 0) text = without_byte_order_mark(text);
  position_ += block.size();
  return text;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\uFEFF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string as_valid_utf_8(std::string_view bytes) {
  std::string text;
  const icu::StringPiece piece{bytes.data(), static_cast<std::int32_t>(bytes.size())};
  return icu::UnicodeString::fromUTF8(piece).toUTF8String(text);
}

}  // namespace retsim
