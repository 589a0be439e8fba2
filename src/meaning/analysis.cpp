// Collects a query's sites, answers the checks' questions about them, and keeps their findings.
#include "meaning/analysis.h"

#include <algorithm>

#include "sql/functions.h"
#include "sql/printer.h"

namespace martlet::meaning {
namespace {

constexpr std::size_t longest_quotation = 80;
constexpr std::size_t base_allowance = 20'000;
constexpr std::size_t allowance_per_expression = 16;

// Whether a role's row filter has the condition `column = :attribute`, or a literal in the attribute's place.
bool pins(const mart::Expression& filter, mart::ColumnId column) {
  return std::ranges::any_of(sql::conjuncts(&filter.root()), [&](const sql::Expr* condition) {
    const auto* equality = condition->as<sql::Binary>();
    if (equality == nullptr || equality->op != sql::BinaryOp::equal) return false;
    const auto* reference = filter.reference(*equality->left);
    return reference != nullptr && reference->column == column && equality->right->height == 1 &&
           filter.reference(*equality->right) == nullptr;
  });
}

}  // namespace

bool is_test(const sql::Expr& expr) {
  if (const auto* binary = expr.as<sql::Binary>()) return sql::is_comparison(binary->op);
  return expr.as<sql::Between>() || expr.as<sql::In>() || expr.as<sql::Quantified>() || expr.as<sql::Like>();
}

const sql::Expr* first_argument(const sql::Call& call) {
  if (call.receiver != nullptr) return call.receiver;
  if (call.arguments.empty() || call.arguments.front().value->as<sql::Star>() != nullptr) return nullptr;
  return call.arguments.front().value;
}

Analysis::Analysis(const bind::BoundQuery& query, const Context& context, std::pmr::memory_resource* arena)
    : context_(context),
      lineage_(query, arena),
      sites_(arena),
      aggregates_(arena),
      tables_(arena),
      tables_read_(arena),
      grains_(lineage_.frames().size(), nullptr, arena),
      uses_(arena) {
  sites_.reserve(32);
  for (const Frame* frame : lineage_.frames()) {
    for (const Source& source : frame->sources) {
      const auto table = source.table();
      if (table) tables_.push_back(&source);
      if (table && !std::ranges::contains(tables_read_, *table)) tables_read_.push_back(*table);
    }
    bind::for_each_expression(*frame->block,
                              [&](const sql::Expr& expr, Clause clause) { collect(*frame, expr, nullptr, clause); });
  }
}

void Analysis::collect(const Frame& frame, const sql::Expr& expr, const Site* parent, Clause clause) {
  if (expr.as<sql::Literal>() != nullptr || expr.as<sql::ColumnRef>() != nullptr) return;
  const Site* site = std::pmr::polymorphic_allocator<>(arena()).new_object<Site>(&frame, &expr, parent, clause);
  sites_.push_back(site);
  if (const auto* call = expr.as<sql::Call>()) {
    const bool folds = call->over != nullptr
                           ? sql::function_kind(call->function, dialect()) == sql::FunctionKind::aggregate
                           : frame.block->aggregated && sql::is_aggregate(*call, dialect());
    if (folds) aggregates_.push_back(site);
  }
  sql::for_each_child(expr, [&](const sql::Expr& child) { collect(frame, child, site, clause); });
}

sql::List<const Site*> Analysis::sites_of(const Frame& frame) const {
  const auto frame_id = [](const Site* site) { return site->frame->id; };
  return {std::ranges::lower_bound(sites_, frame.id, {}, frame_id),
          std::ranges::upper_bound(sites_, frame.id, {}, frame_id)};
}

sql::List<const Source*> Analysis::tables_under(const Frame& frame) const {
  const auto frame_id = [](const Source* source) { return source->frame->id; };
  return {std::ranges::lower_bound(tables_, frame.id, {}, frame_id),
          std::ranges::lower_bound(tables_, frame.end, {}, frame_id)};
}

std::optional<std::string_view> Analysis::literal(Term value) const {
  value = lineage_.resolve(value);
  while (const auto* cast = value.as<sql::Cast>()) value = resolved(*value.frame, cast->operand);
  if (const auto* typed = value.as<sql::TypedLiteral>()) return typed->text;
  if (const auto* plain = value.as<sql::Literal>()) {
    using enum sql::Literal::Kind;
    if (plain->kind == string || plain->kind == integer || plain->kind == decimal) return plain->text;
  }
  if (value.as<sql::ColumnRef>() != nullptr) {
    if (const auto* quoted = std::get_if<bind::QuotedString>(&lineage_.query().binding(*value.expr)))
      return quoted->text;
  }
  return std::nullopt;
}

Vector<Term> Analysis::table_columns(Term value) {
  Vector<Term> found(arena());
  Vector<Term> pending({value}, arena());
  const auto visit = [&](Term column) {
    if (column.column_id()) found.push_back(column);
    if (column.source->inner == nullptr) return;
    lineage_.for_each_definition(*column.source->inner, column.column, [&](Term definition) {
      if (spend()) pending.push_back(definition);
    });
  };
  const auto in_same_row = [&](const sql::Expr& node) {
    const auto* call = node.as<sql::Call>();
    return call == nullptr || (call->over == nullptr && !sql::is_aggregate(*call, dialect()));
  };
  while (!pending.empty() && spend()) {
    const Term next = pending.back();
    pending.pop_back();
    lineage_.for_each_column(next, visit, in_same_row);
  }
  return found;
}

Grain& Analysis::grain(const Frame& frame) {
  Grain*& grain = grains_[frame.id];
  if (grain == nullptr) {
    const Pins& pins = *this;
    grain = std::pmr::polymorphic_allocator<>(arena()).new_object<Grain>(lineage_, frame, mart(), pins);
  }
  return *grain;
}

Grain::Facts Analysis::groups(const Site& aggregate) {
  const Frame& frame = *aggregate.frame;
  Grain& rows = grain(frame);
  Grain::Facts facts = rows.no_facts();
  spend(frame.block->group_by.size());
  if (const sql::Window* window = aggregate.as<sql::Call>()->over) {
    for (const sql::Expr* key : bind::partition_of(*window, *frame.block))
      facts.push_back(rows.value(term(frame, key)));
    return facts;
  }
  for (const bind::Output& key : frame.block->group_by) facts.push_back(rows.value(lineage_.term(frame, key)));
  if (!frame.block->grouping_sets || frame.block->select->having != nullptr) return facts;
  // The grand total of a ROLLUP or CUBE is grouped by none of its members, unless a HAVING takes it out.
  for (const sql::Expr* key : frame.block->select->group_by) {
    const auto* set = key->as<sql::Collection>();
    if (set == nullptr || (set->kind != sql::Collection::Kind::rollup && set->kind != sql::Collection::Kind::cube))
      continue;
    for (const sql::Expr* member : set->items) std::erase(facts, rows.value(term(frame, member)));
  }
  return facts;
}

bool Analysis::fixes(Grain& grain, const Grain::Facts& given, const Source& source,
                     sql::List<std::size_t> columns) const {
  return std::ranges::all_of(
      columns, [&](std::size_t column) { return grain.fixes(given, grain.value(Term::of(source, column))); });
}

bool Analysis::pinned(mart::ColumnId column) const {
  if (mart().column(column).values.size() == 1) return true;
  if (policy().scope(column.table).where.empty()) return false;
  const mart::Tenancy& tenancy = mart().tables[column.table].tenancy;
  if (tenancy.kind == mart::Tenancy::Kind::column && tenancy.column == column.column && policy().caller().tenant) {
    return true;
  }
  return policy().role() != nullptr && std::ranges::any_of(policy().role()->rows, [&](const mart::RowRule& rule) {
           const auto* filter = std::get_if<mart::Expression>(&rule.rule);
           return rule.table == column.table && filter != nullptr && pins(*filter, column);
         });
}

bool Analysis::is_used(Term column, std::initializer_list<Use> uses) {
  if (uses_.empty()) mark_uses();
  const auto& columns = uses_[column.source->id];
  return column.column < columns.size() &&
         std::ranges::any_of(uses, [&](Use use) { return (columns[column.column] & std::to_underlying(use)) != 0; });
}

void Analysis::mark_uses() {
  uses_.resize(lineage_.source_count());
  for (const Frame* frame : lineage_.frames()) {
    for (const bind::Condition& condition : frame->conditions) {
      if (!is_test(*condition.expr)) mark(term(*frame, condition.expr), Use::consulted);
    }
    for (const bind::Output& key : frame->block->group_by) mark(lineage_.term(*frame, key), Use::grouped);
    for (const bind::BoundJoin& join : frame->block->joins) {
      for (const auto& [left, right] : join.equated) {
        mark(bind::Lineage::term(*frame, left), Use::compared);
        mark(bind::Lineage::term(*frame, right), Use::compared);
      }
    }
  }
  for (const Site* site : sites_) mark_site(*site);
  for (const Site* site : aggregates_) mark(site->term(), Use::consulted);
}

void Analysis::mark_site(const Site& site) {
  if (is_test(*site.expr)) {
    mark(site.term(), Use::compared);
  } else if (const auto* choice = site.as<sql::Case>(); choice != nullptr && choice->operand != nullptr) {
    mark(term(*site.frame, choice->operand), Use::compared);
  } else if (const auto* call = site.as<sql::Call>(); call != nullptr && call->over != nullptr) {
    for (const sql::Expr* key : bind::partition_of(*call->over, *site.frame->block)) {
      mark(term(*site.frame, key), Use::grouped);
    }
  }
}

void Analysis::mark(Term value, Use use) {
  const auto bit = static_cast<std::uint8_t>(use);
  Vector<Term> pending(arena());
  const auto visit = [&](Term column) {
    auto& columns = uses_[column.source->id];
    if (column.column >= columns.size())
      columns.resize(std::max(column.column + 1, column.source->relation->column_count()));
    std::uint8_t& uses = columns[column.column];
    if ((uses & bit) != 0) return;
    uses |= bit;
    if (column.source->inner == nullptr) return;
    lineage_.for_each_definition(*column.source->inner, column.column, [&](Term from) { pending.push_back(from); });
  };
  lineage_.for_each_input(value, visit);
  while (!pending.empty()) {
    const Term next = pending.back();
    pending.pop_back();
    lineage_.for_each_input(next, visit);
  }
}

bool Analysis::spend(std::size_t steps) {
  allowance_ -= std::min(steps, allowance_);
  return allowance_ > 0;
}

bool Analysis::may_name(mart::ColumnId column) const { return policy::usable(policy().column_access(column)); }

std::string Analysis::written(const sql::Expr& expr) const {
  const std::string_view text = lineage_.query().tree().source(expr.span);
  std::string shown;
  for (const char letter : one_line(first_bytes(text, longest_quotation))) {
    if (letter != ' ' || !shown.ends_with(' ')) shown += letter;
  }
  return text.size() > longest_quotation ? shown + "..." : shown;
}

std::string Analysis::called(const Source& source) {
  const bind::Relation& relation = *source.relation;
  if (relation.table != nullptr) return relation.table->name;
  if (relation.cte != nullptr) return one_line(relation.cte->name.text);
  return relation.alias.empty() ? "the subquery" : one_line(relation.alias);
}

std::string Analysis::spelled(const Source& source, std::size_t column) const {
  std::string name = sql::identifier(source.relation->column_name(column), dialect());
  if (source.frame->sources.size() == 1 || source.relation->alias.empty()) return name;
  return cat(sql::identifier(source.relation->alias, dialect()), ".", name);
}

std::string Analysis::join_condition(const mart::Join& join) const {
  if (join.range) return "";  // equal columns do not say it
  std::vector<std::string> equalities;
  for (std::size_t i = 0; i < join.from_columns.size(); ++i) {
    const mart::ColumnId from{join.from, join.from_columns[i]};
    const mart::ColumnId to{join.to, join.to_columns[i]};
    if (!may_name(from) || !may_name(to)) return "";
    equalities.push_back(cat(name(from), " = ", name(to)));
  }
  return martlet::join(equalities, " AND ");
}

void Analysis::begin(std::string_view code) {
  code_ = code;
  first_of_code_ = findings_.size();
  reports_ = 0;
  allowance_ = base_allowance + allowance_per_expression * lineage_.query().tree().expression_count;
}

void Analysis::report(sql::Span span, std::string message, std::vector<std::string> suggestions) {
  if (full()) return;
  ++reports_;
  const auto repeats = [&](const Finding& earlier) {
    return earlier.message == message || (earlier.span.begin == span.begin && earlier.span.end == span.end);
  };
  if (std::ranges::any_of(std::span(findings_).subspan(first_of_code_), repeats)) return;
  findings_.push_back({std::string(code_), std::move(message), std::move(suggestions), span});
}

bool Analysis::full() const {
  return findings_.size() - first_of_code_ >= max_findings_per_code ||
         reports_ >= max_findings_per_code * bind::max_readings;
}

std::vector<Finding> Analysis::take_findings() {
  std::ranges::stable_sort(findings_, {}, [](const Finding& finding) { return finding.span.begin; });
  return std::move(findings_);
}

}  // namespace martlet::meaning
