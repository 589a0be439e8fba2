#include "page/edits.h"

#include <algorithm>

#include "base/text.h"
#include "page/topics.h"
#include "query/calendar.h"
#include "query/describe/wording.h"
#include "query/tables.h"
#include "tools/answer_question.h"

namespace martlet::page {
namespace {

using query::BoundQuestion;
using query::Filter;
using query::Group;
using query::Measure;
using query::TimeGrain;
using query::Wording;

constexpr std::size_t most_edits = 80, most_values_offered = 30;

bool is_plain(const Measure& measure) {
  if (const auto* both = std::get_if<Measure::Arithmetic>(&measure.kind))
    return is_plain(*both->left) && is_plain(*both->right);
  if (const auto* rounded = std::get_if<Measure::Rounded>(&measure.kind)) return is_plain(*rounded->of);
  return measure.kind.index() <= 4;  // up to Constant
}

class Editor {
 public:
  Editor(const BoundQuestion& question, std::size_t index, tools::Session& session)
      : question_(question),
        index_(index),
        session_(session),
        mart_(session.mart()),
        wording_(session.policy(), question),
        table_(query::subject_table(question, mart_)) {}

  std::vector<Edit> take() { return std::move(edits_); }

  void change_figure() {
    if (index_ >= question_.measures.size()) return;
    const auto offer = [&](const Measure& measure) { add(wording_.measure(measure)).measures[index_] = measure; };
    if (const auto* own = std::get_if<Measure::Aggregate>(&question_.measures[index_].kind);
        own != nullptr && own->field) {
      using enum query::Function;
      for (const auto function : {sum, average, median, minimum, maximum})
        offer({Measure::Aggregate{function, own->table, own->field}});
    }
    for (const Subject& subject : subjects_for(session_.policy(), most_edits / 2)) offer(subject.measure);
  }

  void change_group() {
    if (index_ > question_.groups.size() || question_.listing) return;
    if (index_ < question_.groups.size() && has_plain_figures(question_) && !question_.measures.empty()) remove_group();
    if (!query::times_of(question_, mart_).empty()) {
      for (const TimeGrain grain :
           {TimeGrain::month, TimeGrain::quarter, TimeGrain::year, TimeGrain::week, TimeGrain::day})
        offer_group({.grain = grain});
    }
    for (const Grouping& grouping : groupings_for(table_, session_.policy())) offer_group({grouping.field});
  }

  void change_filter() {
    if (index_ > question_.filters.size()) return;
    if (index_ == question_.filters.size()) {
      for (mart::SegmentId id = 0; id < mart_.segments.size(); ++id) {
        if (session_.policy().expression_access(mart_.segments[id].where) == bind::Access::visible &&
            session_.policy().table_access(mart_.segments[id].table) == bind::Access::visible)
          offer_filter({Filter::InSegment{id}});
      }
      for (const Grouping& grouping : groupings_for(table_, session_.policy()))
        offer_values(grouping.field, false, most_values_offered / 3);
      return;
    }
    auto& filters = add("no such filter").filters;
    filters.erase(filters.begin() + static_cast<std::ptrdiff_t>(index_));
    const Filter& own = question_.filters[index_];
    offer_filter({own.test, !own.negated});
    if (const auto* test = std::get_if<Filter::OneOf>(&own.test))
      offer_values(test->field, own.negated, most_edits - 2);
  }

  void change_period() {
    const Date today = session_.today().value_or(query::today_without_caller(mart_));
    add("all time").period = query::Period();
    add("yesterday").period = query::Period{today.plus_days(-1), today};
    add("last 30 days").period = query::Period{today.plus_days(-30), today};
    for (const TimeGrain grain : {TimeGrain::week, TimeGrain::month, TimeGrain::quarter, TimeGrain::year}) {
      add(cat("this ", name_of(grain))).period = query::period_holding(today, grain, mart_);
      add(cat("last ", name_of(grain))).period = query::period_holding(today, grain, mart_, -1);
    }
  }

 private:
  BoundQuestion& add(std::string text) { return edits_.emplace_back(std::move(text), question_).question; }

  // What was shown or sorted by for the old group's sake goes with it.
  static void drop_own_terms(BoundQuestion& question) {
    question.columns.clear();
    std::erase_if(question.order, [](const query::Order& order) {
      return !std::holds_alternative<query::Term::OfMeasure>(order.term.of);
    });
    if (question.order.empty()) question.limit.reset(), question.offset = 0, question.limit_per.clear();
  }

  void remove_group() {
    BoundQuestion& question = add("no such grouping");
    question.groups.erase(question.groups.begin() + static_cast<std::ptrdiff_t>(index_));
    question.limit_per.clear();
    if (question.groups.empty()) question.order.clear(), question.having.clear(), question.include_empty = false;
    drop_own_terms(question);
  }

  void offer_group(const Group& group) {
    if (std::ranges::contains(question_.groups, group)) return;
    BoundQuestion& question = add("by " + wording_.group(group));
    question.groups.resize(std::max(question.groups.size(), index_ + 1));
    question.groups[index_] = group;
    drop_own_terms(question);
  }

  void offer_filter(const Filter& filter) {
    auto& filters = add(wording_.conditions({&filter, 1}, Wording::Style::statement)).filters;
    filters.resize(std::max(filters.size(), index_ + 1));
    filters[index_] = filter;
  }

  // A column with more values than `most` is left to be typed.
  void offer_values(const query::Field& field, bool negated, std::size_t most) {
    const std::vector<std::string> values = values_of({"", field}, session_, most + 1);
    for (const std::string& value : values.size() <= most ? values : std::vector<std::string>())
      offer_filter({Filter::OneOf{field, {value}}, negated});
  }

  const BoundQuestion& question_;
  std::size_t index_;
  tools::Session& session_;
  const mart::Mart& mart_;
  Wording wording_;
  mart::TableId table_;
  std::vector<Edit> edits_;
};

}  // namespace

bool has_plain_figures(const BoundQuestion& question) {
  return std::ranges::all_of(question.measures, is_plain) &&
         std::ranges::all_of(question.having, [](const query::Threshold& one) {
           return is_plain(*one.measure) && one.other.index() == 0;
         });
}

std::vector<Part> parts_of(const BoundQuestion& question, const policy::Policy& policy) {
  if (!question.combined.empty()) return {};
  const Wording wording(policy, question);
  std::vector<Part> parts;
  for (std::size_t i = 0; i < question.measures.size(); ++i)
    parts.push_back({"figure", i, wording.measure(question.measures[i])});
  for (std::size_t i = 0; i < question.groups.size(); ++i)
    parts.push_back({"group", i, "by " + wording.group(question.groups[i])});
  for (std::size_t i = 0; i < question.filters.size(); ++i)
    parts.push_back({"filter", i, wording.conditions({&question.filters[i], 1}, Wording::Style::statement)});
  const bool is_bounded = question.period && *question.period != query::Period();
  if (!query::times_of(question, policy.mart()).empty())
    parts.push_back({"period", 0, is_bounded ? query::describe(*question.period) : ""});
  if (!question.listing) parts.push_back({"group", question.groups.size(), ""});
  parts.push_back({"filter", question.filters.size(), ""});
  return parts;
}

std::vector<Edit> answerable(std::vector<Edit> edits, tools::Session& session) {
  edits.resize(std::min(edits.size(), most_edits));
  std::erase_if(edits,
                [&](const Edit& edit) { return !tools::prepare_question(session, edit.question, tools::Asker::form); });
  return edits;
}

std::vector<Edit> edits_of(const BoundQuestion& question, const Part& part, tools::Session& session) {
  Editor editor(question, part.index, session);
  if (part.kind == "figure") editor.change_figure();
  if (part.kind == "group") editor.change_group();
  if (part.kind == "filter") editor.change_filter();
  if (part.kind == "period") editor.change_period();
  std::vector<Edit> edits = editor.take();
  std::erase_if(edits, [&](const Edit& edit) { return edit.question == question; });
  return answerable(std::move(edits), session);
}

}  // namespace martlet::page
