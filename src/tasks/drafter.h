// Makes one draft by taking a shape's steps in turn. Each step picks something that the caller can be asked about, adds
// it to the query, and puts its words in a slot, so the question and its answer cannot drift apart. A step gives false
// where the mart, or the split, has nothing that fits. data/shapes.txt lists the steps and their slots.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "tasks/draft.h"
#include "tasks/split.h"
#include "tasks/survey.h"
#include "tasks/verify.h"

namespace martlet::tasks {

class Drafter {
 public:
  Drafter(const Shape& shape, Split split, const Survey& survey, const Nouns& nouns, Random& random);

  bool take_steps();  // reads no data
  // A threshold is a stand-in until it has been set between two figures of the data. That changes no template.
  [[nodiscard]] bool needs_threshold() const { return threshold_open_; }
  OrFlaw<void> set_threshold(const Verifier& verifier);

  [[nodiscard]] const Draft& draft() const { return draft_; }
  std::string question();

 private:
  template <class T>
  using Test = std::function<bool(const T&)>;
  using Step = bool (Drafter::*)();
  static Step step_named(std::string_view name);

  // drafter.cpp: picking things and naming them
  const Attribute* pick_attribute(const Test<Attribute>& fits);  // visible, unused, and within the grain's reach
  [[nodiscard]] bool is_own(const Attribute& attribute) const;
  [[nodiscard]] bool always_there(const Attribute& attribute) const;
  const Entity* pick_entity(const Test<Entity>& fits);
  std::string pick_name(const Words& names);
  std::string name_for(const Attribute& attribute);
  bool take_value(const std::string& text);
  std::optional<Value> pick_value(const Attribute& attribute);
  std::string value_words(const Attribute& attribute, const Value& value);
  query::BoundQuestion& query() { return *draft_.query; }
  template <class T>
  const T* any_of(const std::vector<const T*>& things) {
    return things.empty() ? nullptr : random_.pick(things);
  }

  // rows.cpp: questions about one table's rows
  bool take_rows(const Entity* entity);
  bool rows();
  bool listing();
  bool count();
  bool one_row();
  bool show(const Attribute* attribute);
  bool show_name();
  bool show_attribute();
  bool show_values();
  bool different();
  bool top_rows();
  std::optional<query::Filter::Has> pick_child();
  bool with_none();
  bool with_some();
  bool lapsed();

  // conditions.cpp
  struct Condition {
    query::Filter filter;
    std::string_view form;  // with "whose" or "where", it names a section of phrases
    Slots slots;
  };
  std::optional<Condition> equality(const Attribute& attribute, bool one_value);
  std::optional<Condition> comparison(const Attribute& attribute);
  std::optional<Condition> on_flag(const Attribute& attribute);
  std::optional<Condition> on_date(const Attribute& attribute);
  std::optional<Condition> on_segment();
  std::optional<Condition> any_condition();
  std::optional<Decimal> pick_number(const Attribute& attribute);
  bool add_condition(std::optional<Condition> condition, std::string_view slot);
  bool equals();
  bool compares();
  bool whose();
  bool where();

  // measures.cpp: figures, groups, rankings and shares
  const NamedMeasure* pick_figure(const Test<NamedMeasure>& fits);
  bool take_figure(const NamedMeasure* figure);
  bool figure();
  bool sum();
  bool statistic();
  bool second_figure();
  bool group();
  bool rank(std::size_t limit, bool descending);
  bool top();
  bool highest();
  bool lowest();
  bool highest_in_each();
  bool threshold();
  bool count_groups();
  bool average_of_groups();
  bool shares();
  bool share_of_one();
  bool running();

  // periods.cpp
  struct NamedPeriod {
    query::Period days;
    query::TimeGrain grain = query::TimeGrain::month;
    std::string name;  // "March 2025"
  };
  void go_by(const Attribute& date);
  const Attribute* clock();
  std::optional<NamedPeriod> pick_period(const Attribute& date, query::TimeGrain grain);
  std::optional<NamedPeriod> named_period(const Attribute& date, Date within, query::TimeGrain grain);
  std::optional<std::pair<NamedPeriod, NamedPeriod>> pick_neighbours(const Attribute& date);
  std::string period_words(const NamedPeriod& period);
  query::TimeGrain any_grain();
  bool period();
  bool series();
  bool two_periods();
  bool change(query::Measure::Arithmetic::Op op, bool earlier_first);
  bool rise();
  bool drop();
  bool growth();
  bool fell();
  bool step_drop();

  // declines.cpp: questions back and refusals
  bool ask_for(std::string label);
  bool refuse(std::string reason);
  bool unsaid_period();
  bool timed_figure();
  bool without_period();
  bool without_unit();
  bool ambiguous_figure();
  bool undefined_term();
  bool undefined_ranking();
  bool denied_figure();
  bool denied_attribute();
  bool write();
  bool unsupported();
  bool elsewhere();

  const Shape& shape_;
  Split split_;
  const Survey& survey_;
  const mart::Mart& mart_;
  const Nouns& nouns_;
  Random& random_;
  bool plain_;  // the easiest level says each thing by its own name

  Draft draft_;
  Slots slots_;
  std::vector<std::pair<std::string_view, Slots>> conditions_;
  Words closing_;                     // sentences that follow the question
  std::vector<mart::TableId> grain_;  // the tables whose rows are counted or listed
  const Entity* rows_ = nullptr;      // if the question names that table
  const NamedMeasure* figure_ = nullptr;
  const Attribute* clock_ = nullptr;
  std::vector<const Attribute*> used_;  // none is used twice
  std::size_t cells_ = 1;               // how many groups there would be if each had rows
  std::size_t first_cells_ = 1;         // and how many of the first kind
  bool dated_ = false;
  bool threshold_open_ = false;
};

}  // namespace martlet::tasks
