// The one table of what a Question can say. The JSON, the text, the schema and the grammar all follow it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/question.h"

namespace martlet::query {

using Nodes = std::vector<Node>;

struct Parameter {
  enum class Sort : std::uint8_t {
    expression,  // in JSON, a string is its text
    operand,     // an expression too, but in JSON a string is a literal
    condition,   // in text, several are joined by `and`
    ordering,
    name,
    number,
    period,
    grain,     // one word
    function,  // one word
    flag,
    question,
    combination,
  };
  enum class Count : std::uint8_t { one, optional, some, any };

  std::string_view key;  // in JSON
  Sort sort = Sort::expression;
  Count count = Count::one;
  std::string_view keyword;  // in text, with other spellings after "|"; empty if it goes by position

  [[nodiscard]] bool is_list() const { return count == Count::some || count == Count::any; }
  [[nodiscard]] bool is_required() const { return count == Count::one || count == Count::some; }
};

// How tightly an operator binds.
enum class Level : std::uint8_t { ordering, any, all, negation, comparison, alias, sum, product, primary };

struct Construct {
  enum class Kind : std::uint8_t {
    question,
    combination,
    direction,
    name,
    literal,
    // Values of a row.
    today,
    date,
    money,
    row,
    dimension,
    via,
    grain,
    date_part,
    elapsed,
    bucket,
    figure_of,
    // Values or figures, as their operands are.
    arithmetic,
    round,
    // Figures.
    aggregate,
    rate,
    correlation,
    growth,
    share,
    previous,
    running_total,
    rolling,
    to_date,
    rank,
    percent,
    figure,
    alias,
    // Conditions.
    compare,
    in,
    between,
    text,
    is_null,
    in_period,
    has,
    has_every,
    negation,
    all,
    any,
  };
  Kind kind = Kind::name;
  int variant = 0;             // which of its kind: a TimeGrain, a Function or the like; 1 for a negated one
  std::string_view spellings;  // its name, then others after "|"
  std::string_view summary;
  std::vector<Parameter> parameters;
  Level level = Level::primary;  // at which it is written as a call

  [[nodiscard]] std::string_view name() const { return spellings.substr(0, spellings.find('|')); }
  [[nodiscard]] bool is_call() const { return level == Level::primary && kind > Kind::literal; }
  [[nodiscard]] bool is_figure() const { return kind >= Kind::aggregate && kind <= Kind::alias; }
  [[nodiscard]] bool is_condition() const { return kind >= Kind::compare; }
};

// The variant of `compare` after those of Comparison. It is SQL's <>, where != is the complement of =.
inline constexpr int other_than = 6;

const std::vector<Construct>& constructs();
const Construct* construct_named(std::string_view name);  // by any spelling; never a name, literal or question
std::vector<std::string> spellings_in(std::string_view spellings);
// The names of the constructs of one kind, which are also the words of a `grain` or `function` parameter.
std::vector<std::string> words_for(Parameter::Sort sort);
bool is_keyword(std::string_view word);  // it opens a clause or is an operator, so a name that is one needs quotes

// Equal but for case, accents, quotes, spaces and underscores.
bool same_name(std::string_view one, std::string_view other);

Node node_of(Construct::Kind kind, int variant = 0);
template <class Enum>
Node node_of(Construct::Kind kind, Enum variant) {
  return node_of(kind, static_cast<int>(std::to_underlying(variant)));
}
Node name_node(std::vector<std::string> parts);
Node literal_node(Value value);
Result<Node> number_node(std::string_view digits);
Result<Node> word_node(std::string_view word, Parameter::Sort sort);
Node joined(Construct::Kind all_or_any, std::vector<Node> conditions);  // one alone stays as it is
inline bool is(const Node& node, Construct::Kind kind) { return node.construct->kind == kind; }

// That every required argument is there, and that no limit of size is passed.
Status check_shape(const Node& root);
// The arguments that some text gives for one parameter.
Result<std::vector<Node>> parse_arguments(std::string_view text, const Parameter& parameter);

}  // namespace martlet::query
