#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "connect/client/play.hpp"
#include "connect/client/referee.hpp"
#include "connect/client/wire/catalog.hpp"
#include "connect/client/wire/store.hpp"

namespace retsim::client {

class ClientJob;

// A world in which a real client is one of the jobs. Each of its requests is a step, before which
// rivals may run, and which a fault may strike. For one thread at a time.
class Stage {
 public:
  // What has happened in the current run of the client.
  struct Run {
    std::vector<Injection> waiting;
    std::vector<Injection> lasting;
    std::vector<Visit> visits;
    std::map<Point, Visit> latest;  // By the point's first occurrence.
    std::set<std::string> refs_shown;
    int catalog_requests = 0;
    int commit_requests = 0;
    int appends = 0;  // Commits by which main gained data files.
    int lasting_failures = 0;
    std::uint64_t requests = 0;
    bool is_killed = false;
    std::string last_request;
    std::string unserved;  // Why retsim could not answer a request, or "".
  };

  Stage(const Race& race, const Settings& settings, Outcome& outcome);
  Stage(const Stage&) = delete;

  void begin_run(std::vector<Injection> injections);
  HttpReply serve(const HttpRequest& request);
  // Adds a line to the trace, at which the violations since the last line are marked.
  void tell(std::string_view actor, std::string text, bool is_fault = false);

  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] const sim::World& world() const { return world_; }
  [[nodiscard]] const sim::Job& job() const;
  [[nodiscard]] Duration lead() const { return bucket_.lead(); }
  [[nodiscard]] const RaceLanes& trace() const { return trace_.lanes; }
  [[nodiscard]] Referee& referee() { return referee_; }

 private:
  Point visit(const Call& call);
  [[nodiscard]] std::string stable_path(const Call& call) const;
  // Runs the rivals that are due, and gives the fault that strikes the request, or null.
  const Fault* inject(const Point& point);
  void run_rival(const sim::Event& event);
  HttpReply answer(const HttpRequest& request, const Call& call, bool fails_in_part);
  void apply(sim::CommitRequest commit);
  void note_removal(const std::vector<ListedFile>& files);
  [[nodiscard]] std::vector<std::string> unseen_refs() const;

  const Race& race_;
  const Settings& settings_;
  Outcome& outcome_;
  sim::World world_;
  Bucket bucket_;
  Catalog catalog_;
  Store store_;
  Referee referee_;
  Trace trace_{std::nullopt};
  std::shared_ptr<ClientJob> client_;
  std::set<std::string> uploads_;
  std::vector<std::string> effects_;  // Of the current request, in words.
  Run run_;
};

}  // namespace retsim::client
