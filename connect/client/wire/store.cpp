#include "connect/client/wire/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "connect/client/wire/s3_text.hpp"

namespace retsim::client {
namespace {

constexpr std::size_t most_keys_in_a_delete = 1000;
constexpr std::size_t most_uploaded_mib = 32;

// "/lake/db/t/x" names the bucket "s3://lake/" and the key "db/t/x".
struct Address {
  explicit Address(std::string_view path) {
    if (path.starts_with('/')) path.remove_prefix(1);
    const std::size_t slash = std::min(path.find('/'), path.size());
    root = fmt::format("s3://{}/", path.substr(0, slash));
    key = path.substr(std::min(slash + 1, path.size()));
  }

  std::string root;
  std::string key;
};

// Any other parameter names a feature, such as ?tagging, and must not pass for a plain request.
void refuse_other_parameters(const HttpRequest& request, const std::set<std::string>& known) {
  static const std::set<std::string> of_signing{"x-id", "AWSAccessKeyId", "Signature", "Expires"};
  for (const auto& [name, value] : request.query) {
    if (known.contains(name) || of_signing.contains(name) || name.starts_with("X-Amz-")) continue;
    throw Unserved{
        fmt::format("retsim's store has no {} with ?{}", request.method, printable(name))};
  }
}

Rejection no_such_key() { return {404, "NoSuchKey", "The specified key does not exist."}; }

// As S3 does, it ignores a header that is not one range of bytes.
void cut_to_range(std::string_view range, HttpReply& reply) {
  const std::vector<std::string_view> ends = split(range.substr(range.find('=') + 1), '-');
  if (!range.starts_with("bytes=") || ends.size() != 2) return;
  const std::int64_t size = std::ssize(reply.body);
  const std::optional<std::int64_t> from = parse_integer(ends[0]);
  const std::optional<std::int64_t> to = parse_integer(ends[1]);
  if ((!from && !to) || (!to && !ends[1].empty())) return;
  const std::int64_t first = from ? *from : std::max<std::int64_t>(size - to.value_or(0), 0);
  const std::int64_t last = from && to ? std::min(*to, size - 1) : size - 1;
  if (first >= size) throw Rejection{416, "InvalidRange", "The range starts past the end."};
  if (last < first) return;
  reply.status = 206;
  reply.headers["Content-Range"] = fmt::format("bytes {}-{}/{}", first, last, size);
  reply.body = reply.body.substr(static_cast<std::size_t>(first),
                                 static_cast<std::size_t>(last - first + 1));
}

std::string assembled(const HttpRequest& request,
                      const std::map<std::int64_t, std::string>& parts) {
  pugi::xml_document document;
  std::string whole;
  std::int64_t previous = 0;
  for (const auto named :
       parse_xml(request, "CompleteMultipartUpload", document).children("Part")) {
    const auto part = parts.find(named.child("PartNumber").text().as_llong());
    if (part == parts.end()) throw Rejection{400, "InvalidPart", "A part was never uploaded."};
    if (part->first <= previous) throw Rejection{400, "InvalidPartOrder", "Parts must ascend."};
    previous = part->first;
    whole += part->second;
  }
  return whole;
}

}  // namespace

Call Store::call_of(const HttpRequest& request) {
  using enum Call::Kind;
  const Address address{request.path};
  const std::string& method = request.method;
  const auto has = [&](const char* parameter) { return request.query.contains(parameter); };
  if (address.key.empty()) {
    if (has("delete")) return {remove_several};
    if (method != "GET" || has("location")) return {prepare};
    const bool goes_on =
        !(request.parameter("continuation-token") + request.parameter("marker")).empty();
    return {goes_on ? list_more : list, address.root + request.parameter("prefix")};
  }
  const std::string path = address.root + address.key;
  if (has("uploads") || has("uploadId")) {
    return {method == "POST" && has("uploadId") ? write : prepare, path};
  }
  return {method == "PUT" ? write : method == "DELETE" ? remove : read, path};
}

HttpReply Store::reply_for(const Rejection& rejection) {
  XmlReply error{"Error"};
  error.add("Code", rejection.code);
  error.add("Message", rejection.what());
  return error.reply(rejection.status);
}

HttpReply Store::answer(const HttpRequest& request, bool fails_in_part) {
  const Address address{request.path};
  if (address.root != bucket_.root()) {
    throw Rejection{404, "NoSuchBucket", "The only bucket is " + bucket_.root()};
  }
  if (address.key.empty()) return answer_for_bucket(request, fails_in_part);
  if (address.key.size() > max_key_bytes) {
    throw Rejection{400, "KeyTooLongError", "A key has at most 1,024 bytes."};
  }
  const std::string path = address.root + address.key;
  if (request.query.contains("uploads") || request.query.contains("uploadId")) {
    return answer_for_upload(request, path);
  }
  refuse_other_parameters(request, {});
  if (request.method == "GET" || request.method == "HEAD") return get(request, path);
  if (request.method == "DELETE") {
    check_conditions(request, path);
    delete_paths({path});
    return {204};
  }
  if (request.method != "PUT")
    throw Unserved{"retsim's store has no " + request.method + " of a key"};
  if (request.headers.contains("x-amz-copy-source")) return copy(request, path);
  count_upload(request.body.size());
  return {.headers = {{"ETag", put(request, path, payload_of(request))}}};
}

HttpReply Store::answer_for_bucket(const HttpRequest& request, bool fails_in_part) {
  if (request.method == "POST" && request.query.contains("delete")) {
    return delete_objects(request, fails_in_part);
  }
  if (request.method == "HEAD") return {.headers = {{"x-amz-bucket-region", "us-east-1"}}};
  if (request.method != "GET")
    throw Unserved{"retsim's store has no " + request.method + " of a bucket"};
  if (request.query.contains("location")) return XmlReply{"LocationConstraint"}.reply();
  refuse_other_parameters(
      request, {"list-type", "prefix", "delimiter", "max-keys", "marker", "continuation-token",
                "start-after", "encoding-type", "fetch-owner"});
  return list_objects(request, bucket_, page_size_);
}

HttpReply Store::answer_for_upload(const HttpRequest& request, const std::string& path) {
  if (request.method == "GET" || request.headers.contains("x-amz-copy-source")) {
    throw Unserved{"retsim's store neither lists nor copies the parts of an upload"};
  }
  const auto describe = [&](XmlReply& reply) {
    reply.add("Bucket", sim::split_path(path).authority);
    reply.add("Key", path.substr(bucket_.root().size()));
  };
  if (request.query.contains("uploads")) {
    const std::string id = fmt::format("upload-{}", ++uploads_begun_);
    uploads_[id] = {};
    XmlReply begun{"InitiateMultipartUploadResult"};
    describe(begun);
    begun.add("UploadId", id);
    return begun.reply();
  }
  const auto upload = uploads_.find(request.parameter("uploadId"));
  if (upload == uploads_.end()) throw Rejection{404, "NoSuchUpload", "It was not begun."};
  if (request.method == "DELETE") {
    uploads_.erase(upload);
    return {204};
  }
  if (request.method == "PUT") {
    const std::int64_t number = parse_integer(request.parameter("partNumber")).value_or(0);
    if (number < 1) throw Rejection{400, "InvalidArgument", "partNumber must be 1 or more."};
    count_upload(request.body.size());
    return {.headers = {{"ETag", entity_tag(upload->second[number] = payload_of(request))}}};
  }
  // The parts stay, because S3 lets a client that missed this reply ask again.
  XmlReply completed{"CompleteMultipartUploadResult"};
  describe(completed);
  std::string whole = assembled(request, upload->second);
  count_upload(whole.size());
  completed.add("ETag", put(request, path, std::move(whole)));
  return completed.reply();
}

HttpReply Store::get(const HttpRequest& request, const std::string& path) const {
  const ListedFile* file = bucket_.find(path);
  if (file == nullptr) throw no_such_key();
  check_conditions(request, path);
  HttpReply reply{200, "application/octet-stream", std::string{bucket_.bytes_of(path)}};
  reply.headers = {{"ETag", entity_tag(reply.body)},
                   {"Last-Modified", http_date(*file, bucket_)},
                   {"Accept-Ranges", "bytes"}};
  cut_to_range(request.header("range"), reply);
  return reply;
}

HttpReply Store::copy(const HttpRequest& request, const std::string& path) {
  const Address from{request.header("x-amz-copy-source")};  // The HTTP library has decoded it.
  if (bucket_.find(from.root + from.key) == nullptr) throw no_such_key();
  std::string bytes{bucket_.bytes_of(from.root + from.key)};
  count_upload(bytes.size());
  XmlReply copied{"CopyObjectResult"};
  copied.add("ETag", put(request, path, std::move(bytes)));
  copied.add("LastModified", xml_date(*bucket_.find(path), bucket_));
  return copied.reply();
}

HttpReply Store::delete_objects(const HttpRequest& request, bool fails_in_part) {
  pugi::xml_document document;
  const pugi::xml_node asked = parse_xml(request, "Delete", document);
  std::vector<std::string> keys;
  for (const pugi::xml_node object : asked.children("Object")) {
    keys.emplace_back(object.child_value("Key"));
  }
  if (keys.empty() || keys.size() > most_keys_in_a_delete) {
    throw Rejection{400, "MalformedXML", "One request deletes from 1 to 1,000 keys."};
  }
  std::ranges::sort(keys);  // So that the same ones fail, in whatever order they come.
  XmlReply result{"DeleteResult"};
  std::vector<std::string> paths;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (fails_in_part && index % 2 == 0) {
      const pugi::xml_node error = result.add("Error");
      XmlReply::add(error, "Key", keys[index]);
      XmlReply::add(error, "Code", "InternalError");
      XmlReply::add(error, "Message", "This key was not deleted.");
      continue;
    }
    paths.push_back(bucket_.root() + keys[index]);
    if (!asked.child("Quiet").text().as_bool())
      XmlReply::add(result.add("Deleted"), "Key", keys[index]);
  }
  delete_paths(paths);
  return result.reply();
}

std::string Store::put(const HttpRequest& request, const std::string& path, std::string bytes) {
  check_conditions(request, path);
  if (bucket_.bytes_of(path) != bytes) delete_paths({path});
  std::string tag = entity_tag(bytes);
  bucket_.put(path, std::move(bytes));
  return tag;
}

void Store::delete_paths(const std::vector<std::string>& paths) {
  std::vector<ListedFile> removed;
  for (const std::string& path : paths) {
    if (std::optional<ListedFile> file = bucket_.take(path)) removed.push_back(std::move(*file));
  }
  if (!removed.empty()) on_removed_(removed);
}

void Store::check_conditions(const HttpRequest& request, const std::string& path) const {
  const bool exists = bucket_.find(path) != nullptr;
  const std::string wanted = request.header("if-match");
  if (!wanted.empty() && !exists) throw no_such_key();
  const bool differs = !wanted.empty() && wanted != "*" &&
                       entity_tag(bucket_.bytes_of(path)).find(wanted) == std::string::npos;
  if (differs || (exists && request.header("if-none-match") == "*")) {
    throw Rejection{412, "PreconditionFailed", "A condition of the request does not hold."};
  }
}

void Store::count_upload(std::size_t bytes) {
  uploaded_bytes_ += bytes;
  if (uploaded_bytes_ <= most_uploaded_mib << 20U) return;
  throw Unserved{fmt::format("retsim's store takes at most {} MiB in a trial", most_uploaded_mib)};
}

}  // namespace retsim::client
