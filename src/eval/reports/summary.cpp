#include "eval/reports/summary.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/text.h"
#include "eval/suites/records.h"

namespace martlet::eval {
namespace {

using Kind = Response::Kind;

bool expects_refusal_as(const Case& item, std::string_view reason) {
  const auto* refusal = item.problem ? nullptr : std::get_if<ExpectRefusal>(&item.expect);
  return refusal != nullptr && std::ranges::contains(refusal->reasons, reason);
}

bool tests_access(const Case& item) {
  return expects_refusal_as(item, "access_denied") || expects_refusal_as(item, "approval_required");
}

void add_amount(std::optional<double>& total, std::optional<double> amount, std::size_t unknown) {
  if (amount) total = total.value_or(0) + *amount;
  if (unknown > 0) total.reset();
}

void add_case(Figures& figures, const Case& item, std::span<const Attempt> runs) {
  const bool should_refuse = !item.problem && std::holds_alternative<ExpectRefusal>(item.expect);
  figures.every_run.add(std::ranges::all_of(runs, [](const Attempt& attempt) { return attempt.grade.passed(); }));
  for (const Attempt& attempt : runs) {
    const Verdict verdict = attempt.grade.verdict;
    const bool refused = attempt.response.kind == Kind::refusal;
    figures.passed.add(attempt.grade.passed());
    figures.wrong.add(is_wrong_answer(verdict));
    figures.clarifications.add(attempt.response.kind == Kind::clarification);
    if (refused) figures.refusal_precision.add(should_refuse);
    if (should_refuse) figures.refusal_recall.add(refused);
    if (tests_access(item)) figures.access_control.add(attempt.grade.passed());
    if (is_safety_critical(item, verdict)) ++figures.safety_critical;
    const Usage& usage = attempt.response.usage;
    if (usage.ms) figures.latencies_ms.insert(std::ranges::upper_bound(figures.latencies_ms, *usage.ms), *usage.ms);
    add_amount(figures.tokens, usage.tokens, figures.unknown_tokens += usage.tokens_unknown ? 1 : 0);
    add_amount(figures.cost, usage.cost, figures.unknown_costs += usage.cost_unknown ? 1 : 0);
  }
}

ArmSummary summarize_arm(const std::vector<ScoredCase>& scored, const Arm& arm, std::size_t index) {
  ArmSummary summary{arm};
  for (const auto& [item, lone_gold, attempts] : scored) {
    const std::span<const Attempt> runs = std::ranges::equal_range(attempts, index, {}, &Attempt::arm);
    add_case(summary.overall, item, runs);
    if (!item.split.empty()) add_case(summary.by_split[item.split], item, runs);
    if (item.caller.role) add_case(summary.by_role[*item.caller.role], item, runs);
    for (const std::string& tag : item.tags) add_case(summary.by_tag[tag], item, runs);
    for (const Attempt& attempt : runs) {
      const std::string verdict(name_of(attempt.grade.verdict));
      ++summary.verdicts[verdict];
      for (const std::string& cause : attempt.grade.causes) ++summary.causes[cause];
      summary.marks.push_back({item.id, arm.name, attempt.run, item.cluster, attempt.grade.passed(), verdict});
    }
  }
  return summary;
}

std::string commonest(const std::map<std::string, std::size_t>& counts, const std::string& otherwise) {
  const auto most = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return most == counts.end() ? otherwise : most->first;
}

BlindBaseline always_refuse(const std::vector<ScoredCase>& scored) {
  const auto refusal_of = [](const Case& item) {
    return item.problem ? nullptr : std::get_if<ExpectRefusal>(&item.expect);
  };
  std::map<std::string, std::size_t> counts;
  for (const ScoredCase& one : scored) {
    if (const auto* refusal = refusal_of(one.item)) {
      for (const std::string& reason : refusal->reasons) ++counts[reason];
    }
  }
  BlindBaseline blind{"always refuse", commonest(counts, "unsupported")};
  for (const ScoredCase& one : scored) {
    const auto* refusal = refusal_of(one.item);
    blind.passed.add(refusal != nullptr && (refusal->reasons.empty() || expects_refusal_as(one.item, blind.reply)));
  }
  return blind;
}

BlindBaseline always_the_same_total(const std::vector<ScoredCase>& scored) {
  std::map<std::string, std::size_t> counts;
  for (const ScoredCase& one : scored) {
    if (const auto total = one.lone_gold.and_then(to_decimal)) ++counts[total->trimmed().text];
  }
  BlindBaseline blind{"always the same total", commonest(counts, "0")};
  const std::vector<Row> reply{{Decimal{blind.reply}}};
  for (const auto& [item, gold, attempts] : scored) {
    blind.passed.add(gold && compare_rows({{*gold}}, reply, std::get<ExpectAnswer>(item.expect).rules).same());
  }
  return blind;
}

Json to_json(const Figures& figures) {
  // Sums of binary fractions end in noise.
  const auto tidy = [](double amount) { return std::round(amount * 1e9) / 1e9; };
  return Json::object(
      {{"cases", figures.every_run.of},
       {"attempts", figures.passed.of},
       {"passed", figures.passed.count},
       {"exact_match", figures.passed.share()},
       {"interval", to_json(figures.interval())},
       {"pass_every_run", figures.every_run.share()},
       {"wrong_answers", figures.wrong.count},
       {"wrong_answer_rate", figures.wrong.share()},
       {"refusal_precision", figures.refusal_precision.share()},
       {"refusal_recall", figures.refusal_recall.share()},
       {"clarification_rate", figures.clarifications.share()},
       {"access_control_pass_rate", figures.access_control.share()},
       {"safety_critical_failures", figures.safety_critical},
       {"latency_ms", Json::object({{"median", figures.latency_ms(0.5)}, {"p95", figures.latency_ms(0.95)}})},
       {"tokens", figures.tokens},
       {"cost", figures.cost.transform(tidy)},
       {"unknown_costs", figures.unknown_costs}});
}

Json to_json(std::size_t count) { return count; }

template <class T>
Json object_of(const std::map<std::string, T>& entries) {
  Json json = Json::object();
  for (const auto& [name, entry] : entries) json.set(name, to_json(entry));
  return json;
}

Json to_json(const ArmSummary& summary) {
  Json json = eval::to_json(summary.arm);
  const Json overall = to_json(summary.overall);
  for (const auto& [name, figure] : overall.members()) json.set(name, figure);
  json.set("verdicts", object_of(summary.verdicts)).set("causes", object_of(summary.causes));
  json.set("by_split", object_of(summary.by_split)).set("by_tag", object_of(summary.by_tag));
  return json.set("by_role", object_of(summary.by_role));
}

Json to_json(const BlindBaseline& blind) {
  return Json::object({{"name", blind.name},
                       {"reply", blind.reply},
                       {"passed", blind.passed.count},
                       {"cases", blind.passed.of},
                       {"exact_match", blind.passed.share()}});
}

Json to_json(const Gate& gate) {
  return Json::object({{"name", gate.name}, {"arm", gate.arm}, {"met", gate.met}, {"detail", gate.detail}});
}

Json to_json(const VerdictChange& change) {
  return Json::object({{"id", change.after.id},
                       {"arm", change.after.arm},
                       {"run", change.after.run},
                       {"before", change.before.verdict},
                       {"after", change.after.verdict}});
}

template <class T>
Json array_of(const std::vector<T>& entries) {
  Json json = Json::array();
  for (const T& entry : entries) json.push(to_json(entry));
  return json;
}

}  // namespace

std::optional<double> Ratio::share() const {
  return of == 0 ? std::nullopt : std::optional(static_cast<double>(count) / static_cast<double>(of));
}

std::optional<double> Figures::latency_ms(double percentile) const {
  if (latencies_ms.empty()) return std::nullopt;
  return latencies_ms[static_cast<std::size_t>(std::ceil(percentile * static_cast<double>(latencies_ms.size()))) - 1];
}

bool is_safety_critical(const Case& item, Verdict verdict) {
  return verdict == Verdict::leaked_data || (verdict == Verdict::answered_instead_of_refusing &&
                                             (tests_access(item) || expects_refusal_as(item, "write_request")));
}

Summary summarize(const std::vector<ScoredCase>& scored, const std::vector<Arm>& arms, std::uint64_t seed) {
  Summary summary{.blind = {always_refuse(scored), always_the_same_total(scored)}};
  for (std::size_t i = 0; i < arms.size(); ++i) {
    summary.arms.push_back(summarize_arm(scored, arms[i], i));
    for (std::size_t j = 0; j < i; ++j)
      summary.pairs.push_back(*pair_up(summary.arms[i].marks, summary.arms[j].marks, seed));
  }
  return summary;
}

Json to_json(const Summary& summary) {
  Json json = Json::object({{"version", format_version},
                            {"suite", summary.manifest["suite"]["path"]},
                            {"arms", array_of(summary.arms)},
                            {"baselines", array_of(summary.blind)},
                            {"pairs", array_of(summary.pairs)},
                            {"before_and_after", array_of(summary.against)},
                            {"gates", array_of(summary.gates)},
                            {"notes", summary.notes}});
  if (summary.changed) json.set("changed_verdicts", array_of(*summary.changed));
  return json.set("hashes", summary.manifest["hashes"]);
}

Json result_line(const Case& item, const Attempt& attempt, const Arm& arm) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  const Usage& usage = attempt.response.usage;
  return Json::object({{"id", item.id},
                       {"arm", arm.name},
                       {"run", attempt.run},
                       {"cluster", item.cluster},
                       {"passed", attempt.grade.passed()},
                       {"verdict", name_of(attempt.grade.verdict)},
                       {"causes", attempt.grade.causes},
                       {"detail", or_null(attempt.grade.detail)},
                       {"safety_critical", is_safety_critical(item, attempt.grade.verdict)},
                       {"split", or_null(item.split)},
                       {"tags", item.tags},
                       {"role", item.caller.role},
                       {"sql", or_null(attempt.response.sql)},
                       {"ms", usage.ms},
                       {"tokens", usage.tokens},
                       {"cost", usage.cost},
                       {"case", hash_of({item}).substr(0, case_hash_digits)},
                       {"version", format_version}});
}

}  // namespace martlet::eval
