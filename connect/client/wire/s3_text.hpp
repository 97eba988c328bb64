#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "connect/client/wire/bucket.hpp"
#include "connect/client/wire/http.hpp"

// The bodies and headers of S3's requests and replies.
namespace retsim::client {

class XmlReply {
 public:
  explicit XmlReply(const char* root_name);

  // Both return the new element.
  pugi::xml_node add(const char* name, const std::string& text = "") {
    return add(root_, name, text);
  }
  static pugi::xml_node add(pugi::xml_node parent, const char* name, const std::string& text);
  [[nodiscard]] HttpReply reply(int status = 200) const;

 private:
  pugi::xml_document document_;
  pugi::xml_node root_;
};

// The element `name` at the root of the request's body. Throws Rejection.
pugi::xml_node parse_xml(const HttpRequest& request, const char* name, pugi::xml_document& into);
// What an upload holds, without the framing of `aws-chunked`. Throws Rejection.
std::string payload_of(const HttpRequest& request);

// The MD5 of the bytes, in quotes. Some clients check it.
std::string entity_tag(std::string_view bytes);
// When a client is told that the file was written: in a header, and in XML.
std::string http_date(const ListedFile& file, const Bucket& bucket);
std::string xml_date(const ListedFile& file, const Bucket& bucket);

// One page of ListObjects or ListObjectsV2. Throws Rejection.
HttpReply list_objects(const HttpRequest& request, const Bucket& bucket, std::size_t page_size);

}  // namespace retsim::client
