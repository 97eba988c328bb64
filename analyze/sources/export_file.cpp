#include "analyze/sources/export_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "analyze/sources/chunk.hpp"
#include "base/byte_stream.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace retsim::optimizer {
namespace {

// Small enough to stay in a core's own cache from the read to the end of parsing.
constexpr std::size_t chunk_size = std::size_t{256} << 10;

struct Worker {
  ChunkParser parser;
  std::vector<char> buffer;
};

// Workers take turns to read a chunk that ends with a row, and then parse it on their own.
class ExportReader {
 public:
  ExportReader(const std::filesystem::path& path, std::uint64_t first_position,
               std::function<void(std::uint64_t)> progress)
      : path_(path),
        first_position_(first_position),
        stream_(path),
        progress_(std::move(progress)) {}

  void read(const Schema& schema, std::span<Batch* const> batches, DialectState& dialect_state) {
    const std::optional<Header> header = read_header(schema);
    if (!header) return;
    const Layout layout =
        find_columns(schema, header->titles, place_in_export(path_, header->begin));
    const ExportDialect dialect = dialect_state.select_dialect(header->candidate_dialects);
    std::vector<Worker> workers;
    const std::size_t count = at_end_ ? 1 : batches.size();
    workers.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
      workers.push_back({{*header, layout, dialect, *batches[i]}});
    parallel::for_each_index(count, [&](std::size_t i) { work(workers[i]); });
    for (const Worker& worker : workers) dialect_state.features.merge(worker.parser.get_features());
    if (first_bad_row_) {
      throw BadRow{
          first_bad_row_->position,
          fmt::format("{}: {}", place_in_export(path_, first_bad_row_->position - first_position_),
                      first_bad_row_->what())};
    }
  }

 private:
  // Nothing if the file is the mysql client's way of saying that there are no rows.
  std::optional<Header> read_header(const Schema& schema) {
    std::vector<char> buffer;
    const std::string_view start = fill(buffer, chunk_size);
    const std::string& place = stream_.place();
    std::optional<Header> header = find_header(start);
    if (header) {
      left_over_ = start.substr(header->end);
      position_ = first_position_ + header->end;
      return header;
    }
    if (at_end_ && says_empty_set(start)) return std::nullopt;
    if (trim(start).empty()) {
      throw Error{fmt::format(
          "{}: the file is empty. If {} has no rows, put its header line, or 'Empty set', in it.",
          place, schema.table)};
    }
    throw Error{fmt::format(
        "{}:1: no header with a table_uuid column is near the top. Export {} with its column "
        "names: as CSV, from the mysql client, or from Spark with option(\"header\", true).",
        place, schema.table)};
  }

  static bool says_empty_set(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    return lines.size() < 10 &&
           std::ranges::any_of(
               lines, [](std::string_view line) { return line.starts_with("Empty set"); });
  }

  // What was left over, then up to `wanted` more bytes.
  std::string_view fill(std::vector<char>& buffer, std::size_t wanted) {
    std::size_t size = left_over_.size();
    buffer.resize(std::max(buffer.size(), size + wanted + 1 + Separators::padding));
    left_over_.copy(buffer.data(), size);
    if (!at_end_) {
      const std::size_t got = stream_.read({buffer.data() + size, wanted});
      size += got;
      at_end_ = got < wanted;
      if (at_end_ && size > 0 && buffer[size - 1] != '\n') buffer[size++] = '\n';
    }
    return {buffer.data(), size};
  }

  // Doubles while a row is unfinished, but stops just past the limit on a row's length.
  [[nodiscard]] std::size_t next_read_size() const {
    return std::min(std::max(chunk_size, left_over_.size()), longest_row + 1 - left_over_.size());
  }

  bool take_chunk(Worker& worker) {
    const std::lock_guard lock{mutex_};
    while (!first_bad_row_ && !(at_end_ && left_over_.empty())) {
      const std::string_view text = fill(worker.buffer, next_read_size());
      const std::size_t taken = worker.parser.take(text, position_);
      left_over_ = text.substr(taken);
      position_ += taken;
      if (++chunks_ % 16 == 0) progress_(stream_.bytes_on_disk());
      if (taken > 0) return true;
      if (text.size() > longest_row) {
        throw BadRow{position_,
                     fmt::format("this row is longer than {} MiB. Check for a quote that "
                                 "is not closed.",
                                 longest_row >> 20)};
      }
      if (at_end_ && !text.empty()) {
        throw BadRow{position_,
                     "the file ends within this row. Close its quoted cell, or export it again."};
      }
    }
    return false;
  }

  // Chunks are taken in order and finished once taken, so the earliest bad row is always met.
  void work(Worker& worker) {
    try {
      while (take_chunk(worker)) worker.parser.parse();
    } catch (const BadRow& bad) {
      const std::lock_guard lock{mutex_};
      if (!first_bad_row_ || bad.position < first_bad_row_->position) first_bad_row_ = bad;
    }
  }

  std::filesystem::path path_;
  std::uint64_t first_position_;
  parallel::BriefMutex mutex_;
  ByteStream stream_;
  std::function<void(std::uint64_t)> progress_;
  std::string left_over_;
  std::uint64_t position_ = 0;  // Of what is left over.
  std::uint64_t chunks_ = 0;
  bool at_end_ = false;
  std::optional<BadRow> first_bad_row_;
};

}  // namespace

void ExportScanner::read(const std::filesystem::path& path, std::uint64_t first_position,
                         const std::function<void(std::uint64_t)>& progress) {
  while (batches_.size() < parallel::core_count()) batches_.push_back(&scan_.new_batch());
  ExportReader{path, first_position, progress}.read(scan_.schema, batches_, dialect_state_);
}

std::string place_in_export(const std::filesystem::path& path, std::uint64_t offset) {
  ByteStream stream{path};
  std::vector<char> block(std::min<std::uint64_t>(chunk_size, offset));
  std::uint64_t line = 1;
  while (const std::size_t size =
             stream.read({block.data(), std::min<std::uint64_t>(block.size(), offset)})) {
    line += std::count(block.data(), block.data() + size, '\n');
    offset -= size;
  }
  return fmt::format("{}:{}", stream.place(), line);
}

}  // namespace retsim::optimizer
