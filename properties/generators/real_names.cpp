#include <fmt/core.h>

#include <array>

#include "properties/generators/table_builder.hpp"

namespace retsim {
namespace {

// Two folders that are distinct on every store, and under every way of unescaping them.
using Lookalikes = std::array<const char*, 2>;

constexpr auto lookalike_partitions = std::to_array<Lookalikes>({
    // Letters: their case, their accents, and those beyond ASCII and beyond 16 bits.
    {"country=US", "country=us"},
    {"Region=EU/day=1", "region=EU/day=1"},
    {"city=S\u00e3o_Paulo", "city=Sa\u0303o_Paulo"},
    {"city=\u0130zmir", "city=Izmir"},
    {"street=Stra\u00dfe", "street=Strasse"},
    {"city=\u6771\u4eac", "city=\u4eac\u90fd"},
    {"mood=\U0001F642", "mood=\U0001F643"},
    // What a URI gives a meaning to, as it is and as writers escape it.
    {"ts=2026-01-01 00:00", "ts=2026-01-01 00:30"},
    {"ts=2026-01-01T00%3A00", "ts=2026-01-01T00%3A30"},
    {"url=a%2Fb", "url=a%2Fc"},
    {"city=New+York", "city=NewYork"},
    {"rate=100%", "rate=100"},
    {"rate=50%25", "rate=50"},
    {"q=why?", "q=why"},
    {"lang=C#", "lang=C"},
    {"user=a@b.org", "user=b.org"},
    {"k=a&b;c", "k=a"},
    // What SQL, CSV, JSON, a glob or a regular expression does.
    {"name=O'Brien", "name=OBrien"},
    {"k=a,b", "k=b"},
    {R"(k="a\b")", "k=ab"},
    {"k=[1]", "k=1"},
    {"k=a*", "k=ab"},
    {"v=1.0", "v=1_0"},
    {"k=(a|b)${c}", "k=a"},
    // Values that are nearly nothing, or nearly equal.
    {"k=", "k=null"},
    {"k=__HIVE_DEFAULT_PARTITION__", "k=NULL"},
    {"k=x ", "k=x"},
    {"k=..", "k=."},
    {"k=a=b", "k=a"},
    {"d=01", "d=1"},
    {"d=-1", "d=1"},
    // An object store's layout, and folders named like the table's own.
    {"0101/0110/1001/d=1", "0101/0110/1000/d=1"},
    {"metadata/d=1", "data/d=1"},
    // Past a usual limit on depth, and past 255 bytes.
    {"a=1/b=1/c=1/d=1/e=1/f=1/g=1/h=1/i=1/j=1/k=1", "a=1/b=1/c=1/d=1/e=1/f=1/g=1/h=1/i=1/j=1/k=2"},
    {"referrer=https%3A%2F%2Fexample.org%2Fcatalogue%2Fgarden%2Ffurniture%2Fchairs%2Ffolding/"
     "agent=Mozilla%2F5.0+%28X11%3B+Linux+x86_64%3B+rv%3A128.0%29+Gecko%2F20100101+Firefox/"
     "digest=e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855/shard=1",
     "referrer=https%3A%2F%2Fexample.org%2Fcatalogue%2Fgarden%2Ffurniture%2Fchairs%2Ffolding/"
     "agent=Mozilla%2F5.0+%28X11%3B+Linux+x86_64%3B+rv%3A128.0%29+Gecko%2F20100101+Firefox/"
     "digest=e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855/shard=2"},
});

// What follows a file's number.
constexpr std::array data_endings{".parquet",         ".zstd.parquet",   ".orc",         ".avro",
                                  "-deletes.parquet", "-deletes.puffin", "-Part.PARQUET"};
constexpr std::array metadata_endings{"-m0.avro", "-snap.avro", ".stats", ".puffin",
                                      "-partition-stats.parquet"};
constexpr std::array stray_endings{".metadata.json", ".gz.metadata.json", "-m0.avro.tmp", ".crc"};

constexpr std::array real_locations{usual_location,
                                    "s3://lake/Sales.db/Orders_EU-7f3a",
                                    "gs://lake/data/metadata/t",
                                    "abfss://box@lake.dfs.core.windows.net/db/t",
                                    "s3://lake/db/t (copy) [1]",
                                    "s3://lake/donn\u00e9es/\u8868"};
constexpr std::array real_ref_names{"v1.0",         "Main",          "main2",
                                    "release/2026", "audit-2026_Q1", "\u00e9t\u00e9"};

class NamedTableDrawer {
 public:
  explicit NamedTableDrawer(Choices& choices)
      : choices_(choices), table_(choices.from(real_locations)) {}

  VacuumRequest draw(bool may_have_backup) && {
    const bool has_backup = may_have_backup && choices_.one_in(3);
    for (std::int64_t number = choices_.between(4, 10); number > 0; --number) {
      draw_lookalikes(number, has_backup);
      add(fmt::format("metadata/{:05}{}", number, choices_.from(metadata_endings)));
    }
    table_.list(fmt::format("metadata/00000{}", choices_.from(stray_endings)));
    if (choices_.one_in(2)) table_.list("metadata/version-hint.text");
    if (table_.request.table.location == usual_location) table_.list("s3://lake/db/T/data/other");
    draw_history();
    return std::move(table_.request);
  }

 private:
  // Two files of one name, each with a fate of its own.
  void draw_lookalikes(std::int64_t number, bool has_backup) {
    const Lookalikes& folders = choices_.from(lookalike_partitions);
    const char* ending = choices_.from(data_endings);
    for (const char* folder : folders) add(fmt::format("data/{}/{:05}{}", folder, number, ending));
    if (!has_backup || !choices_.one_in(2)) return;
    table_.list(
        fmt::format(".backup/data/{}/data_manifest_{}.json", choices_.from(folders), number));
  }

  // A snapshot needs it, or two do, or it is an orphan, or it is too young to be one.
  void add(const std::string& relative) {
    const std::int64_t role = choices_.between(0, 7);
    const std::string path = table_.list(relative, role == 7 ? just_now : well_past);
    if (role <= 1) current_.push_back(path);
    if (role >= 1 && role <= 3) replaced_.push_back(path);
    if (role == 4) tagged_.push_back(path);
  }

  void draw_history() {
    Ref ref{table_.commit(well_past, std::move(tagged_)).id,
            choices_.one_of({RefType::tag, RefType::branch})};
    if (choices_.one_in(4)) ref.max_ref_age_ms = 86'400'000;
    table_.request.table.refs[choices_.from(real_ref_names)] = ref;
    table_.commit(well_past, std::move(replaced_));
    table_.commit(just_now, current_);
    table_.commit(just_now, current_);
  }

  Choices& choices_;
  TableBuilder table_;
  std::vector<std::string> tagged_;
  std::vector<std::string> replaced_;
  std::vector<std::string> current_;
};

}  // namespace

VacuumRequest table_of_real_names(Choices& choices, bool may_have_backup) {
  return NamedTableDrawer{choices}.draw(may_have_backup);
}

}  // namespace retsim
