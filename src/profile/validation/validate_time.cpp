// A query for the rows that contradict each claim.
#include "profile/validation/validate_time.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/rows.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "sql/rules/spelling.h"

namespace martlet::profile {
namespace {

using metrics::Sql;

class TimeChecks {
 public:
  TimeChecks(const mart::Mart& mart, mart::TableId id, const std::string& relation)
      : mart_(mart), id_(id), table_(mart.tables[id]), from_(relation + " t") {}

  std::vector<CountedCheck> all() && {
    if (table_.validity) add_validity(*table_.validity);
    if (table_.grain && table_.time->table == id_) add_grain(table_.time->column);
    for (std::size_t index = 0; index < table_.columns.size(); ++index) {
      if (table_.columns[index].agg == mart::Agg::running_total) add_running_total(index);
      if (table_.columns[index].date_of) add_dated_status(index);
    }
    return std::move(checks_);
  }

  // The rows whose range reaches into that of the next with the same `key`.
  [[nodiscard]] std::string overlaps(const mart::Range& range, const std::vector<std::size_t>& key) const {
    const Sql start = column(range.start);
    const Sql next{"next_start", sql::Precedence::atom, start.type};
    const Sql end{"own_end", sql::Precedence::atom, column(range.end).type};
    const std::string window =
        cat(" OVER (", partition(key), "ORDER BY ", mart_.dialect->spelling.ordering(start, start.text, false, true),
            ", ", metrics::ordering({open_as_null(range)}, false, mart_.dialect), ')');
    return cat("(SELECT ", open_as_null(range), " AS own_end, lead(", start.text, ')', window, " AS next_start FROM ",
               from_, ") ranges WHERE next_start IS NOT NULL AND (own_end IS NULL OR ",
               compare(end, range.end_included ? ">=" : ">", next), ')');
  }

 private:
  [[nodiscard]] Sql column(std::size_t index) const {
    const mart::Column& own = table_.columns[index];
    return {cat("t.", mart_.dialect.quote_name(own.name)), sql::Precedence::atom,
            metrics::stored_type(own, mart_.dialect), true, own.date_form};
  }

  [[nodiscard]] std::string columns(const std::vector<std::size_t>& indexes) const {
    std::vector<std::string> names;
    for (const std::size_t index : indexes) names.push_back(column(index).text);
    return join(names, ", ");
  }

  [[nodiscard]] std::string partition(const std::vector<std::size_t>& key) const {
    return key.empty() ? "" : cat("PARTITION BY ", columns(key), ' ');
  }

  [[nodiscard]] std::string compare(const Sql& left, std::string_view op, const Sql& right) const {
    return (is_time(left.type) ? metrics::compared_times(left, op, right, mart_.dialect)
                               : metrics::compared(left, op, right))
        .text;
  }

  [[nodiscard]] std::string open_as_null(const mart::Range& range) const {
    const Sql end = column(range.end);
    if (!range.open_end) return end.text;
    return cat("CASE WHEN ", metrics::truncated(end, query::TimeGrain::day, mart_).text, " <> ",
               metrics::date_literal(*range.open_end, mart_.dialect).text, " THEN ", end.text, " END");
  }

  void add(std::string_view check, std::size_t index, std::string offenders, std::string fault) {
    checks_.push_back(
        {check, mart_.full_name({id_, index}), table_.columns[index].place, std::move(offenders), std::move(fault)});
  }

  void add_validity(const mart::Validity& validity) {
    const mart::Range& range = validity.range;
    const Sql end{open_as_null(range), sql::Precedence::atom, column(range.end).type};
    add("validity", range.end, cat(from_, " WHERE ", compare(end, "<", column(range.start))),
        "with an end before the start");
    if (validity.key.empty()) return;
    add("history", range.end, overlaps(range, validity.key),
        range.end_included ? "still in force when the next version starts; is \"end_included\" right?"
                           : "still in force when the next version starts");
    const auto flag = validity.current ? validity.current->only_column() : std::nullopt;
    if (!flag) return;
    add("history", flag->column,
        cat("(SELECT row_number() OVER (", partition(validity.key), ") AS place FROM ", from_, " WHERE ",
            column(flag->column).text, ") versions WHERE place > 1"),
        "marked as current beside another version");
    add("history", flag->column, cat(from_, " WHERE ", end.text, " IS NULL AND NOT ", column(flag->column).text),
        "with no end, and not marked as current");
  }

  void add_grain(std::size_t index) {
    const Sql time = column(index);
    if (time.date_form == DateForm::date) {
      // Weeks may start on any day, so it is enough that no span has two dates.
      const std::string day = metrics::truncated(time, query::TimeGrain::day, mart_).text;
      const std::string span = metrics::truncated(time, metrics::time_grain(*table_.grain), mart_).text;
      return add("grain", index,
                 cat("(SELECT dense_rank() OVER (PARTITION BY ", span, " ORDER BY ", day, ") AS place FROM ", from_,
                     ") dates WHERE place > 1"),
                 cat("on a second date within one ", mart::grain_name(*table_.grain)));
    }
    const std::string text = metrics::as_text(time, mart_.dialect).text;
    const bool yearly = time.date_form == DateForm::year;
    const bool dashed = time.type == Type::text;
    std::string sound = cat("length(", text, ") >= 4 AND substr(", text, ", 1, 4) BETWEEN '1000' AND '2999'");
    if (!dashed) sound += cat(" AND length(", text, ") = ", yearly ? 4 : 6);
    if (!yearly) sound += cat(" AND substr(", text, dashed ? ", 5, 3) IN (" : ", 5, 2) IN (");
    for (int month = 1; !yearly && month <= 12; ++month)
      sound +=
          cat(mart_.dialect.quote_text(cat(dashed ? "-" : "", month < 10 ? "0" : "", month)), month < 12 ? ", " : ")");
    add("grain", index, cat(from_, " WHERE NOT (", sound, ')'),
        yearly   ? "with no year of four digits"
        : dashed ? "with no month as YYYY-MM"
                 : "with no month as YYYYMM");
  }

  // Corrections make a true running total fall now and then, and a daily figure falls about as often as it rises.
  void add_running_total(std::size_t index) {
    if (!table_.time || table_.time->table != id_) return;
    const std::string value = column(index).text;
    const std::string steps =
        cat("SELECT ", value, " - lag(", value, ") OVER (", partition(table_.columns[index].window_groupings),
            "ORDER BY ", column(table_.time->column).text, ") AS rise FROM ", from_);
    add("running_total", index,
        cat("(SELECT rise, count(CASE WHEN rise < 0 THEN 1 END) OVER () AS falls, count(CASE WHEN rise > 0 THEN 1 END) "
            "OVER () AS rises, sum(CASE WHEN rise < 0 THEN rise ELSE rise * ",
            small_correction, " END) OVER () AS spare FROM (", steps,
            ") steps) counted WHERE rise < 0 AND falls * 4 > rises AND spare < 0"),
        "below the one before, which is too many for a running total; is \"window_groupings\" right?");
  }

  void add_dated_status(std::size_t index) {
    const mart::DatedStatus& status = *table_.columns[index].date_of;
    const Sql tested = column(status.column);
    std::vector<std::string> values;
    for (const std::string& value : status.values)
      values.push_back(metrics::literal(value, tested.type, mart_.dialect).value_or(Sql{"NULL"}).text);
    add("date_of", index,
        cat(from_, " WHERE ", tested.text, " IN (", join(values, ", "), ") AND ", column(index).text, " IS NULL"),
        cat("with that ", table_.columns[status.column].name, " and no date"));
  }

  const mart::Mart& mart_;
  mart::TableId id_;
  const mart::Table& table_;
  std::string from_;
  std::vector<CountedCheck> checks_;
};

}  // namespace

std::vector<CountedCheck> time_checks(const mart::Mart& mart, mart::TableId id, const std::string& relation) {
  return TimeChecks(mart, id, relation).all();
}

CountedCheck range_check(const mart::Mart& mart, const mart::Join& join, const std::string& relation) {
  const std::vector<std::size_t> key(join.to_columns.begin(), join.to_columns.end() - 1);
  return {"join", mart.full_name({join.to, join.range->start}), join.place,
          TimeChecks(mart, join.to, relation).overlaps(*join.range, key), "whose range overlaps the next"};
}

}  // namespace martlet::profile
