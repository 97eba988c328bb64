#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <utility>

#include "model/variant.hpp"

namespace retsim {

// Sorts the errors of an outside process, where the reference would have answered.
//
// To refuse a policy or a statement outright is a validator's right. To refuse it only at some
// times, or only on some tables, is a stall. So the same policy is put to the process again, at two
// calm moments and on two tiny tables. If it answers either, the error was a stall, and reaches the
// invariants as work left undone.
class Refusals final : public Subject {
 public:
  // What becomes of an outright refusal.
  enum class Outright : std::uint8_t { stays_refused, is_unsupported };

  Refusals(std::shared_ptr<const Subject> subject, Outright outright)
      : subject_(std::move(subject)), outright_(outright) {}

  [[nodiscard]] std::vector<Reply> ask(std::span<const Request> requests) const override;
  [[nodiscard]] std::string flag() const override { return subject_->flag(); }
  [[nodiscard]] const Rules& settings() const override { return subject_->settings(); }

  // How long those further requests have taken since this was last called.
  Duration take_time_spent() { return std::exchange(time_spent_, {}); }

 private:
  std::shared_ptr<const Subject> subject_;
  Outright outright_;
  Variant reference_;
  mutable Duration time_spent_{};
};

// Whether the process did nothing but say `error`, even if Refusals made a failed delete of that.
bool is_error(const Reply& reply);

}  // namespace retsim
