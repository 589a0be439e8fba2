// Matches words, values and metrics.
#include "meaning/vocabulary.h"
#include "base/text.h"

#include <algorithm>

namespace martlet::meaning {
namespace {

constexpr std::size_t most_values_shown = 12;

// In letters.
constexpr std::size_t shortest_stem = 3;
constexpr std::size_t telling_prefix = 5;

std::string_view stem(std::string_view word) {
  if (word.size() > shortest_stem && word.ends_with('s')) word.remove_suffix(1);
  for (const std::string_view ending : {"ing", "ment", "ion", "ied", "ed", "al", "ie", "e", "y"}) {
    if (!word.ends_with(ending) || word.size() < ending.size() + shortest_stem) continue;
    word.remove_suffix(ending.size());
    break;
  }
  if (word.size() > shortest_stem && word.back() == word[word.size() - 2]) word.remove_suffix(1);
  return word;
}

using Columns = std::vector<mart::ColumnId>;

Columns as_set(Columns columns) {
  std::ranges::sort(columns);
  columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
  return columns;
}

// The aggregate call in a metric's SQL that uses the same function as the query's, under any coalesce or arithmetic.
const sql::Call* counterpart(const mart::Aggregation& metric, const sql::Call& call) {
  const sql::Call* found = nullptr;
  sql::walk(metric.sql.root(), [&](const sql::Expr& node) {
    const auto* own = node.as<sql::Call>();
    if (own != nullptr && own->distinct == call.distinct &&
        (own->function == call.function || (is_sum(own) && is_sum(&call)))) {
      found = own;
    }
    return found == nullptr;
  });
  return found;
}

// count(*) counts the rows of the table that fixes all the others.
bool counts_rows_of(Analysis& analysis, const Site& aggregate, mart::TableId table) {
  Grain& grain = analysis.grain(*aggregate.frame);
  return std::ranges::any_of(grain.tables(), [&](const Source* counted) {
    if (counted->table() != table) return false;
    for (; counted != nullptr && grain.is_finest(*counted); counted = counted->frame->reader) {
      if (counted->frame == aggregate.frame) return true;
      if (counted->frame->merges_rows()) break;
    }
    return false;
  });
}

}  // namespace

bool has_word(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(name_words(text),
                             [&](const std::string& word) { return std::ranges::contains(words, word); });
}

bool names_a_period(std::string_view name) {
  return has_word(name, {"year", "quarter", "month", "week", "day", "date", "period"});
}

bool same_stem(std::string_view a, std::string_view b) {
  a = stem(a);
  b = stem(b);
  return a == b || (std::min(a.size(), b.size()) >= telling_prefix && (a.starts_with(b) || b.starts_with(a)));
}

bool mentions(std::string_view question, std::string_view phrase) {
  const auto asked = name_words(question);
  const auto words = name_words(phrase);
  return !words.empty() && std::ranges::all_of(words, [&](const std::string& word) {
    return std::ranges::any_of(asked, [&](const std::string& other) { return same_stem(fold(word), fold(other)); });
  });
}

bool mentions(std::string_view question, const mart::Named& named) {
  return mentions(question, named.name) ||
         std::ranges::any_of(named.synonyms, [&](const std::string& synonym) { return mentions(question, synonym); });
}

std::string quoted_list(const std::vector<std::string>& values, std::string_view conjunction) {
  std::vector<std::string> shown;
  for (const std::string& value : values) {
    if (shown.size() == most_values_shown) {
      shown.push_back(cat(values.size() - most_values_shown, " more"));
      break;
    }
    shown.push_back(enclosed(one_line(value), '\''));
  }
  return list_of(shown, conjunction);
}

bool is_foreign_key(const mart::Mart& mart, mart::ColumnId column) {
  return std::ranges::any_of(mart.joins, [&](const mart::Join& join) {
    return join.from == column.table && std::ranges::contains(join.from_columns, column.column);
  });
}

bool computes(Analysis& analysis, const Site& aggregate, const mart::Aggregation& metric) {
  const sql::Call& call = *aggregate.as<sql::Call>();
  const sql::Call* own = counterpart(metric, call);
  if (own == nullptr) return false;
  Columns wanted;
  if (const sql::Expr* argument = first_argument(*own)) {
    sql::walk(*argument, [&](const sql::Expr& node) {
      if (const auto* reference = metric.sql.reference(node)) wanted.push_back(reference->column);
      return true;
    });
  }
  wanted = as_set(wanted);

  Columns read;
  if (const sql::Expr* argument = first_argument(call)) {
    for (const Term column : analysis.table_columns(analysis.term(*aggregate.frame, argument))) {
      read.push_back(*column.column_id());
    }
  }
  read = as_set(read);
  if (is_count(&call) && !call.distinct) {
    const auto& key = analysis.mart().tables[metric.table].key;
    const auto is_row = [&](const Columns& columns) {
      return columns.empty() || (key.size() == 1 && columns == Columns{{metric.table, key.front()}});
    };
    if (is_row(wanted)) return is_row(read) && (!read.empty() || counts_rows_of(analysis, aggregate, metric.table));
  }
  if (wanted.empty()) return false;
  return read == wanted || std::ranges::any_of(addends_of(analysis, aggregate), [&](const Addend& addend) {
           Columns factors;
           for (const Factor& factor : addend.factors) {
             const auto id = factor.term.column_id();
             if (!id || factor.passage != Passage::unchanged) return false;
             factors.push_back(*id);
           }
           return as_set(factors) == wanted;
         });
}

}  // namespace martlet::meaning
