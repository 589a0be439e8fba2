#include "ingest/snapshot/pins.h"

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace martlet::ingest {
namespace {

// Codes such as 007 or A12, which a later file might happen to hold only as plain numbers. Text is not pinned where a
// few odd values keep it from being numbers, since mending those should be enough; nor where it has words for null,
// which `type: text` would keep as words.
bool is_text_worth_pinning(const ColumnPlan& plan, const Evidence& evidence) {
  const std::int64_t typed = evidence.count_with(fact::typed);
  return plan.null_words.empty() &&
         (evidence.first_with(fact::identifier) != nullptr || (typed > 0 && typed * 2 < evidence.values()));
}

ColumnFindings column_findings(const ColumnPlan& plan, const Evidence& evidence) {
  ColumnFindings found{plan.name};
  const bool is_text = plan.type.kind == ColumnType::Kind::text;
  if (!is_text || is_text_worth_pinning(plan, evidence)) found.type = plan.type.word();
  if (is_text) return found;
  found.percent = evidence.unit() == "%";
  if (!found.percent && evidence.first_with(fact::unit_word) == nullptr) found.currency = evidence.unit();
  for (const auto& [earliest, latest] : evidence.offsets())
    found.offsets.insert(found.offsets.end(), {earliest, latest});
  return found;
}

// The one reading among `family` that was chosen wherever there was a choice, and that suits every other column.
Facts common_reading(const TablePlan& plan, std::span<const Column> columns, Facts family) {
  Facts chosen = 0;
  Facts viable = family;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Evidence& evidence = columns[index].evidence;
    const ColumnPlan& column = plan.columns[index];
    const Facts shared = evidence.shared_facts() & family;
    if (column.type.kind == ColumnType::Kind::text || shared == 0) continue;
    viable &= shared;
    const Facts reading = family == fact::date ? fact_of(column.date_order) : fact_of(column.decimal_mark);
    // Plain 1.5 needs no setting: 1,5 among such values fits neither mark, and so is an error.
    const bool shown = shared != family && reading != fact::point;
    if (shown || evidence.first_with(fact::ambiguous) != nullptr) chosen |= reading;
  }
  return std::has_single_bit(chosen) ? chosen & viable : 0;
}

db::ReadSettings layout_settings(const TablePlan& plan) {
  const db::ReadSettings& first = plan.parts.front().layout.found;
  const bool agree = std::ranges::all_of(plan.parts, [&](const PartPlan& part) { return part.layout.found == first; });
  return agree ? first : db::ReadSettings{{"reshape", "auto"}};
}

}  // namespace

TableFindings findings_of(const TablePlan& plan, std::span<const Column> columns, const ReadOptions& options) {
  TableFindings found{plan.name, layout_settings(plan)};
  if (const Facts order = common_reading(plan, columns, fact::date); order != 0 && !options.date_order)
    found.settings["date_order"] = order == fact::dmy ? "dmy" : order == fact::mdy ? "mdy" : "ymd";
  if (const Facts mark = common_reading(plan, columns, fact::number); mark != 0 && !options.decimal_mark)
    found.settings["decimal"] = mark == fact::comma ? "comma" : "point";
  const bool has_no_break_spaces = std::ranges::any_of(columns, [](const Column& column) {
    return column.no_break_space_in_name || column.evidence.has_no_break_spaces();
  });
  if (has_no_break_spaces && options.reshape && !options.replace_no_break_spaces)
    found.settings["no_break_spaces"] = "replace";

  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!plan.omitted[index] && (!plan.unpivot || std::ranges::contains(plan.unpivot->kept, index)))
      found.columns.push_back(column_findings(plan.columns[index], columns[index].evidence));
  }
  if (!plan.unpivot) return found;
  if (!options.unpivot) found.settings["unpivot"] = name_of(plan.unpivot->unit);
  for (const Unpivot::Series& series : plan.unpivot->series) {
    const std::size_t last = series.columns.rbegin()->second;
    found.columns.push_back(column_findings(plan.columns[last], columns[last].evidence));
    found.columns.back().name = series.name;
  }
  return found;
}

}  // namespace martlet::ingest
