#include "connect/client/wire/s3_text.hpp"

#include <absl/strings/escaping.h>
#include <absl/time/time.h>
#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <sstream>

#include "base/text.hpp"

namespace retsim::client {
namespace {

std::string formatted_date(const char* format, const ListedFile& file, const Bucket& bucket) {
  const Instant shown = file.modified_at.value_or(Instant{}) + bucket.lead();
  return absl::FormatTime(format, absl::FromUnixMicros(shown.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

// As S3 does it, with a plus sign for a space.
std::string url_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = std::isalnum(byte) != 0 || std::string_view{"-_./*"}.find(c) < 5;
    encoded += is_plain ? std::string{c} : c == ' ' ? "+" : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

// A key, or the prefix that several share up to a delimiter, which has no file.
struct ListEntry {
  std::string name;
  const ListedFile* file;
};

// One more than `most`, if there are so many.
std::vector<ListEntry> entries_after(const std::string& after, std::size_t most,
                                     const HttpRequest& request, const Bucket& bucket) {
  const std::string prefix = request.parameter("prefix");
  const std::string delimiter = request.parameter("delimiter");
  const std::vector<ListedFile>& files = bucket.listing();
  std::vector<ListEntry> entries;
  auto file = std::ranges::lower_bound(files, bucket.root() + std::max(prefix, after), {},
                                       &ListedFile::path);
  for (; file != files.end() && entries.size() <= most; ++file) {
    if (!file->path.starts_with(bucket.root() + prefix)) break;
    ListEntry entry{file->path.substr(bucket.root().size()), &*file};
    const std::size_t cut = entry.name.find(delimiter, prefix.size());
    if (!delimiter.empty() && cut != std::string::npos) {
      entry = {entry.name.substr(0, cut + delimiter.size()), nullptr};
    }
    if (entry.name > (entries.empty() ? after : entries.back().name)) entries.push_back(entry);
  }
  return entries;
}

std::string start_of_page(const HttpRequest& request, bool is_v2) {
  if (!is_v2) return request.parameter("marker");
  const std::string token = request.parameter("continuation-token");
  if (token.empty()) return request.parameter("start-after");
  std::string key;
  if (!absl::WebSafeBase64Unescape(token, &key)) {
    throw Rejection{400, "InvalidArgument", "The continuation token is not one that was given."};
  }
  return key;
}

}  // namespace

XmlReply::XmlReply(const char* root_name) : root_(document_.append_child(root_name)) {
  if (std::string_view{root_name} == "Error") return;
  root_.append_attribute("xmlns") = "http://s3.amazonaws.com/doc/2006-03-01/";
}

pugi::xml_node XmlReply::add(pugi::xml_node parent, const char* name, const std::string& text) {
  const pugi::xml_node child = parent.append_child(name);
  if (!text.empty()) child.text() = text.c_str();
  return child;
}

HttpReply XmlReply::reply(int status) const {
  std::ostringstream text;
  document_.save(text, "", pugi::format_raw | pugi::format_no_empty_element_tags);
  return {status, "application/xml", text.str()};
}

pugi::xml_node parse_xml(const HttpRequest& request, const char* name, pugi::xml_document& into) {
  constexpr std::size_t most_bytes = std::size_t{2} << 20U;
  const std::string text = payload_of(request);
  if (text.size() > most_bytes || !into.load_buffer(text.data(), text.size()) ||
      !into.child(name)) {
    throw Rejection{400, "MalformedXML",
                    fmt::format("The body must be one XML element, {}, of up to 2 MiB.", name)};
  }
  return into.child(name);
}

std::string payload_of(const HttpRequest& request) {
  if (!request.header("x-amz-content-sha256").starts_with("STREAMING-") &&
      request.header("content-encoding").find("aws-chunked") == std::string::npos) {
    return request.body;
  }
  std::string payload;
  for (std::string_view rest = request.body;;) {
    std::size_t size = 0;
    const auto parsed = std::from_chars(rest.data(), rest.data() + rest.size(), size, 16);
    const std::size_t line_end = rest.find("\r\n");
    if (parsed.ec != std::errc{} || line_end == std::string_view::npos) break;
    if (size == 0) return payload;
    rest.remove_prefix(line_end + 2);
    if (size > rest.size() || !rest.substr(size).starts_with("\r\n")) break;
    payload += rest.substr(0, size);
    rest.remove_prefix(size + 2);
  }
  throw Rejection{400, "IncompleteBody", "The aws-chunked body is malformed or cut short."};
}

std::string entity_tag(std::string_view bytes) {
  std::array<unsigned char, 16> digest{};
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_md5(), nullptr);
  return '"' + absl::BytesToHexString(std::string{digest.begin(), digest.end()}) + '"';
}

std::string http_date(const ListedFile& file, const Bucket& bucket) {
  return formatted_date("%a, %d %b %Y %H:%M:%S GMT", file, bucket);
}

std::string xml_date(const ListedFile& file, const Bucket& bucket) {
  return formatted_date("%Y-%m-%dT%H:%M:%S.000Z", file, bucket);
}

HttpReply list_objects(const HttpRequest& request, const Bucket& bucket, std::size_t page_size) {
  const bool is_v2 = request.parameter("list-type") == "2";
  const std::optional<std::int64_t> asked =
      request.query.contains("max-keys") ? parse_integer(request.parameter("max-keys")) : 1000;
  if (!asked || *asked < 0) throw Rejection{400, "InvalidArgument", "max-keys is not a count."};
  const std::size_t most = std::min(static_cast<std::size_t>(*asked), page_size);
  std::vector<ListEntry> entries =
      entries_after(start_of_page(request, is_v2), most, request, bucket);
  const bool is_truncated = most > 0 && entries.size() > most;
  entries.resize(std::min(most, entries.size()));

  const bool encodes = request.parameter("encoding-type") == "url";
  const auto spelt = [&](const std::string& key) { return encodes ? url_encoded(key) : key; };
  XmlReply page{"ListBucketResult"};
  page.add("Name", sim::split_path(bucket.root()).authority);
  page.add("Prefix", spelt(request.parameter("prefix")));
  for (const auto& [parameter, element] :
       {std::pair{"delimiter", "Delimiter"}, {"start-after", "StartAfter"}, {"marker", "Marker"}}) {
    if (!request.parameter(parameter).empty())
      page.add(element, spelt(request.parameter(parameter)));
  }
  if (encodes) page.add("EncodingType", "url");
  page.add("MaxKeys", std::to_string(*asked));
  page.add("IsTruncated", is_truncated ? "true" : "false");
  if (is_v2) page.add("KeyCount", std::to_string(entries.size()));
  if (request.query.contains("continuation-token")) {
    page.add("ContinuationToken", request.parameter("continuation-token"));
  }
  if (is_truncated && is_v2) {
    page.add("NextContinuationToken", absl::WebSafeBase64Escape(entries.back().name));
  } else if (is_truncated && !request.parameter("delimiter").empty()) {
    page.add("NextMarker", spelt(entries.back().name));
  }
  for (const auto& [name, file] : entries) {
    if (file == nullptr) continue;
    const pugi::xml_node object = page.add("Contents");
    XmlReply::add(object, "Key", spelt(name));
    XmlReply::add(object, "LastModified", xml_date(*file, bucket));
    XmlReply::add(object, "ETag", entity_tag(bucket.bytes_of(file->path)));
    XmlReply::add(object, "Size", std::to_string(bucket.bytes_of(file->path).size()));
    XmlReply::add(object, "StorageClass", "STANDARD");
  }
  for (const auto& [name, file] : entries) {
    if (file == nullptr) XmlReply::add(page.add("CommonPrefixes"), "Prefix", spelt(name));
  }
  return page.reply();
}

}  // namespace retsim::client
