// Finds rows that are totals of other rows in their table: "World" and "Europe" among countries, "All" among age
// groups.
#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.h"
#include "mart/personal.h"
#include "profile/structure/member_sums.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_members = 2'000;
constexpr std::size_t most_slices = 300;
constexpr std::size_t members_among_groups = 20;  // with fewer, "Europe" may be just one of several regions

struct Member {
  std::optional<std::string> name;
  double amount = 0;  // on the latest date
  bool coded = true;  // it has a code, where the table has a column of them
  bool is_total = false;
};

bool is_near(double a, double b, double tolerance) { return std::abs(a - b) <= tolerance * std::abs(b); }

bool names_whole(const std::string& name) {
  const Words words = singular_words(name);
  if (words.empty() || words.size() > 4) return false;
  return only_of("grand_total", words) || is_a("grand_total_opening", words.front()) || words.back() == "total";
}

bool names_group(const std::string& name) {
  const Words words = singular_words(name);
  return (has_a("group_of_places", words) || ends_in_a("subtotal", words)) && !is_a("single_place", join(words, "_"));
}

class TotalFinder {
 public:
  TotalFinder(const Draft& draft, DraftTable& table, const Columns& grain, std::size_t member, const Probe& probe)
      : draft_(draft), table_(table), grain_(grain), position_(member), column_(table.columns[member]), probe_(probe) {
    for (const DraftColumn& column : table.columns) {
      const bool adds =
          column.agg == mart::Agg::sum || column.agg == mart::Agg::level || column.agg == mart::Agg::running_total;
      if (adds && (amount_ == nullptr || column.sample.nulls < amount_->sample.nulls)) amount_ = &column;
    }
  }

  Status run() {
    TRY(read_members());
    if (members_.size() < 3 || members_.size() > most_members) return {};
    Member* whole = TRY(find_whole());
    if (whole != nullptr) whole->is_total = true;
    mark_groups(whole);
    if (whole != nullptr && amount_ != nullptr) keep_remainders(*whole);
    if (amount_ != nullptr) mark_exact_sums();
    write_filter();
    return {};
  }

 private:
  // A column of codes that each member has one of, or none.
  [[nodiscard]] const DraftColumn* code_column() const {
    const auto found = std::ranges::find_if(table_.columns, [&](const DraftColumn& other) {
      const auto at = static_cast<std::size_t>(&other - table_.columns.data());
      return &other != &column_ && has_a("code", other.reading.meaning) &&
             other.sample.distinct * 2 > column_.sample.distinct &&
             sampled_repeats(table_, {position_, at}, SIZE_MAX) == sampled_repeats(table_, {position_}, SIZE_MAX);
    });
    return found == table_.columns.end() ? nullptr : &*found;
  }

  Status read_members() {
    std::string amount = amount_ == nullptr ? "0" : probe_.qualified(amount_->name);
    if (table_.series && amount_ != nullptr) {
      const std::string time = probe_.qualified(table_.columns[table_.series->time].name);
      amount = cat("CASE WHEN ", time, " = (SELECT max(", time, ") FROM ", table_.relation, " t WHERE ", amount,
                   " IS NOT NULL) THEN ", amount, " END");
    }
    const DraftColumn* code = code_column();
    const ResultSet result =
        TRY(probe_.run(cat("SELECT member, sum(amount), count(code) FROM (SELECT ", probe_.qualified(column_.name),
                           " AS member, ", amount, " AS amount, ", code == nullptr ? "1" : probe_.qualified(code->name),
                           " AS code FROM ", table_.relation, " t) members GROUP BY member LIMIT ", most_members + 1)));
    for (const Row& row : result.rows) {
      members_.push_back({is_null(row[0]) ? std::nullopt : std::optional(to_text(row[0])),
                          to_double(row[1]).value_or(0), to_double(row[2]).value_or(0) > 0});
    }
    std::ranges::sort(members_, [](const Member& a, const Member& b) {
      return std::tie(b.amount, a.name) < std::tie(a.amount, b.name);
    });
    return {};
  }

  template <class Test>
  [[nodiscard]] double sum_where(Test test) const {
    double sum = 0;
    for (const Member& member : members_) sum += test(member) ? member.amount : 0;
    return sum;
  }

  // The member that is the total of all, by its name or by arithmetic alone.
  Result<Member*> find_whole() {
    if (amount_ == nullptr) {
      const auto named = std::ranges::find_if(members_, [](const Member& member) {
        return member.name && only_of("grand_total", singular_words(*member.name)) &&
               !singular_words(*member.name).empty();
      });
      return named == members_.end() || (grain_.size() < 2 && members_.size() < members_among_groups) ? nullptr
                                                                                                      : &*named;
    }
    Member& largest = members_.front();
    const double others = sum_where([&](const Member& member) { return &member != &largest; });
    if (largest.amount <= 0) return nullptr;
    if (largest.name && names_whole(*largest.name)) {
      const bool surely = only_of("grand_total", singular_words(*largest.name)) && largest.amount <= 2 * others &&
                          largest.amount >= 0.2 * others && largest.amount > members_[1].amount;
      if (surely || is_near(others, largest.amount, 0.02)) return &largest;
    }
    // Of three or four members, one may well be as large as the rest.
    if (largest.name && members_.size() < 5) return nullptr;
    return is_near(others, largest.amount, 0.002) && TRY(is_always_the_sum(largest)) ? &largest : nullptr;
  }

  // One member may be half of the whole by chance, but not on date after date.
  [[nodiscard]] Result<bool> is_always_the_sum(const Member& member) const {
    std::vector<std::string> slice;
    for (const std::size_t column : grain_) {
      if (column != position_) slice.push_back(probe_.qualified(table_.columns[column].name));
    }
    if (slice.empty()) return false;
    const std::string amount = probe_.qualified(amount_->name);
    const std::string test = cat(probe_.qualified(column_.name),
                                 member.name ? cat(" = ", probe_.dialect().quote_text(*member.name)) : " IS NULL");
    const ResultSet result =
        TRY(probe_.run(cat("SELECT sum(CASE WHEN ", test, " THEN ", amount, " END), sum(", amount, ") FROM ",
                           table_.relation, " t GROUP BY ", join(slice, ", "), " LIMIT ", most_slices)));
    std::set<double> totals;
    std::size_t misses = 0;
    for (const Row& row : result.rows) {
      const double own = to_double(row[0]).value_or(0);
      if (own == 0) continue;
      if (is_near(2 * own, to_double(row[1]).value_or(0), 0.002)) {
        totals.insert(own);
      } else {
        ++misses;
      }
    }
    return totals.size() >= 3 && misses * 5 <= totals.size();
  }

  // With no whole to check against, names must leave no doubt: "Union Square" and "World Economy" are no groups.
  [[nodiscard]] bool are_named_groups() const {
    const auto is_plainly_one = [](const Member& member) {
      const Words words = member.name ? singular_words(*member.name) : Words();
      return !words.empty() &&
             (ends_in_a("subtotal", words) || (only_of("great_region", words) && names_group(*member.name)));
    };
    return std::ranges::count_if(members_, is_plainly_one) >= 2;
  }

  // Subtotals: those named as groups, and those without a code where most have one.
  void mark_groups(const Member* whole) {
    const auto is_named = [](const Member& member) { return member.name && names_group(*member.name); };
    const std::size_t named = std::ranges::count_if(members_, is_named);
    const std::size_t coded = std::ranges::count(members_, true, &Member::coded);
    const bool among_many = members_.size() - named >= members_among_groups && named * 2 < members_.size() &&
                            (whole != nullptr || (named >= 3 && are_named_groups()));
    const auto is_group = [&](const Member& member) {
      return is_named(member) || (whole != nullptr && !member.coded && coded * 2 > members_.size());
    };
    // If the others add up to the whole as they are, none of them is a subtotal.
    const double all = sum_where([](const Member& member) { return !member.is_total; });
    const double plain = sum_where([&](const Member& member) { return !member.is_total && !is_group(member); });
    const bool can_compare = whole != nullptr && amount_ != nullptr;
    if (can_compare ? std::abs(plain - whole->amount) >= std::abs(all - whole->amount) : !among_many) return;
    for (Member& member : members_) member.is_total = member.is_total || is_group(member);
  }

  // What has no code but fills the gap to the whole, as "international transport" does, is a member after all.
  void keep_remainders(const Member& whole) {
    double gap = whole.amount - sum_where([](const Member& member) { return !member.is_total; });
    for (Member& member : members_) {
      if (!member.is_total || &member == &whole || (member.name && names_group(*member.name))) continue;
      if (member.amount <= 0 || member.amount > gap + 0.0001 * whole.amount || gap < 0.0001 * whole.amount) continue;
      member.is_total = false;
      gap -= member.amount;
    }
  }

  void mark_exact_sums() {
    if (members_.size() != column_.sample.distinct) return;
    const std::vector<std::string> sums = members_that_are_sums(table_, grain_, position_, *amount_);
    for (Member& member : members_) member.is_total |= std::ranges::contains(sums, member.name);
  }

  void write_filter() {
    std::vector<std::string> names;
    std::vector<std::string> literals;
    bool null_counts = false;
    bool null_is_total = false;
    for (const Member& member : members_) {
      if (!member.name) (member.is_total ? null_is_total : null_counts) = true;
      if (!member.name || !member.is_total) continue;
      names.push_back(*member.name);
      literals.push_back(probe_.dialect().quote_text(*member.name));
    }
    if (names.empty() && !null_is_total) return;
    std::ranges::sort(literals);
    const std::string name = draft_.sql_name(column_);
    std::string kept = names.empty() ? cat(name, " IS NOT NULL") : cat(name, " NOT IN (", join(literals, ", "), ')');
    if (null_counts) kept = cat('(', kept, " OR ", name, " IS NULL)");
    if (null_is_total) names.insert(names.begin(), cat("no ", column_.name));
    if (const std::size_t count = names.size(); count > 3) {
      names.resize(2);
      names.push_back(cat(count - 2, " more"));
    }
    table_.leave_out(kept, cat("rows that are totals of others (", list_of(names, "and"), ')'));
    column_.has_totals = true;
    const auto is_world = [](const Member& member) {
      return member.is_total && iequals(member.name.value_or(""), "world");
    };
    if (std::ranges::any_of(members_, is_world) && only_of("any_place", column_.reading.meaning) &&
        !table_.has_column("country")) {
      column_.synonyms.emplace_back("country");
    }
  }

  const Draft& draft_;
  DraftTable& table_;
  const Columns& grain_;
  std::size_t position_;
  DraftColumn& column_;
  const Probe& probe_;
  const DraftColumn* amount_ = nullptr;
  std::vector<Member> members_;  // the largest first
};

// The columns that tell a table of figures' rows apart. None for a table of events or of records with ids.
Columns grain_columns(const DraftTable& table) {
  if (table.series) {
    Columns columns = table.series->things;
    columns.push_back(table.series->time);
    return columns;
  }
  Columns key = table.key_columns();
  if (key.size() > 1) return key;
  if (!key.empty() && !table.columns[key[0]].reading.says("code") && table.columns[key[0]].is_identifier()) return {};
  const auto named = std::ranges::find_if(table.columns, [](const DraftColumn& column) {
    return column.type == Type::text && !column.is_identifier() && column.sample.unique();
  });
  if (named == table.columns.end() || table.rows > static_cast<std::int64_t>(most_members)) return {};
  return {static_cast<std::size_t>(named - table.columns.begin())};
}

// The column of names that goes with a column of codes.
std::size_t named_twin(const DraftTable& table, std::size_t code) {
  for (std::size_t other = 0; other < table.columns.size() && table.columns[code].is_identifier(); ++other) {
    const DraftColumn& column = table.columns[other];
    if (column.type == Type::text && !column.is_identifier() &&
        column.sample.distinct ==
            table.columns[code].sample.distinct + (table.columns[code].sample.nulls > 0 ? 1 : 0) &&
        sampled_repeats(table, {code, other}, SIZE_MAX) == sampled_repeats(table, {code}, SIZE_MAX)) {
      return other;
    }
  }
  return code;
}

}  // namespace

Status find_total_rows(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  if (std::ranges::contains(draft.joins, index, &DraftJoin::to)) return {};
  Columns grain = grain_columns(table);
  for (std::size_t& column : grain) column = named_twin(table, column);
  for (const std::size_t member : grain) {
    const DraftColumn& column = table.columns[member];
    if (column.type != Type::text || column.sample.distinct > most_members || draft.refers(index, member) ||
        mart::looks_personal(table.name, column.name)) {
      continue;
    }
    TRY(TotalFinder(draft, table, grain, member, survey.probe).run());
  }
  return {};
}

}  // namespace martlet::profile
