#include "eval/reports/results.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "base/random.h"
#include "base/text.h"
#include "eval/folder.h"
#include "eval/suites/records.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

Result<Mark> mark_from(const Json& line) {
  TRY(check_version(line, {}));
  Mark mark;
  mark.id = TRY(name_in(line, "id"));
  mark.arm = TRY(name_in(line, "arm"));
  mark.run = line.has("run") ? TRY(run_in(line)) : -1;
  mark.cluster = TRY(name_in(line, "cluster"));
  mark.verdict = line["verdict"].text();
  if (mark.id.empty()) return bad_input("the line has no \"id\"");
  if (line["passed"].is_null()) return bad_input("the line has no \"passed\", so this is not a results file");
  mark.passed = TRY(flag_in(line, "passed"));
  return mark;
}

struct Tally {
  double sum = 0;
  double count = 0;

  void add(const Tally& more) {
    sum += more.sum;
    count += more.count;
  }
  [[nodiscard]] double mean() const { return sum / count; }
};

struct Question {
  Tally runs;
  std::string cluster;
};

std::map<std::string, Question> by_question(const Marks& marks) {
  std::map<std::string, Question> questions;
  for (const Mark& mark : marks) {
    Question& question = questions[mark.id];
    question.runs.add({mark.passed ? 1.0 : 0.0, 1});
    if (!mark.cluster.empty()) question.cluster = mark.cluster;
  }
  return questions;
}

double percentile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[below + 1], position - std::floor(position));
}

// Units are drawn whole, so a resample of uneven clusters is a mean over its questions, not over its clusters.
Interval bootstrap(const std::vector<Tally>& units, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> means(resamples);
  for (double& mean : means) {
    Tally drawn;
    // Scaling 32 random bits costs a fraction of what a remainder does.
    for (std::size_t i = 0; i < units.size(); ++i) drawn.add(units[(random.next() >> 32) * units.size() >> 32]);
    mean = drawn.mean();
  }
  std::ranges::sort(means);
  return {percentile(means, 0.025), percentile(means, 0.975)};
}

}  // namespace

Result<Marks> read_marks(const std::string& path) {
  const std::string file = is_folder(path) ? path_from(path, results_file) : path;
  Marks marks;
  std::set<std::tuple<std::string, std::string, int>> seen;
  for (const Record& record : TRY(read_records(file))) {
    const Mark& mark = marks.emplace_back(TRY(at_place(record.object.and_then(mark_from), record.place)));
    if (seen.emplace(mark.id, mark.arm, mark.run).second) continue;
    return bad_input(cat("a second result for ", in_quotes(mark.id), " with the same arm and run"), record.place);
  }
  if (marks.empty()) return bad_input("the file has no results", {file});
  return marks;
}

std::vector<std::string> arms_of(const Marks& marks) {
  std::vector<std::string> arms;
  for (const Mark& mark : marks) {
    if (!std::ranges::contains(arms, mark.arm)) arms.push_back(mark.arm);
  }
  return arms;
}

Result<Marks> marks_of_arm(const Marks& marks, const std::optional<std::string>& arm, std::string_view flag) {
  const auto arms = arms_of(marks);
  if (!arm && arms.size() == 1) return marks;
  if (!arm) return bad_input(cat("it has the arms ", list_of(arms, "and"), "; choose one with ", flag));
  Marks chosen = marks;
  std::erase_if(chosen, [&](const Mark& mark) { return mark.arm != *arm; });
  if (chosen.empty()) return bad_input(cat("it has no arm ", in_quotes(*arm), ", only ", list_of(arms, "and")));
  return chosen;
}

Json to_json(const Interval& interval) { return Json::array({interval.low, interval.high}); }

Interval share_interval(double share, std::size_t count) {
  constexpr double z = 1.959964;
  const double weight = z * z / static_cast<double>(count);
  const double middle = (share + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * share * (1 - share) + weight * weight / 4) / (1 + weight);
  return {std::clamp(middle - reach, 0.0, share), std::clamp(middle + reach, share, 1.0)};
}

Result<Paired> pair_up(const Marks& a, const Marks& b, std::uint64_t seed) {
  const auto of_a = by_question(a), of_b = by_question(b);
  Paired paired{a.front().arm, b.front().arm};
  Tally a_total, b_total;
  std::vector<Tally> questions, clusters;
  std::map<std::string, Tally> by_cluster;
  for (const auto& [id, in_a] : of_a) {
    const auto in_b = of_b.find(id);
    if (in_b == of_b.end()) continue;
    a_total.add({in_a.runs.mean(), 1});
    b_total.add({in_b->second.runs.mean(), 1});
    const Tally& gain = questions.emplace_back(in_a.runs.mean() - in_b->second.runs.mean(), 1);
    const std::string& named = in_a.cluster.empty() ? in_b->second.cluster : in_a.cluster;
    by_cluster[named.empty() ? id : named].add(gain);
    if (gain.sum != 0) (gain.sum > 0 ? paired.fixed : paired.broken).push_back(id);
  }
  if (questions.empty()) return bad_input("the two results have no question in common");
  for (const auto& [name, tally] : by_cluster) clusters.push_back(tally);
  paired.questions = questions.size();
  paired.clusters = clusters.size();
  paired.only_in_a = of_a.size() - questions.size();
  paired.only_in_b = of_b.size() - questions.size();
  paired.a_share = a_total.mean();
  paired.b_share = b_total.mean();
  paired.difference = (a_total.sum - b_total.sum) / a_total.count;
  paired.interval = bootstrap(questions, seed);
  paired.clustered_interval = clusters.size() == questions.size() ? paired.interval : bootstrap(clusters, seed);
  return paired;
}

Json to_json(const Paired& paired) {
  return Json::object({{"arm_a", paired.a},
                       {"arm_b", paired.b},
                       {"difference", paired.difference},
                       {"interval", to_json(paired.interval)},
                       {"clustered_interval", to_json(paired.clustered_interval)},
                       {"fixed", paired.fixed.size()},
                       {"broken", paired.broken.size()},
                       {"fixed_ids", paired.fixed},
                       {"broken_ids", paired.broken},
                       {"passed_a", paired.a_share},
                       {"passed_b", paired.b_share},
                       {"questions", paired.questions},
                       {"clusters", paired.clusters},
                       {"only_in_a", paired.only_in_a},
                       {"only_in_b", paired.only_in_b},
                       {"resamples", resamples}});
}

}  // namespace martlet::eval
