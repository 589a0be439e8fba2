// Gives the bare nouns their parts: the subject, a figure, a column to show, or only the setting of the rest.
#include <algorithm>

#include "base/text.h"
#include "rules/draft.h"
#include "rules/measures.h"
#include "rules/ranking.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

class Casting {
 public:
  Casting(Scene& scene, Draft& draft) : scene_(scene), terrain_(scene.terrain), draft_(draft) {}

  Done run() {
    compared_values_are_groups();
    take_date_verbs();
    TRY(join_figures());
    if (draft_.rank || !draft_.tests.empty()) {
      TRY(find_ranked());
    } else if (draft_.figures.empty()) {
      TRY(without_figures());
    }
    if (draft_.rank) TRY(settle_ranking(scene_, draft_));
    if (!draft_.subject && !draft_.figures.empty()) find_group_in_subject();
    std::ranges::stable_sort(draft_.figures, {}, &Phrase::first);
    return show_fields();
  }

 private:
  [[nodiscard]] bool is_amount(const Phrase& noun) const {
    return noun.is(Kind::field) && terrain_.is_amount(*noun.field);
  }
  [[nodiscard]] bool is_additive(const Phrase& noun) const {
    return noun.is(Kind::field) && terrain_.is_additive(*noun.field);
  }
  [[nodiscard]] bool is_money_word(const Phrase& noun) const {
    return noun.is(Kind::table) && english::in_topic("moneys", scene_.tokens[noun.last - 1].text);
  }
  [[nodiscard]] bool is_named_table(const Phrase& noun) const {
    return noun.is(Kind::table) && !noun.implied && !noun.is_verb();
  }
  [[nodiscard]] bool follows_preposition(const Phrase& noun) const {
    const Phrase& before = draft_.before(noun);
    if (before.is(Cue::deal))
      return !draft_.words.peek(draft_.index_of(before) - 1).is_any({Cue::most, Cue::least}) &&
             before.form != Form::gerund;  // "best selling"
    return before.is_any({Cue::in, Cue::from, Cue::to, Cue::by, Cue::have, Cue::not_}) &&
           !draft_.before(before).is(Cue::which);
  }
  [[nodiscard]] bool asks_for_rows() const {
    return draft_.has(Cue::which) &&
           std::ranges::any_of(draft_.nouns, [&](const Phrase& noun) { return draft_.before(noun).is(Cue::which); });
  }
  [[nodiscard]] bool wants_a_figure() const {
    return draft_.share || draft_.change || draft_.step || draft_.has(Cue::trend) || draft_.has(Cue::running) ||
           draft_.has(Cue::contrast) || draft_.has(Cue::versus) || draft_.has(Cue::than) || draft_.has(Cue::combined) ||
           (draft_.notes.one_figure && std::ranges::none_of(draft_.nouns, [&](const Phrase& noun) {
              return noun.is(Kind::field) && !is_additive(noun);
            }));
  }

  std::optional<Phrase> take_noun(const auto& passes) {
    const auto found = std::ranges::find_if(draft_.nouns, passes);
    if (found == draft_.nouns.end()) return std::nullopt;
    const std::size_t at = found - draft_.nouns.begin();
    return draft_.nouns.take(at, at + 1)[0];
  }

  Done promote(const auto& passes) {
    while (const auto noun = take_noun(passes)) draft_.figures.push_back(TRY(figure_of(scene_, *noun)));
    return {};
  }

  // "Coffee versus Tea", "each of Coffee and Tea".
  void compared_values_are_groups() {
    for (const Phrase& condition : draft_.conditions) {
      const bool contrasted =
          (draft_.has(Cue::contrast) && draft_.periods.size() < 2) || draft_.has(Cue::split) ||
          draft_.after(condition).is(Cue::each) ||
          (draft_.words.back().is(Cue::each) || (draft_.words.size() > 1 && draft_.words.back().is(Cue::stop) &&
                                                 draft_.words[draft_.words.size() - 2].is(Cue::each)));
      if (condition.parts.empty() ||
          !(condition.lead == Cue::versus || condition.lead == Cue::each || (contrasted && draft_.groups.empty())))
        continue;
      if (draft_.change && draft_.periods.size() < 2 &&
          (draft_.periods.empty() || draft_.periods[0].when->ends.empty()) && !draft_.step)
        continue;
      Phrase group = condition.as(Kind::field);
      group.field = condition.field;
      group.table = condition.table;
      group.lead = Cue::each;
      draft_.groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(draft_.groups, {}, &Phrase::first);
  }

  // In "orders shipped by month", the months are those of the shipping date.
  void take_date_verbs() {
    const auto is_date = [&](const Phrase& noun) {
      return noun.is(Kind::field) && is_time(terrain_.type_of(*noun.field));
    };
    for (Phrases* list : {&draft_.groups, &draft_.nouns}) {
      const auto grain =
          std::ranges::find_if(*list, [](const Phrase& phrase) { return phrase.is(Kind::cue) && !phrase.field; });
      if (grain == list->end()) continue;
      Phrase place = *grain;
      place.lead = Cue::by;
      const auto governs = [&](const Phrase& noun) {
        return is_date(noun) &&
               (noun.form != Form::plain || noun.last == place.first || draft_.before(noun).is(Cue::of));
      };
      std::optional<Phrase> date = take_noun(governs);
      const auto grouped = std::ranges::find_if(
          draft_.groups, [&](const Phrase& group) { return is_date(group) && group.last == place.first; });
      if (!date && grouped != draft_.groups.end()) {
        date = *grouped;
        *grouped = place;

        take_noun([&](const Phrase& noun) { return noun.first == place.first; });
      }
      if (!date) continue;
      for (Phrases* again : {&draft_.groups, &draft_.nouns}) {
        for (Phrase& phrase : *again) {
          if (phrase.first == place.first) phrase.field = date->field;
        }
      }
      Phrase rows = date->as(Kind::table);
      rows.table = date->table;
      rows.implied = true;
      draft_.nouns.push_back(std::move(rows));
    }
  }

  // In "revenue and orders by month", the orders are a figure because the revenue is.
  Done join_figures() {
    const auto beside_figure = [&](const Phrase& noun) {
      if (noun.bare && !draft_.before(noun).is(Cue::and_)) return false;
      if (!(is_named_table(noun) && noun.form == Form::plural) && !is_additive(noun) && !is_money_word(noun))
        return false;
      const std::size_t at = draft_.index_of(noun);
      const auto joints = {Cue::and_, Cue::comma, Cue::versus};
      const auto is_figure = [&](std::size_t index) {
        const Phrase& word = draft_.words.peek(index);
        const auto same = [&](const Phrase& figure) { return figure.first == word.first && figure.last == word.last; };
        return !word.is(Kind::end) && (word.is(Kind::figure) || std::ranges::any_of(draft_.figures, same));
      };
      const std::size_t back = draft_.words.skip_back(at - 1, {}, {Kind::condition});
      if (draft_.words.peek(back).is_any(joints) && is_figure(draft_.words.skip_back(back, joints))) return true;
      const bool may_be_subject =
          noun.is(Kind::table) && (draft_.groups.empty() || draft_.rank || follows_preposition(noun));
      return !may_be_subject && draft_.words.peek(at + 1).is_any(joints) &&
             is_figure(draft_.words.skip(at + 1, joints, {Kind::condition}));
    };
    return promote(beside_figure);
  }

  // The subject of a ranking or a threshold.
  Done find_ranked() {
    // In "orders by region, with sales over 100", it is the groups that are tested.
    if (!draft_.tests.empty() && !draft_.groups.empty() && !draft_.figures.empty() &&
        draft_.figures[0].first < draft_.groups[0].first &&
        draft_.has_between(draft_.groups.back(), draft_.tests[0], {Cue::comma, Cue::stop})) {
      if (!draft_.rank) draft_.subject = draft_.groups[0];
      return {};
    }
    if (!draft_.tests.empty() && !draft_.figures.empty() && draft_.figures[0].counted &&
        draft_.figures[0].first < draft_.tests[0].first &&
        !draft_.before(draft_.figures[0]).is_any({Cue::have, Cue::and_})) {
      const bool counts_them =
          draft_.figures[0].table != draft_.tests[0].table || column_of(*draft_.figures[0].counted);
      if (counts_them &&
          std::ranges::none_of(draft_.nouns, [&](const Phrase& noun) { return draft_.before(noun).is(Cue::which); }))
        return {};
    }
    const auto is_thing = [&](const Phrase& noun) {
      return !noun.implied && !is_amount(noun) && !(noun.is_any({Kind::table, Kind::field}) && noun.is_verb());
    };
    const auto owns_fields = [&](const Phrase& noun) {
      return is_named_table(noun) && draft_.before(noun).is(Cue::of) &&
             !draft_.before(draft_.before(noun)).is_any({Cue::share, Cue::change});
    };
    const auto modifies = [&](const Phrase& noun) {
      return is_named_table(noun) && noun.form == Form::plain && !draft_.before(noun).is(Cue::which) &&
             draft_.after(noun).is_any({Kind::figure, Kind::test}) && !draft_.after(noun).is_verb() && draft_.rank &&
             draft_.rank->by && draft_.after(noun).first == draft_.rank->by->first;
    };
    const bool grouped_figure = !draft_.groups.empty() && draft_.figures.empty() && !(draft_.rank && draft_.rank->by) &&
                                draft_.tests.empty() && !draft_.nouns.empty() &&
                                draft_.nouns[0].first < draft_.groups[0].first &&
                                draft_.groups[0].first < draft_.rank->word.first && draft_.groups[0].lead == Cue::by;
    // In "open invoices by customer, top 5 by amount", the groups are what is ranked.
    const auto follows_rank = [&](const Phrase& noun) { return noun.first > draft_.groups[0].first; };
    if (draft_.rank && draft_.rank->by && !draft_.groups.empty() && draft_.groups[0].lead == Cue::by &&
        draft_.groups.back().first < draft_.rank->word.first && std::ranges::none_of(draft_.nouns, follows_rank)) {
      draft_.subject = draft_.groups.back();
      draft_.groups.pop_back();
      draft_.rank->unlimited = !draft_.rank->count;
      return {};
    }
    if (grouped_figure)
      TRY(promote([&](const Phrase& noun) {
        return noun.first < draft_.groups[0].first && !noun.implied && draft_.figures.empty();
      }));
    if (!draft_.subject)
      draft_.subject =
          take_noun([&](const Phrase& noun) { return is_thing(noun) && draft_.before(noun).is(Cue::which); });
    if (!draft_.subject && !draft_.nouns.empty() && draft_.nouns[0].is(Kind::field) &&
        (!draft_.rank || draft_.nouns[0].first < draft_.rank->word.first))
      draft_.subject = take_noun(owns_fields);
    for (const bool from_value : {false, true}) {
      if (!draft_.subject && !asks_who())
        draft_.subject = take_noun([&](const Phrase& noun) {
          return is_thing(noun) && !follows_preposition(noun) && !modifies(noun) && noun.bare == from_value;
        });
    }
    if (!draft_.subject && draft_.has(Cue::who)) draft_.subject = people();
    if (!draft_.subject && draft_.has(Cue::when)) {
      draft_.subject = *std::ranges::find_if(draft_.words, [](const Phrase& word) { return word.is(Cue::when); });
      draft_.subject->cue = {Cue::grain, "day"};
    }
    if (!draft_.subject && draft_.groups.empty())
      draft_.subject = take_noun([&](const Phrase& noun) { return is_thing(noun) && !noun.bare; });
    if (draft_.subject && draft_.subject->is(Kind::field)) {
      // "Which country" and "name of the customer" both point at a row, if the field stands for one.
      const Field row = terrain_.canonical(*draft_.subject->field);
      if (row == Field{Field::Entity{draft_.subject->table}} &&
          draft_.subject->field != terrain_.key_of(draft_.subject->table) && !row.via)
        draft_.subject->kind = Kind::table;
    }
    const bool counts_itself = draft_.subject && draft_.subject->is(Kind::table) && !draft_.tests.empty() &&
                               draft_.tests[0].counted == Field{Field::Entity{draft_.subject->table}};
    if (counts_itself) return scene_.unplaced(draft_.tests[0]);
    return {};
  }

  // "Who sold the most", but not "who are our top customers".
  [[nodiscard]] bool asks_who() const {
    const std::size_t first =
        draft_.words.skip(0, {Cue::comma, Cue::stop, Cue::in, Cue::list}, {Kind::period, Kind::condition});
    return draft_.words.peek(first).is(Cue::who) && !draft_.words.peek(first + 1).is(Cue::be);
  }

  [[nodiscard]] std::optional<Phrase> people() const {
    const auto table = people_near(scene_);
    if (!table) return std::nullopt;
    const Phrase& word = *std::ranges::find_if(draft_.words, [](const Phrase& phrase) { return phrase.is(Cue::who); });
    Phrase noun = word.as(Kind::table);
    noun.table = *table;
    noun.form =
        scene_.text(word) == "people" || scene_.word_before(draft_.words.peek(draft_.index_of(word) + 2)) == "are"
            ? Form::plural
            : Form::plain;
    return noun;
  }

  // No figure is named. Either a noun stands for one, or rows are to be listed.
  Done without_figures() {
    lift_row_group();
    const bool grouped = !draft_.groups.empty() || (draft_.has(Cue::split) && !draft_.nouns.empty());
    if (grouped && !draft_.subject) return promote_for_groups();
    if (!draft_.subject && wants_a_figure()) return promote_for_groups();
    if (!draft_.subject && !asks_for_rows() && !draft_.has(Cue::who)) TRY(promote_lone_amounts());
    if (!draft_.figures.empty() || draft_.subject) return {};
    if (draft_.has(Cue::who) && (asks_who() || std::ranges::none_of(draft_.nouns, [&](const Phrase& noun) {
                                   return is_named_table(noun) || noun.is(Kind::role) ||
                                          (noun.is(Kind::field) && draft_.before(noun).is(Cue::be));
                                 }))) {
      draft_.subject = people();
      return {};
    }
    const auto asked = [&](const Phrase& noun) { return !noun.is(Kind::table) && draft_.before(noun).is(Cue::which); };
    if (std::ranges::none_of(draft_.nouns, asked)) {
      draft_.subject =
          take_noun([&](const Phrase& noun) { return is_named_table(noun) && draft_.before(noun).is(Cue::which); });
      if (!draft_.subject)
        draft_.subject =
            take_noun([&](const Phrase& noun) { return is_named_table(noun) && !follows_preposition(noun); });
    }
    return {};
  }

  // "The price of each product" and "every customer in Leeds" list rows.
  void lift_row_group() {
    if (draft_.groups.size() != 1 || !draft_.groups[0].is(Kind::table) || wants_a_figure()) return;
    const Phrase& group = draft_.groups[0];
    const auto is_its_own = [&](const Phrase& noun) {
      if (noun.is(Kind::table) && (noun.implied || noun.first > group.first))
        return group.lead != Cue::by && !(noun.form == Form::plural && draft_.before(noun).is(Cue::comma));
      return terrain_.reaches(group.table, noun.table) && !noun.is(Kind::cue) &&
             (!noun.is(Kind::table) || noun.form != Form::plural);
    };
    if (!std::ranges::all_of(draft_.nouns, is_its_own) || (draft_.nouns.empty() && group.lead == Cue::by)) return;
    draft_.subject = group;
    draft_.groups.clear();
  }

  Done promote_for_groups() {
    if (draft_.groups.empty() && draft_.has(Cue::split)) {
      // "A breakdown of payment methods".
      if (auto field = take_noun([&](const Phrase& noun) { return noun.is(Kind::field) && !is_additive(noun); }))
        draft_.groups.push_back(*field);
    }
    const auto is_subject = [&](const Phrase& noun) { return draft_.before(noun).is(Cue::which) && !draft_.share; };
    TRY(promote([&](const Phrase& noun) {
      return is_amount(noun) ||
             (is_money_word(noun) &&
              std::ranges::none_of(draft_.nouns, [&](const Phrase& other) { return is_amount(other); }) &&
              draft_.figures.empty());
    }));
    if (draft_.figures.empty())
      TRY(promote([&](const Phrase& noun) {
        return draft_.figures.empty() && !is_subject(noun) &&
               (is_named_table(noun) || (noun.is(Kind::field) && noun.form == Form::plural && !draft_.has(Cue::list)));
      }));
    if (draft_.figures.empty())
      TRY(promote([&](const Phrase& noun) {
        return draft_.figures.empty() && noun.is(Kind::table) && noun.form != Form::plain && !is_subject(noun);
      }));
    if (draft_.figures.empty()) TRY(count_implied_rows());
    return join_figures();
  }

  // "Refunds by month", "sold per day", "a breakdown by status".
  Done count_implied_rows() {
    const auto deal = std::ranges::find_if(draft_.words, [](const Phrase& word) { return word.is(Cue::deal); });
    const auto value = std::ranges::find_if(draft_.conditions, [&](const Phrase& condition) {
      return !condition.names_a_row && (condition.form == Form::plural || draft_.share) && deal == draft_.words.end();
    });
    std::optional<Phrase> rows;
    if (value != draft_.conditions.end()) rows = *value;
    if (!rows && draft_.has(Cue::split) && draft_.groups.size() == 1 && draft_.groups[0].is(Kind::field))
      rows = draft_.groups[0];
    if (!rows) return ask_for_definition(scene_, "Which figure do you want?", "");
    Phrase noun = rows->as(Kind::table);
    noun.table = rows->table;
    draft_.figures.push_back(TRY(figure_of(scene_, noun)));
    return {};
  }

  // "Quantity last month" is a sum, and "orders last month" a count; "the salary of employees in Leeds" is a list.
  Done promote_lone_amounts() {
    const auto asks_for_column = [&](const Phrase& noun) { return !noun.is(Kind::table) && !is_additive(noun); };
    if (std::ranges::any_of(draft_.nouns, asks_for_column) || draft_.has(Cue::when) || draft_.has(Cue::not_) ||
        draft_.has(Cue::rows))
      return {};
    const auto first = std::ranges::find_if(draft_.nouns, [&](const Phrase& noun) { return is_additive(noun); });
    const bool says_list = std::ranges::any_of(
        draft_.words, [&](const Phrase& word) { return word.is(Cue::list) && !scene_.text(word).starts_with("show"); });
    if (first != draft_.nouns.end()) {
      const TableId table = first->table;
      const bool of_one_row = std::ranges::any_of(draft_.conditions, [&](const Phrase& condition) {
        return condition.names_a_row && condition.table == table;
      });
      const bool of_rows = std::ranges::any_of(draft_.nouns, [&](const Phrase& noun) {
        return is_named_table(noun) && noun.table == table && noun.form == Form::plural &&
               (draft_.before(noun).is(Cue::of) ||
                (scene_.text(draft_.before(noun)) == "for" && first->form == Form::plural && draft_.periods.empty()) ||
                (noun.last < first->first && !follows_preposition(noun)));
      });
      return of_one_row || of_rows || (says_list && first->form == Form::plural)
                 ? Done{}
                 : promote([&](const Phrase& noun) { return is_additive(noun); });
    }
    if (says_list || draft_.notes.lists_columns) return {};
    const bool compares =
        std::ranges::any_of(draft_.conditions, [](const Phrase& condition) { return condition.lead == Cue::compare; });
    const bool terse = !draft_.has(Cue::list) && !draft_.has(Cue::which) && !draft_.has(Cue::all) &&
                       !draft_.periods.empty() && !compares;
    const auto head = std::ranges::find_if(
        draft_.nouns, [&](const Phrase& noun) { return is_named_table(noun) && !follows_preposition(noun); });
    if (head == draft_.nouns.end())
      return draft_.nouns.empty() && terse && !draft_.conditions.empty() ? count_implied_rows() : Done{};
    const std::size_t at = head->first;
    const bool money = is_money_word(*head) && !compares && !draft_.has(Cue::all) &&
                       (!draft_.has(Cue::list) || english::in_topic("income", scene_.text(*head)));
    if (money || (terse && head->form == Form::plural && !terrain_.is_people(head->table)))
      TRY(promote([&](const Phrase& noun) { return noun.first == at; }));
    return join_figures();
  }

  // "Customers and their spend", "which regions had sales": a noun before the figure is what it is given for.
  void find_group_in_subject() {
    const Phrase& figure = draft_.figures[0];
    if (draft_.has(Cue::how_much) || figure.outer) return;
    draft_.subject = take_noun([&](const Phrase& noun) {
      if (noun.implied || (noun.bare && !draft_.before(noun).is(Cue::which)) || noun.first > figure.first ||
          is_amount(noun) || (noun.is(Kind::table) && noun.is_verb()))
        return false;
      if (draft_.before(noun).is(Cue::which)) return true;
      if (follows_preposition(noun) || draft_.after(noun).is(Cue::possessive) || noun.last == figure.first)
        return false;
      // In "what did members spend", nothing sets the noun apart from the figure.
      if (!draft_.has_between(noun, figure, {Cue::and_, Cue::comma, Cue::have, Cue::stop, Cue::of, Cue::list}))
        return false;
      if (noun.is(Kind::table))
        return (noun.form == Form::plural || draft_.after(noun).is_any({Cue::and_, Cue::comma})) &&
               !(noun.table == figure.table && figure.counted) && !draft_.share && draft_.groups.empty();
      return draft_.groups.empty() && std::ranges::none_of(draft_.nouns, [&](const Phrase& other) {
               return is_named_table(other) && other.form == Form::plural && draft_.before(other).is(Cue::of);
             });
    });
  }

  Done show_fields() {
    while (const auto noun = take_noun([](const Phrase& phrase) { return !phrase.is(Kind::table); })) {
      const auto is_same = [&](const Phrase& group) { return group_of(scene_, group) == group_of(scene_, *noun); };
      const bool repeats_group = std::ranges::any_of(draft_.groups, is_same) ||
                                 (draft_.subject && !draft_.is_listing() && is_same(*draft_.subject));
      if (repeats_group ||
          (noun->is(Cue::grain) && draft_.share && !draft_.periods.empty() && draft_.after(*noun).is(Cue::possessive)))
        continue;
      if (noun->is(Kind::cue)) return scene_.unplaced(*noun);
      const bool own =
          draft_.subject && draft_.subject->is(Kind::table) && terrain_.reaches(draft_.subject->table, noun->table);
      if (!draft_.is_listing() && is_amount(*noun) && !own) {
        draft_.figures.push_back(TRY(figure_of(scene_, *noun)));
        continue;
      }
      // In "active members", an unread column would be a condition lost.
      const Phrase& next = draft_.after(*noun);
      if ((noun->is_verb() && !draft_.has(Cue::when)) ||
          (next.first == noun->last && (is_named_table(next) || next.is(Kind::figure)) &&
           !draft_.before(*noun).is(Cue::which)))
        return scene_.unplaced(*noun);
      draft_.shown.push_back(*noun);
    }
    return {};
  }

  Scene& scene_;
  const Terrain& terrain_;
  Draft& draft_;
};

}  // namespace

Done cast_roles(Scene& scene, Draft& draft) { return Casting(scene, draft).run(); }

}  // namespace martlet::rules
