// Takes comparisons apart.
#include "meaning/comparisons.h"

#include <algorithm>

#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

using Visit = sql::Callback<void(const Comparison&)>;
using enum sql::BinaryOp;

constexpr std::int64_t most_days_added = 100'000;

sql::BinaryOp mirrored(sql::BinaryOp op) {
  switch (op) {
    case less: return greater;
    case less_equal: return greater_equal;
    case greater: return less;
    case greater_equal: return less_equal;
    default: return op;
  }
}

sql::List<const sql::Expr*> only(const sql::Expr* const& expr) { return {&expr, 1}; }

sql::List<const sql::Expr*> items_of(const sql::Expr* expr) {
  const auto* collection = expr != nullptr ? expr->as<sql::Collection>() : nullptr;
  return collection != nullptr ? collection->items : sql::List<const sql::Expr*>();
}

void offer(const Comparison& comparison, Visit visit) {
  if (comparison.subject->as<sql::Literal>() != nullptr) return;
  const auto subjects = items_of(comparison.subject);
  if (subjects.empty()) return visit(comparison);
  for (const sql::Expr* row : comparison.others) {
    const auto values = items_of(row);
    for (std::size_t i = 0; i < subjects.size() && i < values.size(); ++i) {
      visit({comparison.site, subjects[i], comparison.op, values.subspan(i, 1)});
    }
  }
}

void take_apart(const Site* site, Visit visit) {
  if (const auto* binary = site->as<sql::Binary>()) {
    if (!sql::is_comparison(binary->op)) return;
    offer({site, binary->left, binary->op, only(binary->right)}, visit);
    offer({site, binary->right, mirrored(binary->op), only(binary->left)}, visit);
  } else if (const auto* between = site->as<sql::Between>()) {
    offer({site, between->operand, greater_equal, only(between->low)}, visit);
    offer({site, between->operand, less_equal, only(between->high)}, visit);
  } else if (const auto* in = site->as<sql::In>()) {
    offer({site, in->operand, in->negated ? not_equal : equal, in->collection ? items_of(in->collection) : in->list},
          visit);
  } else if (const auto* any = site->as<sql::Quantified>()) {
    if (sql::is_comparison(any->op)) offer({site, any->left, any->op, items_of(any->collection)}, visit);
  } else if (const auto* like = site->as<sql::Like>()) {
    offer({site, like->operand, other, only(like->pattern)}, visit);
  } else if (const auto* choice = site->as<sql::Case>(); choice != nullptr && choice->operand != nullptr) {
    for (const sql::When& when : choice->whens) offer({site, choice->operand, equal, only(when.condition)}, visit);
  }
}

// 3, INTERVAL 3 DAY or INTERVAL '3 days'.
std::optional<std::int64_t> whole_days(const Analysis& analysis, Term term) {
  const auto* interval = term.as<sql::Interval>();
  if (interval == nullptr) return parse_integer(analysis.literal(term).value_or(""));
  const std::string text =
      lower(cat(analysis.literal(analysis.term(*term.frame, interval->value)).value_or(""), " ", interval->unit));
  const auto words = split(trim(text), ' ');
  return words.size() == 2 && words[1].starts_with("day") ? parse_integer(words[0]) : std::nullopt;
}

}  // namespace

void for_each_comparison(sql::List<const Site*> sites, Visit visit) {
  for (const Site* site : sites) take_apart(site, visit);
}

void for_each_comparison_under(Analysis& analysis, const Frame& frame, Visit visit) {
  for (const Frame* under : analysis.lineage().frames_under(frame)) {
    const auto sites = analysis.sites_of(*under);
    if (!analysis.spend(1 + sites.size())) return;
    for_each_comparison(sites, visit);
  }
}

bool is_required(const Site& site) {
  for (const Site* above = site.parent; above != nullptr; above = above->parent) {
    const auto* logical = above->as<sql::Logical>();
    if (logical == nullptr || logical->op != sql::Logical::Op::conjunction) return false;
  }
  return site.clause == Clause::where || site.clause == Clause::join;
}

std::optional<Date> literal_day(const Analysis& analysis, Term term) {
  const auto day_of = [&](Term value) -> std::optional<Date> {
    const auto moment = Timestamp::parse(analysis.literal(value).value_or(""));
    return moment ? std::optional(moment->date()) : std::nullopt;
  };
  term = analysis.lineage().resolve(term);
  const auto* sum = term.as<sql::Binary>();
  if (sum == nullptr || (sum->op != add && sum->op != subtract)) return day_of(term);
  const auto start = day_of(analysis.term(*term.frame, sum->left));
  const auto days = whole_days(analysis, analysis.term(*term.frame, sum->right));
  if (!start || !days || *days < 0 || *days > most_days_added) return std::nullopt;
  return start->plus_days(static_cast<int>(sum->op == add ? *days : -*days));
}

bool takes_date_part(const Analysis& analysis, Term term, std::initializer_list<std::string_view> parts) {
  term = analysis.lineage().resolve(term);
  while (const auto* cast = term.as<sql::Cast>()) term = analysis.resolved(*term.frame, cast->operand);
  const auto* call = term.as<sql::Call>();
  if (call == nullptr) return false;
  std::string text = cat(call->function, " ", call->lead);
  for (const sql::Argument& argument : call->arguments) {
    text += cat(" ", analysis.literal(analysis.term(*term.frame, argument.value)).value_or(""));
  }
  return has_word(text, parts) || std::ranges::any_of(parts, [&](std::string_view part) {
           return part.starts_with('%') && text.contains(part);
         });
}

LiteralTest literal_test(const mart::Expression& conditions, mart::ColumnId column) {
  LiteralTest test;
  for (const sql::Expr* condition : sql::conjuncts(&conditions.root())) {
    LiteralTest own;
    bool names_column = false;
    sql::walk(*condition, [&](const sql::Expr& node) {
      const auto* reference = conditions.reference(node);
      const auto* binary = node.as<sql::Binary>();
      const auto* in = node.as<sql::In>();
      names_column = names_column || (reference != nullptr && reference->column == column);
      own.keeps_out = own.keeps_out || (in != nullptr && in->negated) ||
                      (binary != nullptr && Comparison{.op = binary->op}.is_inequality());
      if (const auto* literal = node.as<sql::Literal>()) own.literals.push_back(literal->text);
      return true;
    });
    if (names_column) test = own;
  }
  return test;
}

}  // namespace martlet::meaning
