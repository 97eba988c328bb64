#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "base/draft.hpp"
#include "tests/fuzz/targets.hpp"

// One libFuzzer program for every parser: RETSIM_FUZZ_TARGET names one, and without it the program
// lists them. With RETSIM_FUZZ_SEEDS it only writes the target's seeds to that folder.
namespace {

const retsim::test::FuzzTarget* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const auto& targets = retsim::test::fuzz_targets();
  const char* name = std::getenv("RETSIM_FUZZ_TARGET");
  for (const auto& candidate : targets) {
    if (name == nullptr) std::puts(std::string{candidate.name}.c_str());
    if (name != nullptr && candidate.name == name) chosen = &candidate;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? 0 : 2);
  if (const char* corpus = std::getenv("RETSIM_FUZZ_SEEDS")) {
    std::size_t number = 0;
    for (const std::string& seed : chosen->seeds()) {
      retsim::write_file(std::filesystem::path{corpus} / std::to_string(++number), seed);
    }
    std::exit(0);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen->run({reinterpret_cast<const char*>(data), size}));
  return 0;
}
