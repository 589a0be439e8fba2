#include "ingest/options.h"

#include <array>
#include <initializer_list>
#include <utility>

#include "base/date.h"
#include "base/text.h"
#include "platform/encoding.h"

namespace martlet::ingest {
namespace {

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

template <class T>
Result<T> choose(std::string_view name, std::string_view value, Choices<T> choices, std::string_view also = {}) {
  std::vector<std::string> words;
  for (const auto& [word, meaning] : choices) {
    if (iequals(word, value)) return meaning;
    words.emplace_back(word);
  }
  auto suggestions = nearest(value, words, 1);
  if (!also.empty()) words.emplace_back(also);
  return bad_input(cat(name, " must be ", list_of(words, "or"), ", not ", in_quotes(value)), {},
                   std::move(suggestions));
}

bool is_one_mark(std::string_view value) {
  if (value.size() != 1) return false;
  const char mark = value.front();
  return mark > 0 && mark != '\n' && mark != '\r' && !is_digit(mark) && !is_ascii_letter(mark);
}

Result<char> parse_delimiter(std::string_view value) {
  if (is_one_mark(value)) return value.front();
  if (value == "\\t") return '\t';
  return choose<char>("delimiter", value,
                      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"pipe", '|'}, {"space", ' '}},
                      "one punctuation mark");
}

Result<char> parse_quote(std::string_view value) {
  if (is_one_mark(value)) return value.front();
  return choose<char>("quote", value, {{"none", no_quote}}, "one punctuation mark");
}

Result<char> parse_decimal_mark(std::string_view value) {
  if (value == "." || value == ",") return value.front();
  return choose<char>("decimal", value, {{"point", '.'}, {"comma", ','}});
}

Result<std::int64_t> parse_header(std::string_view value) {
  if (const auto line = parse_integer(value); line && *line > 0) return *line;
  return choose<std::int64_t>("header", value, {{"none", 0}}, "a line number from 1");
}

Result<std::size_t> parse_header_rows(std::string_view value) {
  constexpr int most_rows = 5;
  if (const auto rows = parse_integer(value); rows && *rows >= 1 && *rows <= most_rows) return *rows;
  return bad_input(cat("header_rows must be a number from 1 to ", most_rows, ", not ", in_quotes(value)));
}

Result<PeriodUnit> parse_period_unit(std::string_view value) {
  using enum PeriodUnit;
  return choose<PeriodUnit>(
      "unpivot", value, {{"years", years}, {"quarters", quarters}, {"months", months}, {"days", days}, {"none", none}});
}

Result<std::string> parse_encoding(std::string_view value) {
  if (Decoder::of(std::string(value))) return lower(value);
  return choose<std::string>("encoding", value,
                             {{"utf-8", "utf-8"}, {"utf-16le", "utf-16le"}, {"windows-1252", "windows-1252"}},
                             "another name that ICU knows");
}

Result<std::string> parse_zone(std::string_view value) {
  if (is_time_zone(value)) return std::string(value);
  return bad_input(cat("time_zone must be a name such as America/Denver or UTC, not ", in_quotes(value)));
}

std::vector<std::string> parse_words(std::string_view value) {
  std::vector<std::string> words;
  if (value == "none") return words;
  for (const std::string& word : split(value, '|')) words.emplace_back(trim(word));
  return words;
}

std::unexpected<Error> unknown_setting(std::string_view name) {
  std::vector<std::string> names;
  for (const ReadSetting& setting : read_settings()) names.emplace_back(setting.name);
  return bad_input(cat("unknown file setting ", in_quotes(name)), {}, nearest(name, names));
}

template <class Field, class T>
Status assign(Field& field, Result<T> parsed) {
  field = TRY(std::move(parsed));
  return {};
}

template <class T>
const T* find_ignoring_case(const std::map<std::string, T>& entries, std::string_view name) {
  for (const auto& [key, value] : entries) {
    if (iequals(key, name)) return &value;
  }
  return nullptr;
}

Result<ColumnType> parse_sized_decimal(std::string_view size) {
  const std::vector<std::string> numbers = split(size.substr(0, size.size() - 1), ',');
  const bool closed = size.ends_with(')') && !numbers.empty() && numbers.size() <= 2;
  const auto precision = closed ? parse_integer(trim(numbers.front())) : std::nullopt;
  const auto scale = numbers.size() == 2 ? parse_integer(trim(numbers.back())) : 0;
  if (!precision || !scale || *precision < 1 || *precision > max_decimal_digits || *scale < 0 || *scale > *precision) {
    return bad_input(cat("a decimal's size is written decimal(12, 2), with at most ", max_decimal_digits, " digits"));
  }
  return ColumnType{ColumnType::Kind::decimal, static_cast<int>(*precision), static_cast<int>(*scale)};
}

}  // namespace

Status ReadOptions::set(std::string_view name, std::string_view value) {
  using enum DateOrder;
  if (name == "delimiter") return assign(delimiter, parse_delimiter(value));
  if (name == "quote") return assign(quote, parse_quote(value));
  if (name == "escape") {
    return assign(backslash_escapes, choose<bool>(name, value, {{"double", false}, {"backslash", true}}));
  }
  if (name == "encoding") return assign(encoding, parse_encoding(value));
  if (name == "header") return assign(header_line, parse_header(value));
  if (name == "header_rows") return assign(header_rows, parse_header_rows(value));
  if (name == "unpivot") return assign(unpivot, parse_period_unit(value));
  if (name == "reshape") return assign(reshape, choose<bool>(name, value, {{"auto", true}, {"none", false}}));
  if (name == "no_break_spaces") {
    return assign(replace_no_break_spaces, choose<bool>(name, value, {{"replace", true}, {"keep", false}}));
  }
  if (name == "decimal") return assign(decimal_mark, parse_decimal_mark(value));
  if (name == "date_order") {
    return assign(date_order, choose<DateOrder>(name, value, {{"dmy", dmy}, {"mdy", mdy}, {"ymd", ymd}}));
  }
  if (name == "time_zone") return assign(time_zone, parse_zone(value));
  if (name == "nulls") return assign(null_words, Result<std::vector<std::string>>(parse_words(value)));
  if (name == "totals") return assign(skip_totals, choose<bool>(name, value, {{"skip", true}, {"keep", false}}));
  if (name == "spaces") return assign(trim_spaces, choose<bool>(name, value, {{"trim", true}, {"keep", false}}));
  if (name == "short_rows") return assign(pad_short_rows, choose<bool>(name, value, {{"error", false}, {"pad", true}}));
  if (name == "ignore") return assign(ignored, Result<std::vector<std::string>>(parse_words(value)));
  return unknown_setting(name);
}

Result<ReadOptions> ReadOptions::of(const db::FileSettings& settings, std::string_view table) {
  ReadOptions options;
  for (const auto& [name, value] : settings.all) TRY(options.set(name, value));
  if (const db::ReadSettings* own = find_ignoring_case(settings.tables, table)) {
    for (const auto& [name, value] : *own) TRY(options.set(name, value));
  }
  return options;
}

std::string_view name_of(PeriodUnit unit) {
  return std::array{"none", "years", "quarters", "months", "days"}.at(std::to_underlying(unit));
}

std::string_view ColumnType::word() const {
  return std::array{"text", "boolean", "integer", "decimal", "real", "date", "time", "timestamp", "timestamptz"}.at(
      std::to_underlying(kind));
}

std::string ColumnType::sql() const {
  switch (kind) {
    case Kind::text: return "VARCHAR";
    case Kind::boolean: return "BOOLEAN";
    case Kind::integer: return "BIGINT";
    case Kind::decimal: return cat("DECIMAL(", precision, ",", scale, ")");
    case Kind::real: return "DOUBLE";
    case Kind::date: return "DATE";
    case Kind::time: return "TIME";
    case Kind::timestamp: return "TIMESTAMP";
    case Kind::timestamptz: return "TIMESTAMPTZ";
  }
  std::unreachable();
}

Result<ColumnType> parse_column_type(std::string_view written) {
  using enum ColumnType::Kind;
  const std::string name = lower(trim(written));
  if (name.starts_with("decimal(") || name.starts_with("numeric(")) {
    return parse_sized_decimal(std::string_view(name).substr(name.find('(') + 1));
  }
  const Choices<ColumnType::Kind> synonyms{
      {"varchar", text},    {"string", text},    {"bool", boolean}, {"int", integer}, {"bigint", integer},
      {"numeric", decimal}, {"number", decimal}, {"double", real},  {"float", real},  {"datetime", timestamp}};
  if (const auto kind = choose("type", name, synonyms)) return ColumnType{*kind};
  return ColumnType{TRY(choose<ColumnType::Kind>("type", name,
                                                 {{"text", text},
                                                  {"boolean", boolean},
                                                  {"integer", integer},
                                                  {"decimal", decimal},
                                                  {"real", real},
                                                  {"date", date},
                                                  {"time", time},
                                                  {"timestamp", timestamp},
                                                  {"timestamptz", timestamptz}}))};
}

Result<std::optional<ColumnType>> declared_type(const db::FileSettings& settings, std::string_view table,
                                                std::string_view column) {
  const auto* columns = find_ignoring_case(settings.column_types, table);
  const std::string* type = columns != nullptr ? find_ignoring_case(*columns, column) : nullptr;
  if (type == nullptr) return std::nullopt;
  return TRY(parse_column_type(*type));
}

std::string how_to_set(std::string_view name, std::string_view value, std::string_view other_value) {
  return cat("set ", name, " to ", value, other_value.empty() ? "" : " or ", other_value,
             " (under files: in the mart file, or init --read ", name, "=", value, ")");
}

}  // namespace martlet::ingest
