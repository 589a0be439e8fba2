// What a server counts, in Prometheus's text format. Every label is one of the program's own words.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "store/store.h"

namespace martlet::server {

struct Gauge {
  std::string_view name;
  std::string_view help;
  double value = 0;
};

// May be shared between threads.
class Telemetry {
 public:
  void count_request(std::string_view route, int status, double ms);
  void count_entry(std::string_view route, const store::Entry& entry);
  void count_audit_failure();
  void count_reload();
  [[nodiscard]] std::string text(const std::vector<Gauge>& gauges) const;

 private:
  static constexpr std::array bounds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0};
  struct Route {
    std::map<int, std::uint64_t> statuses;
    std::map<std::string, std::uint64_t> verdicts;
    std::array<std::uint64_t, bounds.size() + 1> buckets{};
    double seconds = 0;
  };
  [[nodiscard]] std::string histograms() const;

  mutable std::mutex mutex_;
  std::map<std::string_view, Route> routes_;  // the names outlive it
  std::uint64_t audit_failures_ = 0;
  std::uint64_t reloads_ = 0;
  double model_usd_ = 0;
};

}  // namespace martlet::server
