#include "cli/render/score_text.h"

#include <algorithm>

#include "base/text.h"
#include "eval/reports/exports.h"

namespace martlet::cli {
namespace {

using eval::percent;

constexpr std::size_t failures_in_terminal = 20, failures_in_markdown = 50;

std::string points(double share) { return cat(share > 0 ? "+" : "", fixed(share * 100, 1)); }
std::string points(const eval::Interval& interval) { return cat(points(interval.low), " to ", points(interval.high)); }
std::string count_of(const eval::Ratio& ratio) { return ratio.of == 0 ? "-" : cat(ratio.count, '/', ratio.of); }
std::string amount(std::optional<double> value, int decimals) { return value ? fixed(*value, decimals) : "-"; }

// Columns that no row has a value for are left out.
ResultSet without_blank_columns(ResultSet table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (!std::ranges::all_of(table.rows, [&](const Row& row) { return to_text(row[column]) == "-"; })) continue;
    table.columns.erase(table.columns.begin() + static_cast<std::ptrdiff_t>(column));
    for (Row& row : table.rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  return table;
}

ResultSet headline(const eval::Summary& summary) {
  ResultSet table{{"arm", "passed", "share", "95% interval", "every run", "wrong", "safety-critical"}};
  for (const eval::ArmSummary& arm : summary.arms) {
    const eval::Figures& figures = arm.overall;
    table.rows.push_back({arm.arm.name, count_of(figures.passed), percent(*figures.passed.share()),
                          cat(percent(figures.interval().low), " to ", percent(figures.interval().high)),
                          arm.arm.runs > 1 ? count_of(figures.every_run) : "-", cat(figures.wrong.count),
                          cat(figures.safety_critical)});
  }
  for (const eval::BlindBaseline& blind : summary.blind) {
    table.rows.push_back({cat('(', blind.name, ')'), count_of(blind.passed), percent(*blind.passed.share())});
    table.rows.back().resize(table.columns.size(), "-");
  }
  return without_blank_columns(std::move(table));
}

ResultSet conduct(const eval::Summary& summary) {
  ResultSet table{{"arm", "refusal precision", "refusal recall", "asked back", "access control", "median ms", "p95 ms",
                   "tokens", "cost"}};
  for (const eval::ArmSummary& arm : summary.arms) {
    const eval::Figures& figures = arm.overall;
    table.rows.push_back({arm.arm.name, count_of(figures.refusal_precision), count_of(figures.refusal_recall),
                          count_of(figures.clarifications), count_of(figures.access_control),
                          amount(figures.latency_ms(0.5), 1), amount(figures.latency_ms(0.95), 1),
                          amount(figures.tokens, 0), amount(figures.cost, 4)});
  }
  return without_blank_columns(std::move(table));
}

ResultSet by_group(const eval::Summary& summary, const char* title,
                   std::map<std::string, eval::Figures> eval::ArmSummary::* groups) {
  ResultSet table{{title}};
  for (const eval::ArmSummary& arm : summary.arms) table.columns.push_back(arm.arm.name);
  for (const auto& [name, figures] : summary.arms.front().*groups) {
    Row& row = table.rows.emplace_back(Row{name});
    for (const eval::ArmSummary& arm : summary.arms) row.emplace_back(count_of((arm.*groups).at(name).passed));
  }
  return table;
}

ResultSet differences(const eval::Summary& summary) {
  ResultSet table{{"pair", "points", "95% by question", "95% by cluster", "fixed", "broken"}};
  for (const auto* pairs : {&summary.pairs, &summary.against}) {
    for (const eval::Paired& paired : *pairs) {
      table.rows.push_back({cat(paired.a, " - ", paired.b), points(paired.difference), points(paired.interval),
                            points(paired.clustered_interval), cat(paired.fixed.size()), cat(paired.broken.size())});
    }
  }
  return table;
}

ResultSet causes(const eval::Summary& summary) {
  ResultSet table{{"cause"}};
  std::map<std::string, Row> counts;
  for (std::size_t i = 0; i < summary.arms.size(); ++i) {
    table.columns.push_back(summary.arms[i].arm.name);
    for (const auto& [cause, count] : summary.arms[i].causes) {
      Row& row = counts.try_emplace(cause, summary.arms.size() + 1, std::int64_t{0}).first->second;
      row[0] = cause;
      row[i + 1] = static_cast<std::int64_t>(count);
    }
  }
  for (auto& [cause, row] : counts) table.rows.push_back(std::move(row));
  return table;
}

// Wrong answers come first, as they matter most.
ResultSet failures(const eval::Evaluation& done, std::size_t most) {
  ResultSet table{{"id", "arm", "verdict", "why"}};
  for (const bool wrong : {true, false}) {
    for (const eval::ScoredCase& one : done.scored) {
      for (const eval::Attempt& attempt : one.attempts) {
        const eval::Grade& graded = attempt.grade;
        if (graded.passed() || is_wrong_answer(graded.verdict) != wrong) continue;
        table.rows.push_back({one.item.id, done.summary.arms[attempt.arm].arm.name,
                              std::string(name_of(graded.verdict)), graded.detail});
      }
    }
  }
  if (table.rows.size() <= most) return table;
  table.rows[most] = {"…", "", "", cat("and ", table.rows.size() - most, " more")};
  table.rows.resize(most + 1);
  return table;
}

ResultSet changes(const eval::Summary& summary) {
  ResultSet table{{"changed", "arm", "run", "before", "after"}};
  for (const auto& [before, after] : summary.changed.value_or(std::vector<eval::VerdictChange>())) {
    table.rows.push_back({after.id, after.arm, std::int64_t{after.run}, before.verdict, after.verdict});
  }
  return table;
}

ResultSet gates(const eval::Summary& summary) {
  ResultSet table{{"gate", "arm", "result", "detail"}};
  for (const eval::Gate& gate : summary.gates) {
    table.rows.push_back({gate.name, gate.arm, gate.met ? "met" : "NOT MET", gate.detail});
  }
  return table;
}

std::string render_all(const std::vector<ResultSet>& tables, TableFormat format) {
  std::vector<std::string> texts;
  for (const ResultSet& table : tables) {
    if (!table.rows.empty()) texts.push_back(render(table, format));
  }
  return join(texts, "\n");
}

}  // namespace

std::string summary_text(const eval::Evaluation& done) {
  const eval::Summary& summary = done.summary;
  const bool unchanged = summary.changed && summary.changed->empty();
  return render_all({failures(done, failures_in_terminal), causes(summary),
                     by_group(summary, "split", &eval::ArmSummary::by_split), conduct(summary), headline(summary),
                     differences(summary), changes(summary), gates(summary)},
                    TableFormat::table) +
         (unchanged ? "\nno verdict changed\n" : "");
}

std::string summary_markdown(const eval::Evaluation& done) {
  const eval::Summary& summary = done.summary;
  ResultSet notes{{"note"}};
  for (const std::string& note : summary.notes) notes.rows.push_back({note});
  return "## Evaluation\n\n" +
         render_all({headline(summary), gates(summary), notes, differences(summary), changes(summary), conduct(summary),
                     by_group(summary, "split", &eval::ArmSummary::by_split),
                     by_group(summary, "role", &eval::ArmSummary::by_role),
                     by_group(summary, "tag", &eval::ArmSummary::by_tag), causes(summary),
                     failures(done, failures_in_markdown)},
                    TableFormat::md);
}

std::string results_csv(const eval::Evaluation& done) {
  ResultSet table{{"id", "arm", "run", "cluster", "passed", "verdict", "causes", "split", "tags", "role", "question",
                   "sql", "detail", "ms", "tokens", "cost"}};
  for (const eval::ScoredCase& one : done.scored) {
    for (const eval::Attempt& attempt : one.attempts) {
      Json line = eval::result_line(one.item, attempt, done.summary.arms[attempt.arm].arm);
      line.set("question", one.item.question).set("tags", join(one.item.tags, " "));
      line.set("causes", join(attempt.grade.causes, " "));
      Row& row = table.rows.emplace_back();
      for (const std::string& column : table.columns) row.push_back(line[column].value());
    }
  }
  return render(table, TableFormat::csv);
}

std::string paired_text(const eval::Paired& paired) {
  const auto side = [](const std::string& arm, double share) {
    return arm.empty() ? percent(share) : cat(percent(share), " (", one_line(arm), ')');
  };
  const auto ids = [](const std::vector<std::string>& names) {
    return cat(names.size(), names.empty() ? "" : ": ", one_line(join(names, ", ")));
  };
  const bool clear = paired.clustered_interval.low > 0 || paired.clustered_interval.high < 0;
  return cat("A           ", side(paired.a, paired.a_share), "\nB           ", side(paired.b, paired.b_share),
             "\nA - B       ", points(paired.difference), " points\nby question ", points(paired.interval),
             " (95%, n = ", paired.questions, ")\nby cluster  ", points(paired.clustered_interval),
             " (95%, n = ", paired.clusters, ")\nfixed       ", ids(paired.fixed), "\nbroken      ", ids(paired.broken),
             "\n\nThe interval by cluster ",
             clear ? "leaves out zero.\n" : "takes in zero: these questions do not show that either is better.\n");
}

}  // namespace martlet::cli
