// Reads:    "categories and their revenue", "the email of the customer with the most orders", "top 2 products in each
// region". Must not: "the country with the most customers", as a row for each customer.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/tables.h"

namespace martlet::english {
namespace {

using query::Term;

class Summary {
 public:
  explicit Summary(Draft& draft) : draft_(draft), question_(draft.question), schema_(draft.schema) {}

  bool build() {
    const MeasurePointer first = !draft_.figures.empty()      ? draft_.figures[0].measure
                                 : !draft_.thresholds.empty() ? draft_.thresholds[0].second
                                                              : first_key();
    draft_.base = schema_.table_of(*first);
    draft_.tables.push_back(draft_.base);
    std::vector<Wanted> all = draft_.groupings;
    all.append_range(draft_.shown);
    subject_ = all.empty() || !all[0].field ? std::nullopt : std::optional(draft_.table_of(*all[0].field));
    if (subject_ && !all[0].field->via) draft_.base = schema_.table_of(*rooted(first));
    // Things come first, since they fix their own columns.
    if ((!draft_.shown.empty() && (!draft_.ranked || draft_.groupings.empty())) ||
        std::ranges::any_of(
            all, [&](const Wanted& one) { return one.field && type_name(draft_.chart, *one.field) == "foreign key"; }))
      std::ranges::stable_partition(all, [&](const Wanted& wanted) {
        return !wanted.field || std::holds_alternative<Field::Entity>(wanted.field->target);
      });
    if (!std::ranges::all_of(all, [&](const Wanted& wanted) { return add_group(wanted); })) return false;
    std::ranges::stable_sort(draft_.terms, {},
                             [](const auto& term) { return std::pair(!term.first->is(Kind::grouping), term.first); });
    for (const Wanted& figure : draft_.figures) draft_.terms.emplace_back(figure.piece, term_of(figure.measure));
    for (const auto& [piece, measure] : draft_.thresholds) {
      if (draft_.figures.empty()) draft_.terms.emplace_back(piece, term_of(measure));
      for (const auto& [op, value] : (*piece)->limits) question_.having.push_back({rooted(measure), op, value});
    }
    if (!std::ranges::all_of(draft_.order, [&](const Ranking& ranking) { return add_order(ranking); })) return false;
    if (question_.groups.empty() && !draft_.order.empty()) return false;
    // Each value is one value.
    const auto of_its_group = [&](const Measure& measure) {
      const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
      return aggregate != nullptr && aggregate->function != Function::count && aggregate->field &&
             std::ranges::contains(question_.groups, aggregate->field, &query::Group::field);
    };
    if (std::ranges::any_of(question_.measures, of_its_group)) return false;
    if (draft_.ranked && !draft_.shown.empty()) limit_within_groupings();
    draft_.take(Mark::distinct);
    note_shape();
    return std::ranges::all_of(question_.measures, [&](const Measure& measure) {
      const TableId table = schema_.table_of(measure);
      if (table != draft_.base) draft_.evidence.pay(0.5, "summary", "figures of two tables");
      draft_.tables.push_back(table);
      return true;
    });
  }

 private:
  [[nodiscard]] MeasurePointer first_key() const {
    return std::ranges::find_if(draft_.order, [](const Ranking& ranking) { return ranking.key.measure != nullptr; })
        ->key.measure;
  }

  MeasurePointer rooted(const MeasurePointer& measure) {
    for (const auto& [before, after] : rooted_) {
      if (*before == *measure) return after;
    }
    return rooted_.emplace_back(measure, subject_ ? for_each_row_of(draft_, *subject_, measure) : measure).second;
  }
  Term term_of(const MeasurePointer& measure) { return {Term::OfMeasure{draft_.add_measure(*rooted(measure))}}; }

  [[nodiscard]] bool is_fixed(const Field& field) const {
    return std::ranges::any_of(question_.groups, [&](const query::Group& group) {
      if (!group.field || group.grain) return false;
      const Field whole = schema_.canonical(*group.field);
      const auto* row = std::get_if<Field::Entity>(&whole.target);
      return row != nullptr && type_name(draft_.chart, *group.field) != "label" &&
             schema_.reaches(row->table, draft_.table_of(field)) && (whole.via == field.via || !field.via);
    });
  }

  std::size_t group_index(const query::Group& group) {
    const auto known = std::ranges::find(question_.groups, group);
    if (known != question_.groups.end()) return known - question_.groups.begin();
    question_.groups.push_back(group);
    return question_.groups.size() - 1;
  }

  // "The builder of the railway with the most trains" is about railways; "the country with the most orders" is not
  // about customers.
  std::optional<TableId> owner_of(const Wanted& wanted, const Field& field) {
    const TableId table = draft_.table_of(field);
    const std::string_view type = type_name(draft_.chart, field);
    if (wanted.piece->is(Kind::grouping) || type == "entity" || type == "computed") return std::nullopt;
    std::optional<TableId> named;
    for (const Piece& piece : draft_.pieces) {
      const bool owns = (piece.is(Kind::thing) || &piece == wanted.piece) && piece->names_table && !piece->verb &&
                        schema_.reaches(*piece->table, table);
      if (owns && piece->table != draft_.base && (!named || piece->table == table)) named = piece->table;
    }
    if (table == draft_.base || (!named && !draft_.schema.key_of(table))) return std::nullopt;
    if (type == "label" || type == "key") return named.value_or(table) == table || !draft_.either() ? table : named;
    const auto same_table = [&](const Wanted& other) { return other.field && draft_.table_of(*other.field) == table; };
    const auto siblings =
        std::ranges::count_if(draft_.shown,
                              [&](const Wanted& other) { return same_table(other) && other.field != wanted.field; }) +
        1;
    const bool usual = (named && !(*wanted.piece)->names_table) || siblings > 1;
    const bool by_row = usual != draft_.either();
    draft_.evidence.pay(by_row == usual ? 0 : 2, by_row ? "group by row" : "group by value",
                        named ? "named" : "unnamed",
                        siblings > 1                   ? "several"
                        : (*wanted.piece)->names_table ? "owned"
                                                       : "");
    return by_row ? named.value_or(table) : std::optional<TableId>();
  }

  bool add_group(const Wanted& wanted) {
    if (wanted.grain) {
      if (wanted.field && !is_date(draft_.chart, *wanted.field)) return false;
      if (const auto step = step_of(wanted); step != wanted.grain) return add_group({wanted.piece, wanted.field, step});
      // A year that is kept as a number is shown as one.
      const auto time = draft_.mart.tables[draft_.base].time;
      const auto year = time ? year_column(*time) : std::nullopt;
      if (!wanted.field && wanted.grain == TimeGrain::year && year && draft_.find(Mark::step) == nullptr &&
          draft_.find(Mark::change) == nullptr && draft_.find(Mark::running) == nullptr)
        return add_group({wanted.piece, Field{*year}});
      if (const auto column = wanted.field ? column_of(*wanted.field) : std::nullopt) question_.time = column;
      draft_.terms.emplace_back(wanted.piece, Term{Term::OfGroup{group_index({{}, wanted.grain})}});
      return true;
    }
    const auto field = draft_.reach(draft_.base, *wanted.field);
    if (!field) return false;
    if (!schema_.reaches(draft_.base, draft_.table_of(*field)))
      draft_.evidence.pay(1, "summary", "group is not above the figure");
    // "Customers by country" is by their own, and not by their agent's.
    const Phrase& said = *wanted.piece->phrase;
    const auto is_the_bases = [&](const Phrase* other) {
      return other->kind == said.kind && other->last == said.last && other->table == draft_.base &&
             !other->names_table && other->score > said.score - 0.5;
    };
    if (said.table != draft_.base && !said.names_table && said.kind == Kind::grouping &&
        std::ranges::any_of(draft_.chart.starting_at(said.first), is_the_bases))
      draft_.evidence.pay(3, "summary", "a farther group");
    const bool grouped_already = std::ranges::contains(question_.groups, query::Group{field});
    if (!grouped_already && !is_fixed(*field)) {
      if (const auto owner = owner_of(wanted, *field)) {
        const auto row = draft_.reach(draft_.base, {Field::Entity{*owner}, field->via});
        if (!row) return false;
        group_index({row});
      }
    }
    const bool divides = said.kind == Kind::grouping && (draft_.ranked || draft_.find(Mark::share) != nullptr);
    const bool carried = !grouped_already && !divides && is_fixed(*field);
    draft_.terms.emplace_back(wanted.piece, carried ? Term{*field} : Term{Term::OfGroup{group_index({field})}});
    if (!carried && !grouped_already && wanted.piece->in_output && question_.groups.size() > 1)
      draft_.evidence.pay(2, "group shown", "only in the output");
    if (!carried && !grouped_already && !wanted.piece->is(Kind::grouping) && !draft_.figures.empty() &&
        wanted.piece > draft_.figures[0].piece)
      draft_.evidence.pay(wanted.piece->after(Glue::and_) || wanted.piece->after(Glue::comma) || wanted.piece->in_output
                              ? (wanted.piece->is(Kind::thing) && !wanted.piece->in_output ? 2 : 0)
                              : 3,
                          "group shown", "after the figure", name_of(wanted.piece->last_glue));
    if (!carried && !grouped_already && !wanted.piece->is(Kind::grouping))
      draft_.evidence.pay(type_name(draft_.chart, *field) == "number" ? 1.5 : 0, "group shown",
                          type_name(draft_.chart, *field), small_number(question_.groups.size(), 2));
    if (!carried && schema_.canonical(*field) == Field{Field::Entity{draft_.base}} && !(field->via))
      draft_.evidence.pay(1.5, "summary", "a group for each row");
    // Each row occurs once, so none is the commonest.
    if (!carried && *field == Field{Field::Entity{draft_.base}} && draft_.ranked && draft_.order[0].key.measure &&
        is_row_count(*draft_.order[0].key.measure))
      draft_.attempt.doubt = "column";
    return true;
  }

  bool add_order(const Ranking& ranking) {
    const Wanted& key = ranking.key;
    std::optional<Term> term;
    if (key.measure) {
      term = term_of(key.measure);
      draft_.terms.emplace_back(key.piece, *term);
    } else {
      const auto field = key.field && !key.grain ? draft_.reach(draft_.base, *key.field) : std::nullopt;
      const auto group = std::ranges::find(question_.groups, query::Group{field, key.grain});
      if (group != question_.groups.end())
        term = {Term::OfGroup{static_cast<std::size_t>(group - question_.groups.begin())}};
      if (!term && field && is_fixed(*field)) term = {*field};
    }
    if (term && !std::ranges::contains(question_.order, *term, &query::Order::term))
      question_.order.push_back({*term, ranking.descending});
    return term.has_value();
  }

  void limit_within_groupings() {
    for (const auto& [piece, term] : draft_.terms) {
      const auto* group = std::get_if<Term::OfGroup>(&term.of);
      if (group != nullptr && (piece->is(Kind::grouping) || piece->is(Mark::each)) && (*piece)->how != "shown" &&
          !piece->in_output && question_.groups.size() > 1 && !std::ranges::contains(question_.limit_per, group->index))
        question_.limit_per.push_back(group->index);
    }
    if (question_.limit_per.size() == question_.groups.size()) question_.limit_per.clear();
  }

  // "The price of the standing desk" is no sum.
  [[nodiscard]] bool is_of_one_row(const Wanted& figure) const {
    return question_.groups.empty() && std::ranges::any_of(draft_.pieces, [&](const Piece& piece) {
             return piece->how == "value" && !piece->count && piece->table == (*figure.piece)->table && !piece->via &&
                    !(*figure.piece)->fields.empty() &&
                    schema_.canonical(piece->field()) == Field{Field::Entity{*piece->table}};
           });
  }

  // The date itself, or the year that `init` made it from.
  [[nodiscard]] std::optional<ColumnId> year_column(ColumnId time) const {
    if (draft_.mart.column(time).date_form == DateForm::year) return time;
    const auto years = schema_.columns_about(time.table, "year");
    const bool made = draft_.mart.column(time).name.ends_with("_start") && years.size() == 1 &&
                      type_name(draft_.chart, {years[0]}) == "year" &&
                      schema_.access_of({years[0]}) == bind::Access::visible;
    return made ? std::optional(years[0]) : std::nullopt;
  }

  // "Over time" goes by the table's own step, where that is longer than a month.
  [[nodiscard]] std::optional<TimeGrain> step_of(const Wanted& wanted) const {
    const mart::Table& table = draft_.mart.tables[draft_.base];
    if (!wanted.piece->is(Kind::grouping) || (*wanted.piece)->topic != "trend" || !table.time) return wanted.grain;
    if (table.grain == mart::Grain::year || draft_.mart.column(*table.time).date_form == DateForm::year)
      return TimeGrain::year;
    return table.grain == mart::Grain::quarter ? TimeGrain::quarter : wanted.grain;
  }

  void note_shape() const {
    const std::string_view opener = draft_.chart.word(0);
    if ((opener == "which" || opener == "who" || opener == "list") && question_.groups.empty() &&
        draft_.pieces[0]->first < 6)
      draft_.evidence.pay(opener == "list" ? 1 : 4, "summary", "one row for", opener == "list" ? "list" : "which");
    const std::string_view shape = draft_.ranked               ? "ranked"
                                   : !draft_.groupings.empty() ? "with a grouping"
                                   : !draft_.shown.empty()     ? "with columns"
                                                               : "one row";
    for (const Wanted& figure : draft_.figures) {
      const std::string_view role = (*figure.piece)->role();
      const bool odd = role.starts_with("bare") && shape != "with a grouping" && draft_.find(Kind::period) == nullptr;
      draft_.evidence.pay(odd ? 1 : 0, "summary", shape, role);
      if (&figure != draft_.figures.data() && !figure.piece->in_output)
        draft_.evidence.pay(figure.piece->after(Glue::and_) || figure.piece->after(Glue::comma) ? 0 : 2.5,
                            "another figure", name_of(figure.piece->last_glue));
      if (figure.piece->in_output && std::ranges::none_of(draft_.pieces, [&](const Piece& other) {
            return !other.in_output && other->measure && *other->measure == *figure.measure;
          }))
        draft_.evidence.pay(1, "another figure", "only in the output");
      if ((*figure.piece)->how == "bare amount" && is_of_one_row(figure))
        draft_.evidence.pay(4, "summary", "of one row");
      if ((*figure.piece)->how == "extreme")
        draft_.evidence.pay(shape == "with columns" ? 2 : 0, "summary", shape, "extreme");
    }
  }

  Draft& draft_;
  BoundQuestion& question_;
  const Schema& schema_;
  std::optional<TableId> subject_;
  std::vector<std::pair<MeasurePointer, MeasurePointer>> rooted_;
};

}  // namespace

bool build_summary(Draft& draft) { return Summary(draft).build(); }

bool take_columns(Draft& draft) {
  BoundQuestion& question = draft.question;
  for (Piece& piece : draft.pieces) {
    if (piece.used || (!piece.is(Mark::tally) && !piece.is(Mark::the_figure))) continue;
    if (question.measures.empty() && (question.order.empty() || piece.is(Mark::tally))) return false;
    piece.used = true;
    const auto counted = std::ranges::find_if(question.measures, is_row_count);
    const std::size_t index = piece.is(Mark::tally) && counted != question.measures.end()
                                  ? counted - question.measures.begin()
                                  : question.measures.size() - 1;
    if (piece.in_output)
      draft.terms.emplace_back(&piece, question.listing ? question.order[0].term : Term{Term::OfMeasure{index}});
    draft.evidence.pay(piece.in_output ? 0 : 1, "the figure", piece.in_output ? "in the output" : "elsewhere");
    if (question.measures.size() > 1 && piece.is(Mark::the_figure) && draft.figures.size() > 1 &&
        !std::ranges::all_of(draft.figures, [](const Wanted& figure) { return figure.piece->in_output; }))
      draft.attempt.doubt = "column";
  }
  while (const Piece* word = draft.take(Mark::combined)) {
    draft.evidence.note("one figure", yes_or_no(question.groups.empty()));
    // "Both kinds together" may be their sum.
    if (question.measures.size() > 1 && draft.chart.word((*word)->last - 1) == "together")
      draft.attempt.doubt = "metric_definition";
    // "Over 10,000 in total" tests no single row.
    const Piece* before = word == draft.pieces.data() ? nullptr : word - 1;
    if (before != nullptr && before->is(Kind::condition) && (*before)->how == "comparison" &&
        !(*before)->fields.empty() && column_of((*before)->field()) &&
        draft.schema.agg_of((*before)->field()) == mart::Agg::sum && !draft.names(*(*before)->table)) {
      draft.evidence.pay(3, "one figure", "of a row's test");
      draft.attempt.doubt = "reading";
    }
  }
  const bool listed = std::ranges::any_of(draft.terms, [](const auto& term) { return term.first->in_output; });
  if (listed) {
    std::erase_if(draft.terms, [](const auto& term) { return !term.first->in_output; });
    std::ranges::stable_sort(draft.terms, {}, [](const auto& term) { return term.first; });
  }
  // A thing is shown by its label, so the two are one column.
  const auto field_of = [&](const Term& term) -> std::optional<Field> {
    const auto* group = std::get_if<Term::OfGroup>(&term.of);
    const auto* own = std::get_if<Field>(&term.of);
    const std::optional<Field> field = own != nullptr     ? *own
                                       : group != nullptr ? question.groups[group->index].field
                                                          : std::nullopt;
    const auto column = field ? query::column_of(*field, draft.mart) : std::nullopt;
    return column ? Field{*column, field->via} : field;
  };
  for (const auto& [piece, term] : draft.terms) {
    const auto same = [&](const Term& other) {
      return other == term || (field_of(term) && field_of(other) == field_of(term));
    };
    if (std::ranges::none_of(question.columns, same)) question.columns.push_back(term);
  }
  const auto is_figure = [](const Term& term) { return std::holds_alternative<Term::OfMeasure>(term.of); };
  if (!question.groups.empty() && !question.limit && std::ranges::all_of(question.columns, is_figure)) {
    draft.evidence.pay(4, "columns", "no group is shown");
    draft.attempt.doubt = "column";
  }
  draft.evidence.note("columns", small_number(question.columns.size(), 5));
  if (question.listing && question.columns.size() == 1 &&
      question.columns[0] == Term{Field{Field::Entity{*question.listing}}} && !listed) {
    question.columns.clear();  // the table's own `display`
    question.distinct = false;
    return true;
  }
  std::vector<Term> usual;
  for (std::size_t index = 0; index < question.groups.size(); ++index) usual.push_back({Term::OfGroup{index}});
  for (std::size_t index = 0; index < question.measures.size(); ++index) usual.push_back({Term::OfMeasure{index}});
  if (usual == question.columns) question.columns.clear();
  return true;
}

// A reading that brings in tables which the question never speaks of is less likely.
bool take_things(Draft& draft) {
  std::vector<TableId> tables = draft.tables;
  std::ranges::sort(tables);
  tables.erase(std::ranges::unique(tables).begin(), tables.end());
  const auto unspoken = std::ranges::count_if(tables, [&](TableId table) {
    return std::ranges::none_of(draft.pieces, [&](const Piece& piece) { return piece->table == table; });
  });
  draft.evidence.note("tables", small_number(tables.size(), 4)).note("tables", "unspoken", small_number(unspoken));
  return true;
}

}  // namespace martlet::english
