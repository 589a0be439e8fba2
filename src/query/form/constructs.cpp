#include "query/form/constructs.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace martlet::query {
namespace {

// No engine's exact types hold more, and DuckDB can compare a far longer integer wrongly.
constexpr double largest_number = 1e38;
constexpr std::size_t longest_number = 80;

class ConstructTable {
 public:
  ConstructTable() {
    add_structure();
    add_values();
    add_figures();
    add_conditions();
  }
  std::vector<Construct> rows;

 private:
  using Kind = Construct::Kind;
  using Sort = Parameter::Sort;
  using Count = Parameter::Count;
  using Parameters = std::vector<Parameter>;

  static constexpr Parameter of{"of"};
  static constexpr Parameter field{"field"};
  static constexpr Parameter filters{"filters", Sort::condition, Count::any, "where"};
  static constexpr Parameter period{"period", Sort::period, Count::optional, "during"};
  static constexpr Parameter time{"time", Sort::name, Count::optional, "on"};
  static constexpr Parameter having{"having", Sort::condition, Count::any, "having"};
  static constexpr Parameter per{"per", Sort::expression, Count::any, "per"};
  static constexpr Parameter distinct{"distinct", Sort::flag, Count::optional, "distinct"};
  static constexpr Parameter over{"over", Sort::name, Count::optional, "over"};
  static constexpr Parameter via{"via", Sort::name, Count::optional, "via"};

  // Constructs of one kind, in the order of its enum.
  void add(Kind kind, std::initializer_list<std::string_view> names, std::string_view summary,
           const Parameters& parameters, Level level = Level::primary) {
    auto variant = static_cast<int>(std::ranges::count(rows, kind, &Construct::kind));
    for (const std::string_view name : names) rows.push_back({kind, variant++, name, summary, parameters, level});
  }

  void add_structure() {
    add(Kind::question, {"question"}, "Figures for each group, or a list of rows.",
        {{"metrics", Sort::expression, Count::any},
         {"list", Sort::name, Count::optional, "list"},
         distinct,
         {"groups", Sort::expression, Count::any, "by|group by"},
         {"columns", Sort::expression, Count::any, "show"},
         filters,
         period,
         time,
         having,
         {"include_empty", Sort::flag, Count::optional, "including empty"},
         {"order", Sort::ordering, Count::any, "order by|sort by|order"},
         {"limit", Sort::number, Count::optional, "limit"},
         {"offset", Sort::number, Count::optional, "offset"},
         per,
         {"combine", Sort::combination, Count::any}});
    add(Kind::combination, {"union", "intersect", "except"}, "A set operation with the rows of another question.",
        {{"with", Sort::question}}, Level::ordering);
    add(Kind::direction, {"asc|ascending", "desc|descending"}, "The direction of a sort.", {of}, Level::ordering);
    add(Kind::name, {"name"}, "", {});
    add(Kind::literal, {"literal"}, "", {});
  }

  void add_values() {
    const Parameters sides{{"left"}, {"right"}};
    add(Kind::today, {"today"}, "The caller's date.", {});
    add(Kind::date, {"date"}, "A date or time, in ISO 8601.", {{"value", Sort::operand}});
    add(Kind::money, {"money"}, "An amount in whole units, however it is stored.", {{"value", Sort::number}});
    add(Kind::row, {"row"}, "A table's row, where its name alone means something else.", {{"table", Sort::name}});
    add(Kind::dimension, {"dimension"}, "A dimension, where a column has its name.", {{"name", Sort::name}});
    add(Kind::via, {"via"}, "A value reached along one join.", {of, {"join", Sort::name}});
    add(Kind::grain,
        {"day", "week", "month", "quarter", "half_year", "year", "fiscal_quarter", "fiscal_year", "hour_of_day",
         "day_of_week"},
        "The first day of the period that holds a date; or its hour, or its day's name.", {of});
    add(Kind::date_part,
        {"year_number", "quarter_number", "month_number", "day_number", "weekday_number", "is_weekend", "hour"},
        "A part of a date. Monday is 1.", {of});
    add(Kind::elapsed,
        {"seconds_between", "minutes_between", "hours_between", "days_between", "weeks_between", "months_between",
         "quarters_between", "years_between"},
        "The time from one date to another: exact up to weeks, and in whole months, quarters and years.",
        {{"from"}, {"to"}});
    add(Kind::bucket, {"bucket"}, "The lower edge of the range that holds a number.",
        {of, {"width", Sort::operand, Count::optional, "width"}, {"edges", Sort::operand, Count::any, "edges"}});
    add(Kind::figure_of, {"figure_of"}, "A figure over the rows that belong to one row of a table.",
        {{"table", Sort::name}, of, via});
    add(Kind::arithmetic, {"+", "-"}, "Arithmetic on values or on figures.", sides, Level::sum);
    add(Kind::arithmetic, {"*", "/"}, "Arithmetic on values or on figures.", sides, Level::product);
    add(Kind::round, {"round"}, "Rounded half away from zero.", {of, {"places", Sort::number, Count::optional}});
  }

  void add_figures() {
    const auto aggregate = [](Parameters first) {
      first.insert(first.end(), {over, per, having, filters, period, time});
      return first;
    };
    constexpr std::string_view summary = "Of a value over rows; or, with per, of a figure over groups.";
    const Parameter within{"within", Sort::expression, Count::any, "within"};
    const Parameter step{"step", Sort::grain, Count::optional, "step"};
    add(Kind::aggregate, {"count"}, "The number of rows, values or groups.",
        aggregate({distinct, {"of", Sort::expression, Count::optional}}));
    add(Kind::aggregate, {"count_distinct", "sum", "avg|average", "min|minimum", "max|maximum", "median"}, summary,
        aggregate({of}));
    add(Kind::aggregate, {"percentile"}, summary, aggregate({of, {"percent", Sort::number}}));
    add(Kind::aggregate, {"stddev|standard_deviation"}, summary, aggregate({of}));
    add(Kind::rate, {"rate"}, "The fraction of a table's rows that meet conditions.",
        {{"table", Sort::name}, {"meeting", Sort::condition, Count::some}, filters, period, time});
    add(Kind::correlation, {"corr|correlation"}, "Pearson's correlation of two values.",
        {{"left"}, {"right"}, over, filters, period, time});
    add(Kind::growth, {"growth"}, "(left - right) / right.", {{"left"}, {"right"}});
    add(Kind::share, {"share"}, "A group's part of the total.", {of, within});
    add(Kind::previous, {"previous"}, "The same figure, earlier.",
        {of, {"steps", Sort::number, Count::optional}, step});
    add(Kind::running_total, {"running_total"}, "Added up along the time group.", {of});
    add(Kind::rolling, {"rolling"}, "Over the last steps of the time group.",
        {of, {"steps", Sort::number}, step, {"using", Sort::function, Count::optional, "using"}});
    add(Kind::to_date, {"to_date"}, "From the start of the month, year or the like; or since ever.",
        {of, {"since", Sort::grain, Count::optional, "since"}});
    add(Kind::rank, {"rank"}, "A group's place, with 1 for the highest.",
        {of, within, {"ascending", Sort::flag, Count::optional, "asc|ascending"}});
    add(Kind::percent, {"percent"}, "A fraction times 100.", {of});
    add(Kind::figure, {"figure"}, "A figure with filters, a period or a date column of its own.",
        {of, filters, period, time});
    add(Kind::alias, {"as"}, "Names a figure's column.", {of, {"name", Sort::name}}, Level::alias);
  }

  void add_conditions() {
    const Parameter value{"value", Sort::operand};
    const Parameter owner{"of", Sort::name, Count::optional, "of"};
    const Parameter table{"table", Sort::name};
    add(Kind::compare, {"=|==", "!=|<>", "<", "<=", ">", ">=", "other than"},
        "A comparison. Only != holds where a value is null.", {field, value}, Level::comparison);
    add(Kind::in, {"in", "not in"}, "Among some values, or those of a question's first column.",
        {field, {"value", Sort::operand, Count::some}}, Level::comparison);
    add(Kind::between, {"between"}, "From one value to another, both included.",
        {field, {"from", Sort::operand}, {"to", Sort::operand}}, Level::comparison);
    add(Kind::text, {"contains", "starts with", "ends with"}, "A test of text, in any case.", {field, value},
        Level::comparison);
    add(Kind::is_null, {"is null", "is not null"}, "Whether a value is missing.", {field}, Level::comparison);
    add(Kind::in_period, {"in_period"}, "A date is in a period.", {field, {"period", Sort::period}});
    add(Kind::has, {"has", "has_only"}, "A row has rows in another table; or has some, and they all pass the filters.",
        {table, owner, filters, period, via});
    add(Kind::has_every, {"has_every"}, "A row's rows in another table hold every value of something.",
        {table, {"each"}, owner, filters, period, via, {"among", Sort::condition, Count::any, "among"}});
    add(Kind::negation, {"not"}, "The complement, nulls included.", {{"of", Sort::condition}}, Level::negation);
    add(Kind::all, {"and"}, "All of some conditions.", {{"of", Sort::condition, Count::some}}, Level::all);
    add(Kind::any, {"or"}, "Any of some conditions.", {{"of", Sort::condition, Count::some}}, Level::any);
  }
};

bool is_ignored_in_names(char letter) { return letter == ' ' || letter == '_' || letter == '"' || letter == '`'; }

bool same_letters(std::string_view one, std::string_view other) {
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    while (i < one.size() && is_ignored_in_names(one[i])) ++i;
    while (j < other.size() && is_ignored_in_names(other[j])) ++j;
    if (i == one.size() || j == other.size()) return i == one.size() && j == other.size();
    if (ascii_lower(one[i]) != ascii_lower(other[j])) return false;
  }
}

Status check_part(const Node& node, std::size_t depth, std::size_t& parts) {
  const Construct& construct = *node.construct;
  if (construct.kind == Construct::Kind::literal) return {};
  if (depth > max_form_depth)
    return bad_input(cat("a form may be nested at most ", max_form_depth, " deep"), node.place);
  if (++parts > max_form_parts)
    return bad_input(cat("a form may have at most ", max_form_parts, " names and operators"), node.place);
  for (std::size_t i = 0; i < construct.parameters.size(); ++i) {
    const Parameter& parameter = construct.parameters[i];
    const std::vector<Node>& given = node.arguments[i];
    const std::size_t most = parameter.sort == Parameter::Sort::operand ? max_list_values : max_list_items;
    if (given.empty() && parameter.is_required()) {
      const bool compares = construct.level == Level::comparison && parameter.key == "value";
      return bad_input(cat(in_quotes(construct.name()), " needs ", in_quotes(parameter.key),
                           compares ? "; to find missing ones, use \"is null\"" : ""),
                       node.place);
    }
    if (given.size() > 1 && !parameter.is_list())
      return bad_input(cat(in_quotes(construct.name()), " takes one ", in_quotes(parameter.key)), given[1].place);
    if (given.size() > most)
      return bad_input(cat(in_quotes(parameter.key), " has more than its limit of ", most, " items"), node.place);
    for (const Node& argument : given) TRY(check_part(argument, depth + 1, parts));
  }
  if (construct.kind == Construct::Kind::question && !node.find("metrics") && !node.find("list") &&
      !node.find("groups"))
    return bad_input("a question needs \"metrics\", or a table to \"list\"", node.place);
  return {};
}

}  // namespace

const std::vector<Construct>& constructs() {
  static const ConstructTable table;
  return table.rows;
}

std::vector<std::string> spellings_in(std::string_view spellings) { return split(spellings, '|'); }

const Construct* construct_named(std::string_view name) {
  using Kind = Construct::Kind;
  for (const Construct& construct : constructs()) {
    if (construct.kind == Kind::question || construct.kind == Kind::name || construct.kind == Kind::literal) continue;
    for (std::string_view rest = construct.spellings; !rest.empty();) {
      const std::size_t end = std::min(rest.find('|'), rest.size());
      if (same_letters(rest.substr(0, end), name)) return &construct;
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return nullptr;
}

std::vector<std::string> words_for(Parameter::Sort sort) {
  const auto kind = sort == Parameter::Sort::grain ? Construct::Kind::grain : Construct::Kind::aggregate;
  std::vector<std::string> words;
  for (const Construct& construct : constructs()) {
    if (construct.kind == kind) words.emplace_back(construct.name());
  }
  return words;
}

bool is_keyword(std::string_view word) {
  static const std::vector<std::string> keywords = [] {
    std::vector<std::string> found{"true", "false", "null", "today"};
    const auto add = [&](std::string_view spellings) {
      for (const std::string& phrase : spellings_in(spellings)) {
        if (!phrase.empty()) found.insert(found.end(), {phrase.substr(0, phrase.find(' ')), phrase});
      }
    };
    for (const Construct& construct : constructs()) {
      if (construct.level != Level::primary) add(construct.spellings);
      for (const Parameter& parameter : construct.parameters) add(parameter.keyword);
    }
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
  }();
  return std::ranges::any_of(keywords, [&](const std::string& keyword) { return same_letters(keyword, word); });
}

bool same_name(std::string_view one, std::string_view other) {
  const auto is_wide = [](char byte) { return static_cast<unsigned char>(byte) >= 0x80; };
  if (same_letters(one, other)) return true;
  return (std::ranges::any_of(one, is_wide) || std::ranges::any_of(other, is_wide)) &&
         same_letters(fold(one), fold(other));
}

Node node_of(Construct::Kind kind, int variant) {
  const Construct& construct = *(std::ranges::find(constructs(), kind, &Construct::kind) + variant);
  return {.construct = &construct, .arguments = std::vector<std::vector<Node>>(construct.parameters.size())};
}

Node name_node(std::vector<std::string> parts) {
  Node node = node_of(Construct::Kind::name);
  node.name = std::move(parts);
  return node;
}

Node literal_node(Value value) {
  Node node = node_of(Construct::Kind::literal);
  node.value = std::move(value);
  return node;
}

Result<Node> number_node(std::string_view digits) {
  const auto size = parse_double(digits);
  if (!size || std::isnan(*size)) return bad_input(cat(in_quotes(shortened(digits, longest_number)), " is no number"));
  const auto number = std::abs(*size) < largest_number ? Decimal::parse(digits) : std::nullopt;
  if (!number || number->text.size() > longest_number)
    return bad_input("a number has at most 38 digits before its point, and 40 after");
  const auto whole = parse_integer(number->text);
  return literal_node(whole ? Value(*whole) : Value(*number));
}

Result<Node> word_node(std::string_view word, Parameter::Sort sort) {
  const std::vector<std::string> words = words_for(sort);
  const Construct* named = construct_named(word);
  if (named && std::ranges::contains(words, named->name())) return literal_node(std::string(named->name()));
  return bad_input(cat(in_quotes(shortened(word, longest_number)), " is not one of ", list_of(words, "or")));
}

Node joined(Construct::Kind all_or_any, std::vector<Node> conditions) {
  if (conditions.size() == 1) return std::move(conditions.front());
  Node node = node_of(all_or_any);
  if (!conditions.empty()) node.place = conditions.front().place;
  node.arguments.front() = std::move(conditions);
  return node;
}

Status check_shape(const Node& root) {
  std::size_t parts = 0;
  return check_part(root, 1, parts);
}

const std::vector<Node>& Node::all(std::string_view key) const {
  static const std::vector<Node> none;
  const auto found = std::ranges::find(construct->parameters, key, &Parameter::key);
  return found == construct->parameters.end() ? none : arguments[found - construct->parameters.begin()];
}

const Node* Node::find(std::string_view key) const {
  const std::vector<Node>& given = all(key);
  return given.empty() ? nullptr : &given.front();
}

Node& Node::add(std::string_view key, Node argument) {
  const auto found = std::ranges::find(construct->parameters, key, &Parameter::key);
  arguments.at(found - construct->parameters.begin()).push_back(std::move(argument));
  return *this;
}

bool Node::operator==(const Node& other) const {
  return construct == other.construct && name == other.name && value == other.value && arguments == other.arguments;
}

std::string located(const Error& error) {
  const Place& place = error.place;
  const std::string where = !place.file.empty() ? cat(" (at ", place.file, ')')
                            : place.line > 0    ? cat(" (line ", place.line, ", column ", place.column, ')')
                                                : "";
  return one_line(cat(error.message, did_you_mean(error.suggestions), where));
}

}  // namespace martlet::query
