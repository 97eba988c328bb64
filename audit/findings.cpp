#include "audit/findings.hpp"

#include <algorithm>

#include "model/vacuum/path.hpp"

namespace retsim::audit {

Totals& Totals::operator+=(const Totals& more) {
  for (const auto count : {&Totals::files, &Totals::rows, &Totals::bytes}) {
    this->*count += std::min(more.*count, UINT64_MAX - this->*count);
  }
  return *this;
}

Totals totals_of(const std::vector<FileFate>& files) {
  Totals totals;
  for (const FileFate& file : files) totals += {1, file.rows, file.bytes};
  return totals;
}

void sort_by_path(std::vector<FileFate>& files) { std::ranges::sort(files, {}, &FileFate::path); }

std::string path_within(std::string_view location, std::string_view path) {
  const StoredPath root{location};
  const StoredPath file{path};
  const auto rest = below(root.path(), file.path());
  return std::string{rest.value_or(path)};
}

std::string_view reason_of(PartitionVerdict verdict) {
  switch (verdict) {
    case PartitionVerdict::keep_recent:
      return "it can hold rows that the policy keeps";
    case PartitionVerdict::keep_malformed:
      return "its value does not read as a time";
    case PartitionVerdict::keep_null:
      return "its value is null";
    case PartitionVerdict::keep_unpartitioned:
      return "its spec has no usable field on the column";
    case PartitionVerdict::keep_refused:
      return "retention does not run";
    case PartitionVerdict::split:
      return "the cutoff falls inside it, so some of its rows go";
    case PartitionVerdict::drop:
      return "all that it can hold is before the cutoff";
    case PartitionVerdict::keep_rows:
      return "none of its rows is before the cutoff";
    case PartitionVerdict::undecided:
      return "its files' bounds do not tell which rows go";
    case PartitionVerdict::emptied:
      return "all of its rows are before the cutoff";
    case PartitionVerdict::drop_null:
      return "Iceberg sorts NULL before the cutoff when it drops whole files";
  }
  return {};
}

bool is_dropped(PartitionVerdict verdict) {
  return verdict == PartitionVerdict::drop || verdict == PartitionVerdict::emptied ||
         verdict == PartitionVerdict::drop_null;
}

Safety safety_of(const Findings& findings) {
  if (!findings.losses.empty() || !findings.needed_elsewhere.empty() ||
      findings.retention.deletes_early()) {
    return Safety::unsafe;
  }
  if (findings.is_damaged) return Safety::damaged;
  return findings.doubts.empty() ? Safety::safe : Safety::unknown;
}

Safety safety_of(const std::vector<Findings>& fleet) {
  for (const Safety worst : {Safety::unsafe, Safety::damaged, Safety::unknown}) {
    const auto is_so = [&](const Findings& findings) { return safety_of(findings) == worst; };
    if (std::ranges::any_of(fleet, is_so)) return worst;
  }
  return Safety::safe;
}

}  // namespace retsim::audit
