// mixed_units: amounts added across units.
//
//   flags        SELECT sum(postage) FROM parcels
//   lets pass    SELECT sum(p.postage) FROM parcels p JOIN depots d ON d.id = p.depot_id WHERE d.currency = 'EUR'
#include <algorithm>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/idle_joins.h"
#include "meaning/listed_values.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

using mart::ColumnId;

// A part of a composite foreign key is followed up through this many tables.
constexpr int most_generations = 6;

// One unit column, as one addend of one aggregate meets it. A column of the same name on a parent or a child is taken
// to hold the same unit: an account's currency is that of its payments.
class Unit {
 public:
  Unit(Analysis& analysis, const Site& aggregate, const Addend& addend, ColumnId column)
      : analysis_(analysis),
        mart_(analysis.mart()),
        aggregate_(aggregate),
        addend_(addend),
        column_(column),
        grain_(analysis.grain(*aggregate.frame)),
        given_(given_for(analysis, aggregate, addend)) {}

  bool is_mixed(const Source& source) {
    if (is_fixed_by(source)) return false;
    std::vector<const Source*> sharing{&source};
    std::vector<const Source*> apart(grain_.tables().begin(), grain_.tables().end());
    std::erase_if(apart, [&](const Source* other) { return other == &source || is_idle(analysis_, *other); });
    while (!sharing.empty() && analysis_.spend(apart.size())) {
      const Source& known = *sharing.back();
      sharing.pop_back();
      const auto joined =
          std::ranges::partition(apart, [&](const Source* other) { return !shares_unit(known, *other); });
      if (std::ranges::any_of(joined, [&](const Source* other) { return is_fixed_by(*other); })) return false;
      sharing.append_range(joined);
      apart.erase(joined.begin(), joined.end());
    }
    return !is_converted() && !is_narrowed_to_one() && analysis_.spend() && !caller_has_one();
  }

 private:
  [[nodiscard]] std::optional<std::size_t> unit_in(mart::TableId table) const {
    return table == column_.table ? column_.column : mart_.tables[table].find_column(mart_.column(column_).name);
  }

  [[nodiscard]] bool is_unit(Term column) const {
    const auto id = column.column_id();
    return id && unit_in(id->table) == id->column;
  }

  // Whether one row of a table has one unit, in itself or in an ancestor.
  [[nodiscard]] bool has_one_unit(mart::TableId table) const {
    std::vector<mart::TableId> ancestors{table};
    for (std::size_t next = 0; next < ancestors.size(); ++next) {
      if (unit_in(ancestors[next])) return true;
      for (const mart::Join& join : mart_.joins) {
        if (join.from == ancestors[next] && !std::ranges::contains(ancestors, join.to)) ancestors.push_back(join.to);
      }
    }
    return false;
  }

  // Whether any set of a table's columns that fixes its unit passes a test.
  bool any_fixing(mart::TableId table, sql::Callback<bool(sql::List<std::size_t>)> test, int generation = 0) const {
    if (const auto own = unit_in(table); own && test({&*own, 1})) return true;
    return (std::ranges::any_of(mart_.tables[table].unique_keys, test) && has_one_unit(table)) ||
           std::ranges::any_of(mart_.joins, [&](const mart::Join& join) {
             return join.from == table &&
                    ((test(join.from_columns) && has_one_unit(join.to)) || any_part_fixing(join, test, generation));
           });
  }

  // What fixes a parent's unit fixes its child's, where their join carries those columns down.
  bool any_part_fixing(const mart::Join& join, sql::Callback<bool(sql::List<std::size_t>)> test, int generation) const {
    if (join.from_columns.size() < 2 || generation == most_generations || !analysis_.spend()) return false;
    const auto carried_down = [&](sql::List<std::size_t> of_parent) {
      std::vector<std::size_t> of_child;
      for (std::size_t i = 0; i < join.to_columns.size(); ++i) {
        if (std::ranges::contains(of_parent, join.to_columns[i])) of_child.push_back(join.from_columns[i]);
      }
      return of_child.size() == of_parent.size() && test(of_child);
    };
    return any_fixing(join.to, carried_down, generation + 1);
  }

  bool is_fixed_by(const Source& source) {
    return any_fixing(*source.table(),
                      [&](sql::List<std::size_t> columns) { return analysis_.fixes(grain_, given_, source, columns); });
  }

  bool shares_unit(const Source& a, const Source& b) {
    return any_fixing(*a.table(), [&](sql::List<std::size_t> of_a) {
      return any_fixing(*b.table(), [&](sql::List<std::size_t> of_b) {
        return of_a.size() == of_b.size() && std::ranges::all_of(of_a, [&](std::size_t left) {
                 return std::ranges::any_of(
                     of_b, [&](std::size_t right) { return grain_.equal(Term::of(a, left), Term::of(b, right)); });
               });
      });
    });
  }

  bool names_unit(Term term) {
    return std::ranges::any_of(analysis_.table_columns(term), [&](Term column) { return is_unit(column); });
  }

  // Whether the amount is multiplied by a rate, divided by another amount, or treated apart for each unit.
  bool is_converted() {
    const auto is_rate = [&](const Factor& factor) {
      const auto id = factor.term.column_id();
      if (!id) return true;
      if (const auto& rates = mart_.exchange_rates; rates && *id == ColumnId{rates->table, rates->rate}) return true;
      const mart::Column& column = mart_.column(*id);
      if (std::holds_alternative<ColumnId>(column.unit)) return factor.divides;
      if (has_word(column.name, {"tax", "vat", "discount", "commission", "interest", "fee"})) return false;
      return is_unit(factor.term) || has_word(cat(mart_.tables[id->table].name, " ", column.name),
                                              {"rate", "rates", "fx", "exchange", "conversion", "factor", "per"});
    };
    if (std::ranges::any_of(addend_.factors, is_rate)) return true;
    // A CASE on the unit whose branches compute; one that only picks a unit has fixed it already.
    bool is_cased = false;
    for_each_comparison_under(analysis_, *aggregate_.frame, [&](const Comparison& comparison) {
      const Site& site = *comparison.site;
      const Site* choice = site.as<sql::Case>() != nullptr ? &site : site.parent;
      is_cased =
          is_cased || (choice != nullptr && comparison.is_equality() && comparison.others.size() == 1 &&
                       is_within_sum(*choice) && names_unit(analysis_.term(comparison.frame(), comparison.subject)));
    });
    return is_cased;
  }

  [[nodiscard]] bool is_within_sum(const Site& choice) const {
    if (choice.as<sql::Case>() == nullptr && !is_call(choice.as<sql::Call>(), {"if", "iif"})) return false;
    if (choice.frame != aggregate_.frame) return choice.clause == Clause::output;
    const Site* above = &choice;
    while (above != nullptr && above != &aggregate_) above = above->parent;
    return above != nullptr;
  }

  // Whether conditions shut out all listed units but one, or the query itself counts how many it has met.
  bool is_narrowed_to_one() {
    const auto& listed = mart_.column(column_).values;
    std::vector<std::string_view> shut_out;
    for_each_comparison_under(analysis_, *aggregate_.frame, [&](const Comparison& comparison) {
      if (!comparison.is_inequality() || !is_unit(analysis_.resolved(comparison.frame(), comparison.subject))) return;
      for (const sql::Expr* other : comparison.others) {
        shut_out.push_back(analysis_.literal(analysis_.term(comparison.frame(), other)).value_or(""));
      }
    });
    // A unit that only others' rows hold does not count, or shutting it out would show that it is listed.
    const auto remains = [&](const mart::ListedValue& value) {
      return !std::ranges::contains(shut_out, value.text) &&
             (shut_out.empty() ||
              bears_out(analysis_.policy(), analysis_.lookup(), column_, value.text).value_or(true));
    };
    if (!listed.empty() && std::ranges::count_if(listed, remains) <= 1) return true;
    return std::ranges::any_of(analysis_.sites_of(*aggregate_.frame), [&](const Site* site) {
      const auto* call = site->as<sql::Call>();
      return is_count(call) && call->distinct && site->parent != nullptr && is_test(*site->parent->expr) &&
             names_unit(analysis_.term(*site->frame, first_argument(*call)));
    });
  }

  [[nodiscard]] bool caller_has_one() const {
    if (analysis_.policy().scope(column_.table).where.empty() || !analysis_.may_name(column_)) return false;
    const auto units = analysis_.lookup().values(column_, 2);
    return units && units->size() == 1;
  }

  Analysis& analysis_;
  const mart::Mart& mart_;
  const Site& aggregate_;
  const Addend& addend_;
  ColumnId column_;
  Grain& grain_;
  Grain::Facts given_;
};

void report(Analysis& analysis, const Site& aggregate, ColumnId amount, ColumnId unit) {
  const std::string adds = cat(", and ", analysis.written(*aggregate.expr), " adds them together");
  if (!analysis.may_name(unit)) {
    return analysis.report(aggregate.expr->span, cat(analysis.name(amount), " holds amounts in different units", adds));
  }
  std::vector<std::string> units = visible_values(analysis.policy(), analysis.lookup(), unit);
  std::string message = cat(analysis.name(amount), " holds amounts in the different units of ", analysis.name(unit),
                            adds, "; group by ", analysis.name(unit), ", or keep one of its values");
  if (!units.empty()) message += cat(": ", quoted_list(units, "or"));
  analysis.report(aggregate.expr->span, std::move(message), std::move(units));
}

// The unit column that goes with an amount: in its own row, or in the only reading of that column's table beside it.
std::optional<Term> unit_beside(Analysis& analysis, Term amount, ColumnId unit) {
  if (amount.source->table() == unit.table) return Term::of(*amount.source, unit.column);
  const auto tables = analysis.tables_under(*amount.frame);
  const auto holds_it = [&](const Source* source) { return source->table() == unit.table; };
  if (!analysis.spend(tables.size()) || std::ranges::count_if(tables, holds_it) != 1) return std::nullopt;
  return Term::of(**std::ranges::find_if(tables, holds_it), unit.column);
}

// The one unit that a plain amount has: its column's own, or the one that a proviso or its own WHERE picks.
std::optional<std::string_view> only_unit(Analysis& analysis, const Addend& addend) {
  if (addend.factors.size() != 1 || addend.scaled || addend.factors.front().passage == Passage::obscured)
    return std::nullopt;
  const Term amount = addend.factors.front().term;
  const auto id = amount.column_id();
  if (!id) return std::nullopt;
  const auto& unit = analysis.mart().column(*id).unit;
  if (const auto* fixed = std::get_if<std::string>(&unit)) return *fixed;
  const auto* column = std::get_if<ColumnId>(&unit);
  const auto beside = column != nullptr ? unit_beside(analysis, amount, *column) : std::nullopt;
  if (!beside) return std::nullopt;
  std::optional<std::string_view> picked;
  const auto pick = [&](const Comparison& comparison) {
    if (!comparison.is_equality() || comparison.others.size() != 1) return;
    if (!analysis.resolved(comparison.frame(), comparison.subject).is_column(*beside)) return;
    const auto is_it = [&](const bind::Proviso& proviso) {
      return proviso.test.expr == comparison.site->expr || proviso.equals == comparison.others.front();
    };
    if ((&comparison.frame() == amount.frame && is_required(*comparison.site)) ||
        std::ranges::any_of(addend.provisos, is_it)) {
      picked = analysis.literal(analysis.term(comparison.frame(), comparison.others.front()));
    }
  };
  const auto look_in = [&](const Frame& frame) {
    if (analysis.spend(analysis.sites_of(frame).size())) for_each_comparison(analysis.sites_of(frame), pick);
  };
  look_in(*amount.frame);
  for (const bind::Proviso& proviso : addend.provisos) look_in(*proviso.test.frame);
  return picked;
}

// Whether two amounts come from different branches of a UNION, so that only an aggregate brings them together.
bool are_in_different_rows(const Addend& a, const Addend& b) {
  const Frame* common = a.factors.front().term.frame;
  while (!common->holds(*b.factors.front().term.frame)) common = common->parent;
  return !common->branches.empty();
}

// Reports a value whose addends each have one unit, but not the same one.
void check_fixed_units(Analysis& analysis, const Site& site, const Vector<Addend>& addends) {
  if (addends.size() < 2) return;
  const Addend* first = nullptr;
  std::string_view first_unit;
  const auto name_of = [&](const Addend& addend) { return analysis.name(*addend.factors.front().term.column_id()); };
  for (const Addend& addend : addends) {
    const auto unit = analysis.spend() ? only_unit(analysis, addend) : std::nullopt;
    if (!unit) continue;
    if (first == nullptr) {
      first = &addend;
      first_unit = *unit;
    } else if (!iequals(first_unit, *unit) &&
               (site.as<sql::Call>() != nullptr || !are_in_different_rows(*first, addend))) {
      return analysis.report(site.expr->span,
                             cat(name_of(*first), " is in ", one_line(first_unit), " and ", name_of(addend), " in ",
                                 one_line(*unit), ", so they cannot be added; show them apart, or convert one"));
    }
  }
}

void check_units(Analysis& analysis, const Site& aggregate) {
  const auto addends = addends_of(analysis, aggregate);
  for (const Addend& addend : addends) {
    for (const Factor& factor : addend.factors) {
      const auto id = factor.term.column_id();
      if (!id || factor.divides || factor.passage == Passage::obscured) continue;
      const auto* unit = std::get_if<ColumnId>(&analysis.mart().column(*id).unit);
      if (unit != nullptr && analysis.spend() &&
          Unit(analysis, aggregate, addend, *unit).is_mixed(*factor.term.source)) {
        return report(analysis, aggregate, *id, *unit);
      }
    }
  }
  // Branches of a UNION that are kept apart by a group may each have a unit of their own.
  if (aggregate.frame->block->group_by.empty()) check_fixed_units(analysis, aggregate, addends);
}

bool is_addition(const Site* site) {
  const auto* binary = site != nullptr ? site->as<sql::Binary>() : nullptr;
  return binary != nullptr && (binary->op == sql::BinaryOp::add || binary->op == sql::BinaryOp::subtract);
}

}  // namespace

void check_mixed_units(Analysis& analysis) {
  if (!analysis.reads_column([](const mart::Column& column) { return column.unit.index() != 0; })) return;
  for (const Site* site : analysis.aggregates()) {
    const auto* call = site->as<sql::Call>();
    if (!analysis.full() && (is_sum(call) || is_average(call))) check_units(analysis, *site);
  }
  for (const Site* site : analysis.sites()) {
    if (is_addition(site) && !is_addition(site->parent))
      check_fixed_units(analysis, *site, addends_of(analysis, site->term()));
  }
}

}  // namespace martlet::meaning
