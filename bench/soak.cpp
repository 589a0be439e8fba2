// bench_soak [PROGRAM [SECONDS]]
// 64 clients of different tenants for a minute, while the server's workers are killed. It fails on any reply that is
// not the tenant's own, on an answer that is not in the audit log, and on memory that keeps growing.
#include "driver/soak.h"

#include "support.h"

namespace martlet::bench {
namespace {

using Sample = test::SoakResult::Sample;

constexpr int clients = 64, kill_every_ms = 250, parts = 4;
constexpr double most_growth = 1.1;  // of the last quarter over the second; the first fills the caches

std::vector<double> by_quarter(const std::vector<Sample>& samples, const auto& figure) {
  std::vector<std::vector<double>> values(parts);
  for (std::size_t i = 0; i < samples.size(); ++i) values[i * parts / samples.size()].push_back(figure(samples[i]));
  std::vector<double> medians;
  for (const auto& part : values) medians.push_back(median(part));
  return medians;
}

bool is_flat(std::string_view what, const std::vector<double>& medians) {
  std::vector<std::string> shown;
  for (const double value : medians) shown.push_back(fixed(value, 1));
  say(what, ", by quarter: ", join(shown, ", "));
  return medians.back() <= medians[1] * most_growth;
}

bool soak(const std::string& program, double seconds) {
  const test::SoakResult result = test::soak({program, clients, seconds, kill_every_ms});
  say(clients, " clients for ", seconds, " s, ", result.workers_killed, " workers killed");
  say(result.right, " right replies, at least ", result.fewest_right, " to each client; ", result.interrupted,
      " said that their worker had died; ", result.wrong.size(), " wrong; ", result.unlogged, " not in the audit log");
  if (!result.wrong.empty()) say(result.wrong.front());
  const auto& samples = result.samples;
  const bool flat = is_flat("the server's memory in MB", by_quarter(samples, [](auto one) { return one.server_mb; }));
  is_flat("its workers'", by_quarter(samples, [](auto one) { return one.workers_mb; }));
  const bool closes = is_flat("its open files", by_quarter(samples, [](auto one) { return 1.0 * one.descriptors; }));
  say("exit status after SIGTERM: ", result.exit_status);
  return result.wrong.empty() && result.unlogged == 0 && result.fewest_right > 0 && result.exit_status == 0 && flat &&
         closes;
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  const double seconds = std::max(martlet::parse_double(argc > 2 ? argv[2] : "").value_or(60), 4.0);
  return martlet::bench::soak(argc > 1 ? argv[1] : "build/bin/martlet", seconds) ? 0 : 1;
}
