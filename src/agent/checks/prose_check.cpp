// Takes the citations and the rows' own names out of the prose, and looks for a source of each figure that is left.
#include "agent/checks/prose_check.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "agent/checks/attribution.h"
#include "agent/checks/quantities.h"
#include "base/text.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

using Kind = Quantity::Kind;

constexpr std::size_t most_rows_compared = 6, most_columns_compared = 8, most_thresholds = 8;
// A number in a longer cell is someone's remark, which anyone who can write a row could have put there.
constexpr std::size_t longest_label = 24;

// "menu#3" is not the id that "old-menu#3", "south/menu#3" or "menu#3-2" gives.
bool is_in_longer_id(const std::string& text, std::size_t at, std::size_t end) {
  return (at > 1 && (text[at - 1] == '-' || text[at - 1] == '/') && tools::is_word_character(text[at - 2])) ||
         (text[end] == '-' && is_digit(text[end + 1]));
}

// Replaces each place where `phrase` stands as whole words. Both are folded.
bool take_out(std::string& text, std::string_view phrase) {
  bool found = false;
  for (auto at = text.find(phrase); !phrase.empty() && at != std::string::npos; at = text.find(phrase, at + 1)) {
    const std::size_t end = at + phrase.size();
    if ((at > 0 && tools::is_word_character(text[at - 1])) || tools::is_word_character(text[end])) continue;
    // The "4" of "store 4.5" goes on.
    if (is_digit(phrase.back()) && (text[end] == '.' || text[end] == ',') && is_digit(text[end + 1])) continue;
    if (phrase.contains('#') && is_in_longer_id(text, at, end)) continue;
    text.replace(at, phrase.size(), ";");
    found = true;
  }
  return found;
}

// "[source: menu#3 and menu#4]", once its ids have been taken out.
bool only_leads_to_ids(const std::string& inside) {
  const auto leads = [](const std::string& word) {
    return tools::is_among(word, " source sources see section sections and ");
  };
  return inside.contains(';') && std::ranges::all_of(name_words(inside), leads);
}

// What is left in square brackets, or has the shape of an id.
std::vector<std::string> take_other_citations(std::string& text) {
  std::vector<std::string> found;
  for (auto open = text.find('['); open != std::string::npos; open = text.find('[', open + 1)) {
    const auto close = text.find(']', open);
    if (close == std::string::npos) break;
    const std::string inside = text.substr(open + 1, close - open - 1);
    if (std::ranges::any_of(inside, tools::is_word_character) && !only_leads_to_ids(inside))
      found.emplace_back(trim(replace_all(replace_all(inside, ";,", ""), ";", "")));
    text.replace(open, close - open + 1, ";");
  }
  for (auto mark = text.find('#', 1); mark != std::string::npos; mark = text.find('#', mark + 1)) {
    if (!tools::is_word_character(text[mark - 1])) continue;
    const std::size_t begin = text.find_last_of(" \n(", mark) + 1;
    const std::size_t size = text.find_first_of(" \n),.", mark) - begin;
    found.push_back(text.substr(begin, size));
    text.replace(begin, size, ";");
    mark = begin;
  }
  return found;
}

Quantity stated_by(const StatedNumber& figure) {
  if (figure.unit == StatedNumber::Unit::percent) return {figure.value / 100, Kind::fraction};
  if (figure.unit == StatedNumber::Unit::minor) return {figure.value, Kind::amount, 2};
  return {figure.value, figure.unit == StatedNumber::Unit::money ? Kind::amount : Kind::plain};
}

Day day_of(Date date) { return {"", date.year(), date.month(), date.day()}; }

class Sources {
 public:
  // The question, or a cited section.
  void add_text(std::string_view text) {
    const Claims claims = add_names(text);
    for (const StatedNumber& figure : claims.figures) stated_.push_back(stated_by(figure));
  }

  // A period that the query bounds may be told by its last day, where the SQL has the day after.
  void add_periods(std::string_view text) {
    for (const Day& day : add_names(text).days) {
      if (const auto date = Date::of(day.year, day.month, day.day)) days_.push_back(day_of(date->plus_days(-1)));
    }
  }

  void add_day(Date date) { days_.push_back(day_of(date)); }

  // Takes the names that the rows hold out of the prose, so that "Route 66" is no figure.
  void add_rows(const tools::Answer& query, std::span<const double> typed, std::string& prose) {
    const ResultSet& result = query.result;
    row_count_ = result.rows.size();
    rows_.resize(row_count_);
    std::vector<Quantities> columns(result.columns.size());
    std::vector<std::pair<std::string, std::size_t>> names;
    std::map<std::pair<std::size_t, std::string>, double> alike;
    for (std::size_t row = 0; row < row_count_; ++row) {
      for (std::size_t column = 0; column < columns.size(); ++column) {
        const Value& cell = result.rows[row][column];
        if (const auto number = to_double(cell)) {
          if (std::ranges::contains(typed, *number)) continue;
          const auto format = query.formats.empty() ? metrics::ResultColumn() : query.formats[column];
          cells_.push_back(columns[column].emplace_back(quantity_of(cell, result.columns[column], format)));
          rows_[row].emplace_back(column, cells_.back());
        } else if (!is_null(cell)) {
          names.emplace_back(add_cell(cell), row);
          ++alike[{column, names.back().first}];
        }
      }
    }
    counts_.push_back({static_cast<double>(row_count_), Kind::amount});
    if (!result.truncated) {
      for (const Quantities& column : columns) add_totals(column, totals_);
      for (const auto& [value, count] : alike) counts_.push_back({count, Kind::amount});
    }
    find_named_rows(std::move(names), prose);
  }

  // Arithmetic is between rows that the prose speaks of, or else those at either end.
  void add_arithmetic_for(const std::vector<StatedNumber>& figures) {
    for (const StatedNumber& figure : figures) {
      const auto holds = [&](const Cells& row) {
        return std::ranges::any_of(row, [&](const auto& cell) { return is_exactly(figure, {&cell.second, 1}); });
      };
      if (const auto row = std::ranges::find_if(rows_, holds); row != rows_.end()) named_.insert(row - rows_.begin());
    }
    for (const std::size_t row : named_) {
      for (const auto& [column, cell] : rows_[row]) named_cells_.push_back(cell);
    }
    std::set<std::size_t> compared = named_;
    if (compared.size() < 2 && row_count_ > 0)
      compared.insert({0, std::min<std::size_t>(1, row_count_ - 1), row_count_ - 1});
    while (compared.size() > most_rows_compared) compared.erase(std::prev(compared.end()));
    for (const std::size_t row : compared) {
      for (const std::size_t other : compared) {
        if (other >= row) compare(row, other);
      }
    }
    compare_with_thresholds(figures);
  }

  [[nodiscard]] bool bear_out(const StatedNumber& figure) const {
    const auto in_year = [&](const Day& day) { return day.year == figure.value; };
    if (figure.may_be_year && std::ranges::any_of(days_, in_year)) return true;
    if (figure.is_place && figure.value >= 1 && figure.value <= static_cast<double>(row_count_)) return true;
    if (is_exactly(figure, stated_) || is_exactly(figure, cells_) || is_exactly(figure, counts_)) return true;
    if (figure.unit == StatedNumber::Unit::times && is_exactly(figure, derived_)) return true;
    // The narrowest first: a match among a few named cells is not spoilt by the crowd of all the others.
    return is_rounded(figure, named_cells_) || is_rounded(figure, cells_) || is_rounded(figure, totals_) ||
           is_rounded(figure, derived_);
  }

  [[nodiscard]] bool bear_out(const Day& day) const {
    const auto fits = [](int said, int known) { return said == 0 || said == known; };
    return std::ranges::any_of(days_, [&](const Day& known) {
      return fits(day.year, known.year) && day.month == known.month && fits(day.day, known.day);
    });
  }

  [[nodiscard]] bool bear_out(const std::string& code) const { return codes_.contains(code); }

 private:
  using Cells = std::vector<std::pair<std::size_t, Quantity>>;  // with their columns

  Claims add_names(std::string_view text) {
    Claims claims = claims_in(fold(text));
    days_.append_range(claims.days);
    codes_.insert(claims.codes.begin(), claims.codes.end());
    for (const StatedNumber& figure : claims.figures) {
      if (figure.may_be_year) days_.push_back({.year = static_cast<int>(figure.value)});
    }
    return claims;
  }

  // Gives it folded.
  std::string add_cell(const Value& cell) {
    const std::string text = to_text(cell);
    if (const auto* date = std::get_if<Date>(&cell)) {
      add_day(*date);
    } else if (Timestamp::parse(text)) {
      add_text(replace_all(text, "T", " "));
    } else if (std::holds_alternative<Nested>(cell)) {
      add_text(text);
    } else if (text.size() <= longest_label && std::ranges::any_of(text, is_digit)) {
      // "12 oz" and "$10 to $20" hold figures, where "Route 66" is a name.
      is_ascii_letter(text[0]) ? static_cast<void>(add_names(text)) : add_text(text);
    }
    return fold(trim(text));
  }

  void find_named_rows(std::vector<std::pair<std::string, std::size_t>> names, std::string& prose) {
    std::erase_if(names, [&](const auto& name) { return name.first.empty() || !tools::mentions(prose, name.first); });
    std::ranges::sort(names, std::greater(), [](const auto& name) { return name.first.size(); });
    for (const auto& [name, row] : names) {
      const bool is_words = std::ranges::any_of(name, is_ascii_letter) && !Timestamp::parse(upper(name));
      if (!is_words || take_out(prose, name)) named_.insert(row);
    }
  }

  void compare(std::size_t row, std::size_t other) {
    const auto first_of = [&](std::size_t at) {
      return std::span(rows_[at]).first(std::min(rows_[at].size(), most_columns_compared));
    };
    for (const auto& [column, cell] : first_of(row)) {
      for (const auto& [other_column, other_cell] : first_of(other)) {
        if (row == other ? column < other_column : column == other_column) add_arithmetic(cell, other_cell, derived_);
      }
    }
  }

  // "4 points above the 60% that the policy asks": the threshold must be in the prose too.
  void compare_with_thresholds(const std::vector<StatedNumber>& figures) {
    std::size_t thresholds = 0;
    for (const StatedNumber& figure : figures) {
      if (figure.may_be_year || !is_exactly(figure, stated_) || ++thresholds > most_thresholds) continue;
      for (const Quantity& cell : row_count_ == 1 ? cells_ : named_cells_) {
        const double gap = cell.value - stated_by(figure).value * std::pow(10, cell.minor_units);
        derived_.push_back({gap, cell.kind, cell.minor_units, true});
        if (figure.unit == StatedNumber::Unit::percent) derived_.push_back({gap * 100, Kind::amount, 0, true});
      }
    }
  }

  Quantities stated_, cells_, named_cells_, counts_, totals_, derived_;
  std::vector<Cells> rows_;
  std::set<std::size_t> named_;
  std::size_t row_count_ = 0;
  std::vector<Day> days_;
  std::set<std::string> codes_;
};

}  // namespace

ProseVerdict check_prose(std::string_view prose, const Evidence& evidence) {
  if (prose.size() > max_prose_bytes) return {.too_long = true};
  ProseVerdict verdict;
  Sources sources;
  std::string text = fold(prose);
  std::vector<const retrieval::Section*> sections;
  for (const retrieval::Section& section : evidence.retrieved) sections.push_back(&section);
  // "menu#3" ends "old-menu#3".
  std::ranges::stable_sort(sections, std::greater(), [](const auto* section) { return section->id.size(); });
  for (const retrieval::Section* section : sections) {
    if (!take_out(text, fold(section->id))) continue;
    verdict.cited.push_back(*section);
    sources.add_text(cat(section->document, '\n', section->heading, '\n', section->text));
  }
  sources.add_text(evidence.question);
  if (evidence.today) sources.add_day(*evidence.today);
  if (evidence.query != nullptr) {
    std::string given(evidence.question);
    for (const retrieval::Section& section : verdict.cited) given += '\n' + section.text;
    verdict.misplaced = misplaced_claims(text, *evidence.query, fold(given));
    sources.add_periods(cat(evidence.query->sql, '\n', join(evidence.query->reading, "\n")));
    sources.add_rows(*evidence.query, evidence.typed, text);
  }
  verdict.unknown_citations = take_other_citations(text);

  const Claims claims = claims_in(text);
  sources.add_arithmetic_for(claims.figures);
  for (const StatedNumber& figure : claims.figures) {
    if (!sources.bear_out(figure)) verdict.unsupported.push_back(figure.written);
  }
  for (const Day& day : claims.days) {
    if (!sources.bear_out(day)) verdict.unsupported.push_back(day.written);
  }
  for (const std::string& code : claims.codes) {
    if (!sources.bear_out(code)) verdict.unsupported.push_back(code);
  }
  return verdict;
}

}  // namespace martlet::agent
