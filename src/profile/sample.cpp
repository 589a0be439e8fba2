// Reads a table's first rows, and lists the values of its categories from all of them.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "mart/personal.h"
#include "profile/survey.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

constexpr std::size_t longest_listed_value = 60;
constexpr std::size_t most_sampled_cells = 500'000;

// Long text is cut, and blobs and nested values are not fetched at all.
std::string sampled_expression(const db::ColumnInfo& column, Dialect dialect) {
  const std::string name = cat("t.", dialect.quote_name(column.name));
  if (column.type == Type::text || column.type == Type::unknown || iequals(column.type_name, "uuid")) {
    return cat("substr(", dialect.cast(name, Type::text), ", 1, 100)");
  }
  return column.type == Type::other ? "NULL" : name;
}

void encode(const ResultSet& result, std::size_t column, ColumnSample& sample) {
  static_assert(sample_rows < UINT16_MAX);
  std::unordered_map<std::string, std::uint16_t> known;
  for (const Row& row : result.rows) {
    if (is_null(row[column])) {
      sample.codes.push_back(0);
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(to_text(row[column]), known.size() + 1);
    if (is_new) sample.values.push_back(entry->first);
    sample.codes.push_back(entry->second);
  }
  sample.rows = sample.codes.size();
  sample.nulls = std::ranges::count(sample.codes, 0U);
  sample.distinct = known.size();
}

// Keeps numbers and times as points, and of many values that repeat only the first few as text.
void condense(DraftColumn& column) {
  ColumnSample& sample = column.sample;
  for (const std::string& value : sample.values) {
    const std::optional<double> point = point_of(value, column.type);
    if (!point) {
      sample.points.clear();
      break;
    }
    sample.points.push_back(*point);
  }
  if (column.type == Type::text && !column.is_identifier() && sample.distinct * 2 <= sample.rows + 2) {
    std::unordered_set<std::string> spellings;
    for (const std::string& value : sample.values) spellings.insert(lower(trim(value)));
    column.case_variants = spellings.size() < sample.distinct;
  }
  if (!sample.unique() && sample.distinct > most_listed_values) {
    sample.values = {sample.values.begin(), sample.values.begin() + most_listed_values};
  }
}

// SQLite holds any value in any column, so there the values say more than the declared type.
void settle_type(DraftColumn& column) {
  const std::vector<std::string>& values = column.sample.values;
  const bool is_text = column.type == Type::text || column.type == Type::unknown;
  if (values.empty() || (!is_text && !is_time(column.type))) return;
  const auto all = [&](auto test) { return std::ranges::all_of(values, test); };
  if (all([](const std::string& value) { return Timestamp::parse(value).has_value(); })) {
    if (!is_text) return;
    column.type =
        all([](const std::string& value) { return Date::parse(value).has_value(); }) ? Type::date : Type::timestamp;
    column.taken_as = name_of(column.type);
    column.standing = guess();
  } else if (column.type == Type::unknown &&
             all([](const std::string& value) { return parse_double(value).has_value(); })) {
    column.type = Type::decimal;
  } else {
    column.type = Type::text;
  }
}

// Numbers and dates that are kept as text are points on a scale, and prose is no category either.
bool could_be_category(const std::string& value) {
  return value.size() <= longest_listed_value && is_utf8(value) && one_line(value) == value &&
         !parse_double(trim(value)) && !Timestamp::parse(value);
}

// The names in a small table of kinds that other tables point at, such as payment_types.name.
bool names_kinds(const Draft& draft, std::size_t index, const DraftColumn& column) {
  const DraftTable& table = draft.tables[index];
  return ends_in_a("category", table.subject) && ends_in_a("label", column.reading.words) &&
         std::ranges::contains(draft.joins, index, &DraftJoin::to);
}

// The share of rows whose value was seen just once estimates the chance that the next row brings a new one.
bool is_closed(const DraftColumn& column, const std::vector<Frequency>& found, const std::vector<std::string>& values) {
  std::int64_t rows = 0;
  for (const Frequency& frequency : found) rows += frequency.rows;
  const std::int64_t seen_once = std::ranges::count(found, 1, &Frequency::rows);
  const Words& words = column.reading.words;
  if (ends_in_a("category", words) || ends_in_a("category", column.reading.stem)) return seen_once * 2 <= rows;
  if (has_a("fiscal", column.reading.meaning)) return true;
  const bool is_kind = ends_in_a("label", words) && std::cmp_greater_equal(rows, found.size() * 100);
  if (ends_in_a("open_ended", words) && !has_a("category", words) && !is_kind) return false;
  if (mart::may_be_full_names(values)) return false;
  return found.size() > 1 && rows >= 20 && seen_once * 20 <= rows && std::cmp_greater_equal(rows, found.size() * 4);
}

// A `state` beside a city is a part of an address, and no status.
bool is_address_part(const DraftTable& table, const DraftColumn& column) {
  return ends_in_a("province", column.reading.words) &&
         std::ranges::any_of(table.columns, [&](const DraftColumn& other) {
           return ends_in_a("town", other.reading.words) && mart::looks_personal(table.name, other.name);
         });
}

bool may_list(const Draft& draft, std::size_t index, std::size_t position) {
  const DraftTable& table = draft.tables[index];
  const DraftColumn& column = table.columns[position];
  const bool identifies = column.reading.ending != ColumnName::Ending::none && column.reading.words.back() != "code";
  return column.type == Type::text && column.values.empty() && table.rows > 0 && !identifies &&
         table.own_time() != position && !is_address_part(table, column) &&
         column.sample.distinct <= most_listed_values && !draft.refers(index, position) &&
         std::ranges::all_of(column.sample.values, could_be_category) && !mart::looks_personal(table.name, column.name);
}

}  // namespace

Slice Survey::whole(const DraftTable& table, const Columns& columns) {
  return {table.relation, table.names_of(columns)};
}

Slice Survey::first(std::int64_t rows, const DraftTable& table, const Columns& columns) {
  Slice slice = whole(table, columns);
  if (table.rows > rows) slice.relation = cat("(SELECT * FROM ", table.relation, " t LIMIT ", rows, ')');
  return slice;
}

Slice Survey::checked(const DraftTable& table, const Columns& columns) const {
  return first(checked_rows, table, columns);
}

std::optional<double> point_of(const std::string& value, Type type) {
  if (type == Type::boolean) return value == "true" || value == "1" ? 1 : 0;
  if (is_number(type)) return parse_double(value);
  const auto time = is_time(type) ? Timestamp::parse(value) : std::nullopt;
  if (!time) return std::nullopt;
  return static_cast<double>(time->utc_micros()) / micros_per_day;
}

Status sample_table(DraftTable& table, const Survey& survey) {
  if (!table.source.readable) return fail(ErrorKind::database, "this user may not read all of its columns");
  if (table.columns.empty()) return fail(ErrorKind::database, "it has no columns");
  std::vector<std::string> expressions;
  for (const db::ColumnInfo& column : table.source.columns)
    expressions.push_back(sampled_expression(column, survey.probe.dialect()));
  const std::size_t wanted = std::min(sample_rows, most_sampled_cells / table.columns.size());
  const ResultSet result =
      TRY(survey.probe.run(cat("SELECT ", join(expressions, ", "), " FROM ", table.relation, " t LIMIT ", wanted)));
  table.rows = std::ssize(result.rows);
  if (result.rows.size() == wanted) table.rows = TRY(survey.probe.count(cat(table.relation, " t")));
  if (table.rows > survey.checked_rows) {
    table.standing.note = cat("sampled: key and joins were checked on ", counted(survey.checked_rows, "row"), " of ",
                              counted(table.rows, "row"), "; validate checks all");
  } else if (table.rows > std::ssize(result.rows)) {
    table.standing.note = cat("guessed from a sample, then checked on all ", counted(table.rows, "row"));
  }
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    encode(result, column, table.columns[column].sample);
    if (survey.probe.dialect()->semantics.dynamic_types) settle_type(table.columns[column]);
    condense(table.columns[column]);
  }
  return {};
}

Status find_values(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  for (std::size_t position = 0; position < table.columns.size(); ++position) {
    if (!may_list(draft, index, position)) continue;
    DraftColumn& column = table.columns[position];
    const auto read = survey.probe.frequencies(Survey::whole(table, {position}), most_listed_values + 1);
    if (!read && read.error().kind != ErrorKind::cancelled) {
      draft.left_out.push_back(cat("the values of ", table.name, '.', column.name, ": ", read.error().message));
      continue;
    }
    const std::vector<Frequency> found = TRY(read);
    std::vector<std::string> values;
    for (const Frequency& frequency : found) values.push_back(frequency.value);
    if (values.size() <= most_listed_values && std::ranges::all_of(values, could_be_category) &&
        (is_closed(column, found, values) || names_kinds(draft, index, column)) &&
        !mart::looks_personal(table.name, column.name, values)) {
      const auto is_void = [](const std::string& value) { return has_a("void", name_words(value)); };
      if (ends_in_a("status", column.reading.meaning) && has_a("main_dealing", table.subject) &&
          std::ranges::any_of(values, is_void)) {
        column.standing = guess("rows of every status count, unless the table has a `filter`");
      }
      column.values = std::move(values);
    }
  }
  return {};
}

}  // namespace martlet::profile
