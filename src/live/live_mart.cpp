#include "live/live_mart.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "base/text.h"
#include "db/drivers/database_file.h"
#include "live/mart_file.h"
#include "live/reloader.h"

namespace martlet::live {
namespace {

constexpr std::chrono::milliseconds watch_interval(200);
constexpr std::chrono::milliseconds still_interval(30);
constexpr int most_still_intervals = 30;
constexpr double broken_retry_ms = 10'000;

class FollowedMart final : public LiveMart {
 public:
  FollowedMart(MartSource source, std::shared_ptr<FailureLog> failures, Events events)
      : path_(source.path),
        failures_(std::move(failures)),
        events_(events),
        file_(path_),
        reloader_(std::move(source), std::move(events)) {}

  Status start(const std::shared_ptr<FollowedMart>& self) {
    self_ = self;
    const unsigned hangups = hangups_now();
    const MartFile::Reading reading = file_.read();
    TRY(reloader_.start(TRY(reading.text)));
    publish(reading.stamp, hangups);
    watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
    return {};
  }

  std::shared_ptr<const Edition> current() override { return renewed()->edition; }
  [[nodiscard]] bool is_behind() const override {
    const auto seen = published();
    return has_file_changed(*seen) || (!seen->data->is_server() && seen->data->is_outdated());
  }
  [[nodiscard]] std::shared_ptr<const Edition> latest() const override { return published()->edition; }

  [[nodiscard]] double loading_ms() const override {
    const double since = loading_since_ms_;
    return since > 0 ? monotonic_ms() - since : 0;
  }

 private:
  struct Published {
    std::shared_ptr<const Edition> edition;
    std::shared_ptr<const SourceState> data;
    std::string file_stamp;
    unsigned hangups = 0;
    unsigned number = 0;
  };

  [[nodiscard]] unsigned hangups_now() const { return events_.hangups != nullptr ? events_.hangups->load() : 0; }

  [[nodiscard]] std::shared_ptr<const Published> published() const {
    const std::scoped_lock lock(published_mutex_);
    return published_;
  }

  [[nodiscard]] bool has_file_changed(const Published& seen) const {
    return hangups_now() != seen.hangups || db::stamp_of(path_) != seen.file_stamp;
  }

  std::shared_ptr<const Published> renewed() {
    const double arrived_ms = monotonic_ms();
    auto seen = published();
    const bool data_changed = seen->data->is_outdated();
    if (!data_changed && !has_file_changed(*seen)) return seen;
    const std::scoped_lock lock(reload_mutex_);
    // Another request may have read it meanwhile. A reading that began after this one arrived is fresh enough.
    const auto data = reloader_.data();
    reload(data == seen->data ? data_changed : data->began_at_ms() < arrived_ms && data->is_outdated());
    return published();
  }

  // With reload_mutex_ held.
  void reload(bool with_data, bool retry = false) {
    const auto seen = published();
    const unsigned hangups = hangups_now();
    const bool with_file = has_file_changed(*seen);
    if (!with_data && !with_file && !retry) return;
    loading_since_ms_ = monotonic_ms();
    const auto done = [](std::atomic<double>* since) { *since = 0; };
    const std::unique_ptr<std::atomic<double>, decltype(done)> loading(&loading_since_ms_);
    if (with_data || hangups != seen->hangups) reloader_.take_data();
    // A file that did not fit the old data may fit the new.
    const auto& stale = seen->edition->staleness;
    const bool again = stale && stale->kind == Staleness::Kind::broken;
    std::string stamp = seen->file_stamp;
    if (with_file) {
      MartFile::Reading reading = read_when_still();
      arrival_ = hangups != seen->hangups ? Arrival::confirmed : reading.renamed ? Arrival::renamed : Arrival::in_place;
      text_ = std::move(reading.text);
      stamp = std::move(reading.stamp);
    }
    if (with_file || again) reloader_.take_file(text_, arrival_);
    tried_at_ms_ = monotonic_ms();
    publish(stamp, hangups);
  }

  MartFile::Reading read_when_still() {
    std::string stamp = db::stamp_of(path_);
    for (int interval = 0; interval < most_still_intervals; ++interval) {
      std::this_thread::sleep_for(still_interval);
      if (const std::string later = db::stamp_of(path_); std::exchange(stamp, later) == later) break;
    }
    return file_.read();
  }

  void publish(std::string file_stamp, unsigned hangups) {
    const unsigned number = ++editions_;
    tools::Hosting hosting{
        .for_caller = [failures = failures_](Error error) { return failures->for_caller(std::move(error)); },
        .successor = [self = self_, number](const policy::Caller& caller) -> std::shared_ptr<tools::Session> {
          const auto mart = self.lock();
          return mart ? mart->successor(number, caller) : nullptr;
        }};
    auto edition = std::make_shared<const Edition>(reloader_.edition(std::move(hosting)));
    auto next =
        std::make_shared<const Published>(std::move(edition), reloader_.data(), std::move(file_stamp), hangups, number);
    const std::scoped_lock lock(published_mutex_);
    published_.swap(next);
  }

  std::shared_ptr<tools::Session> successor(unsigned number, const policy::Caller& caller) {
    const auto now = renewed();
    if (now->number == number) return nullptr;
    return now->edition->workspace->session(caller).value_or(nullptr);
  }

  // Requests look for themselves. This is so that the operator is told at once, and /health is true.
  void watch(const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock waiting(mutex);
    while (!stopped.wait_for(waiting, stop, watch_interval, [&] { return stop.stop_requested(); })) {
      try {
        const std::scoped_lock lock(reload_mutex_);
        file_.take_events();
        const auto seen = published();
        // A broken file may only have named a server that was down.
        const bool is_due = seen->edition->staleness && seen->edition->staleness->kind == Staleness::Kind::broken &&
                            monotonic_ms() - tried_at_ms_ > broken_retry_ms;
        if (has_file_changed(*seen) || is_due) reload(seen->data->is_outdated(), is_due);
      } catch (const std::exception& error) {
        events_.notify(cat("could not reload: ", error.what()));
      }
    }
  }

  const std::string path_;
  const std::shared_ptr<FailureLog> failures_;
  const Events events_;
  std::weak_ptr<FollowedMart> self_;
  std::atomic<double> loading_since_ms_ = 0;

  std::mutex reload_mutex_;  // guards these
  MartFile file_;
  Result<std::string> text_;
  Arrival arrival_ = Arrival::confirmed;
  double tried_at_ms_ = 0;
  Reloader reloader_;
  unsigned editions_ = 0;

  mutable std::mutex published_mutex_;
  std::shared_ptr<const Published> published_;
  std::jthread watcher_;  // last, so that it ends first
};

}  // namespace

Result<std::shared_ptr<LiveMart>> LiveMart::open(MartSource source, std::shared_ptr<FailureLog> failures,
                                                 Events events) {
  source.assistant.model = with_failures_logged(std::move(source.assistant.model), failures);
  source.options.search.embedder = with_failures_logged(std::move(source.options.search.embedder), failures);
  auto mart = std::make_shared<FollowedMart>(std::move(source), std::move(failures), std::move(events));
  TRY(mart->start(mart));
  return mart;
}

}  // namespace martlet::live
