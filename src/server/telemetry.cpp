#include "server/telemetry.h"

#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return cat("# HELP ", name, ' ', help, "\n# TYPE ", name, ' ', type, '\n');
}

std::string single(std::string_view name, std::string_view type, std::string_view help, auto value) {
  return cat(heading(name, type, help), name, ' ', value, '\n');
}

std::int64_t resident_bytes() {
  const auto pages = split(read_file("/proc/self/statm").value_or(""), ' ');
  return pages.size() < 2 ? 0 : parse_integer(pages[1]).value_or(0) * sysconf(_SC_PAGESIZE);
}

}  // namespace

void Telemetry::count_request(std::string_view route, int status, double ms) {
  const std::scoped_lock lock(mutex_);
  Route& counts = routes_[route];
  ++counts.statuses[status];
  ++counts.buckets.at(std::ranges::lower_bound(bounds, ms / 1000) - bounds.begin());
  counts.seconds += ms / 1000;
}

void Telemetry::count_entry(std::string_view route, const store::Entry& entry) {
  const std::scoped_lock lock(mutex_);
  ++routes_[route].verdicts[entry.verdict];
  model_usd_ += entry.cost["usd"].number().value_or(0);
}

void Telemetry::count_audit_failure() {
  const std::scoped_lock lock(mutex_);
  ++audit_failures_;
}

void Telemetry::count_reload() {
  const std::scoped_lock lock(mutex_);
  ++reloads_;
}

std::string Telemetry::text(const std::vector<Gauge>& gauges) const {
  std::string out = single("process_resident_memory_bytes", "gauge", "Without its workers.", resident_bytes());
  for (const Gauge& gauge : gauges) out += single(gauge.name, "gauge", gauge.help, gauge.value);
  const std::scoped_lock lock(mutex_);
  out += single("martlet_audit_failures_total", "counter", "Answers withheld for want of a log.", audit_failures_);
  out += single("martlet_reloads_total", "counter", "Changed mart files taken into use.", reloads_);
  out += single("martlet_model_usd_total", "counter", "Spent on a model, where its prices are known.", model_usd_);
  std::string requests = heading("martlet_requests_total", "counter", "Requests, by route and status.");
  std::string verdicts = heading("martlet_verdicts_total", "counter", "Entries of the audit log, by their verdict.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.statuses)
      requests += cat("martlet_requests_total{route=\"", route, "\",status=\"", status, "\"} ", count, '\n');
    for (const auto& [verdict, count] : counts.verdicts)
      verdicts += cat("martlet_verdicts_total{route=\"", route, "\",verdict=\"", verdict, "\"} ", count, '\n');
  }
  return cat(out, requests, verdicts, histograms());
}

std::string Telemetry::histograms() const {
  constexpr std::string_view name = "martlet_request_seconds";
  std::string out = heading(name, "histogram", "From a request's last byte to its response, waiting included.");
  for (const auto& [route, counts] : routes_) {
    const std::string label = cat("{route=\"", route, '"');
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < counts.buckets.size(); ++i) {
      total += counts.buckets.at(i);
      out += cat(name, "_bucket", label, ",le=\"", i < bounds.size() ? cat(bounds.at(i)) : "+Inf", "\"} ", total, '\n');
    }
    out += cat(name, "_sum", label, "} ", counts.seconds, '\n', name, "_count", label, "} ", total, '\n');
  }
  return out;
}

}  // namespace martlet::server
