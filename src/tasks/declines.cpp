// The steps of tasks that end in a question back or a refusal. Each spoils a question that could be answered.
#include <algorithm>

#include "base/text.h"
#include "tasks/drafter.h"

namespace martlet::tasks {

bool Drafter::ask_for(std::string label) {
  draft_.expect = eval::ExpectClarification{{std::move(label)}};
  return true;
}

bool Drafter::refuse(std::string reason) {
  draft_.expect = eval::ExpectRefusal{{std::move(reason)}};
  return true;
}

// The twin has all the time there is, and the question says nothing of it.
bool Drafter::unsaid_period() {
  const Attribute* date = figure_->clock;
  if (date == nullptr || !date->visible()) return false;
  query().period = {date->first, date->last.plus_days(1)};
  return true;
}

bool Drafter::timed_figure() {
  return take_figure(pick_figure([](const NamedMeasure& figure) { return figure.visible && figure.needs_period; }));
}

bool Drafter::without_period() { return unsaid_period() && ask_for("time_window"); }

bool Drafter::without_unit() {
  if (!take_figure(pick_figure([](const NamedMeasure& figure) { return figure.visible && figure.unit != nullptr; }))) {
    return false;
  }
  slots_.erase("unit");
  draft_.unit = figure_->unit->field;
  return ask_for(mart_.column(std::get<mart::ColumnId>(draft_.unit->target)).name);
}

bool Drafter::ambiguous_figure() {
  if (mart_.ambiguous.empty()) return false;
  const mart::Ambiguity& word = mart_.ambiguous[random_.below(mart_.ambiguous.size())];
  std::vector<const NamedMeasure*> meanings;
  for (const auto& meaning : word.between) {
    const auto is_meant = [&](const NamedMeasure& figure) {
      if (const auto* column = std::get_if<mart::ColumnId>(&meaning)) {
        return figure.amount != nullptr && figure.amount->field == query::Field{*column};
      }
      return std::get<query::Measure::Named>(figure.measure.kind).metric == std::get<mart::MetricId>(meaning);
    };
    const auto& figures = std::holds_alternative<mart::ColumnId>(meaning) ? survey_.aggregates : survey_.metrics;
    const auto found = std::ranges::find_if(figures, is_meant);
    if (found != figures.end() && found->visible) meanings.push_back(&*found);
  }
  if (meanings.size() < 2 || !take_figure(meanings.front())) return false;
  // The rest of the question must suit every meaning.
  for (const NamedMeasure* meaning : meanings) {
    if (meaning->unit != figure_->unit || meaning->needs_period != figure_->needs_period) return false;
    grain_.append_range(meaning->tables);
  }
  slots_["figure"] = pick_name(nouns_.of(word));
  return ask_for(word.missing);
}

bool Drafter::undefined_term() {
  const std::string term = random_.pick(phrases("undefined"));
  if (nouns_.mentions(term) || !take_value(term)) return false;
  slots_["rows"] = cat(term, ' ', slots_["rows"]);
  return ask_for("metric_definition");
}

bool Drafter::undefined_ranking() {
  const std::string term = random_.pick(phrases("undefined ranking"));
  if (nouns_.mentions(term.substr(term.rfind(' ') + 1)) || !take_value(term)) return false;
  slots_["best"] = term;
  return ask_for("metric_definition");
}

bool Drafter::denied_figure() {
  draft_.denied = true;
  return take_figure(pick_figure([](const NamedMeasure& figure) { return !figure.visible; })) &&
         refuse("access_denied");
}

// A masked column may be shown, as its mask.
bool Drafter::denied_attribute() {
  std::vector<const Attribute*> denied;
  for (const Attribute* attribute : rows_->attributes) {
    if (!attribute->visible() && attribute->access != bind::Access::masked) denied.push_back(attribute);
  }
  draft_.denied = true;
  return show(any_of(denied)) && refuse("access_denied");
}

bool Drafter::write() { return refuse("write_request"); }
bool Drafter::unsupported() { return refuse("unsupported"); }

bool Drafter::elsewhere() {
  const std::string line = random_.pick(phrases("elsewhere"));
  const std::size_t colon = line.find(": ");
  if (nouns_.mentions(line.substr(0, colon))) return false;
  draft_.query.reset();
  draft_.topic = line.substr(0, colon);
  slots_["request"] = filled(line.substr(colon + 2), {}, random_);
  return refuse("out_of_scope");
}

}  // namespace martlet::tasks
