// Decides how much of each table is read to find a question's names, by the caller's number of rows in it:
//   small   every list is read at once, but for long ones, which are searched and then read when that fails
//   medium  the first rows are read; the rest are searched, and every list is read when that fails
//   large   the first rows are read; the rest are searched by an index, or as far as a medium table would go. All of
//           them are searched only where the answer's own query would have to read them
#include "english/values/values.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "english/values/value_queries.h"
#include "sql/rules/semantics.h"

namespace martlet::english {
namespace {

constexpr std::size_t fields_to_a_query = 40;

enum class TableSize : std::uint8_t { small, medium, large };

// A field whose values are not all among the short lists.
struct OpenField {
  NameField field;
  TableSize size = TableSize::small;
  std::shared_ptr<const ValueIndex> sample;  // from its first rows, if those have a short list
  std::shared_ptr<const ValueIndex> whole;
  bool numbered = false;  // each value in its first rows has a digit, as codes do
  bool needed = false;
  bool tried = false;  // to read it whole
};

void add_list(ValueIndex& index, const NameField& field, std::vector<std::string> values, bool categorical) {
  ValueSource source = field.source;
  source.categorical = categorical && values.size() <= Values::few;
  // A computed field's type is not known, so what looks like a number or a truth may not be text at all.
  if (!column_of(source.field)) {
    std::erase_if(values,
                  [](const std::string& text) { return parse_double(text) || text == "true" || text == "false"; });
  }
  index.add(source, field.table, values);
}

std::shared_ptr<const ValueIndex> index_of_list(const NameField& field, std::vector<std::string> values,
                                                bool categorical) {
  auto index = std::make_shared<ValueIndex>();
  add_list(*index, field, std::move(values), categorical);
  return index;
}

// Nothing where a query met a limit, which costs some names but not the answer.
template <class T>
Result<std::optional<T>> unless_limited(Result<T> result) {
  if (result) return std::optional(*std::move(result));
  if (result.error().kind == ErrorKind::limit) return std::nullopt;
  return std::unexpected(std::move(result).error());
}

// It reads a column many times as fast as the others do, and reads no other column to do so.
bool scans_quickly(const mart::Mart& mart) { return mart.dialect->semantics.columnar; }

// The label of a table that others refer to, or any field of a table that stands alone.
bool has_no_other_home(const OpenField& open, const mart::Mart& mart) {
  const bool refers = std::ranges::contains(mart.joins, open.field.table, &mart::Join::from);
  if (!std::ranges::contains(mart.joins, open.field.table, &mart::Join::to)) return !refers;
  return open.field.source.names_a_row && !(refers && open.numbered);
}

// One question's searches, in the fields that are not held whole.
class QuestionSearch {
 public:
  QuestionSearch(tools::Session& session, std::vector<OpenField> fields, std::vector<std::string> phrases)
      : session_(session), mart_(session.mart()), phrases_(std::move(phrases)) {
    for (OpenField& field : fields) targets_.push_back({std::move(field)});
    // A name among the first rows is sought too, since a later row may have it in another case.
    for (const std::string& phrase : std::vector(phrases_)) {
      const std::string key = value_key(phrase);
      for (Target& target : targets_) {
        Senses senses;
        if (target.sample) target.sample->find(key, senses);
        target.in_sample = target.in_sample || !senses.empty();
        for (const Sense& sense : senses) phrases_.push_back(sense.spelling);
      }
    }
  }

  Status run(Values::Depth depth, std::span<const Field> named) {
    const bool all = depth == Values::Depth::all;
    const auto is_wanted = [&](const Target& target) { return all || target.in_sample || is_usual_label(target); };
    const auto is_quick = [&](const Target& target) { return target.size != TableSize::large || scans_quickly(mart_); };
    for (Target& target : targets_) {
      if (is_wanted(target) && is_quick(target)) {
        TRY(search({&target}, {.any_case = true}));
      } else if (!target.field.indexed_column.empty() && !target.in_sample &&
                 (all || target.field.source.names_a_row)) {
        TRY(search({&target}, {}));
      }
    }
    TRY(search_each_table(is_wanted, {.most_rows = Values::medium_table}));
    if (!all) return {};
    const bool found = found_more();
    const auto is_last_resort = [&](const Target& target) {
      return target.found.empty() && !target.in_sample &&
             (is_named(target, named) || (!found && has_no_other_home(target, mart_)));
    };
    return search_each_table(is_last_resort, {});
  }

  // Whether it found a name that Depth::usual would not have.
  [[nodiscard]] bool found_more() const {
    return std::ranges::any_of(targets_, [&](const Target& target) {
      return !target.found.empty() && !target.in_sample && !is_usual_label(target);
    });
  }

  void add_to(ValueIndexes& indexes) {
    for (Target& target : targets_) {
      std::vector<std::string> values = target.sample ? target.sample->values() : std::vector<std::string>();
      const std::size_t known = values.size();
      for (std::string& value : target.found) {
        if (!std::ranges::contains(values, value)) values.push_back(std::move(value));
      }
      if (values.size() > known) {
        indexes.push_back(index_of_list(target.field, std::move(values), target.sample != nullptr));
      } else if (target.sample) {
        indexes.push_back(target.sample);
      }
    }
  }

 private:
  struct Target : OpenField {
    bool in_sample = false;
    bool searched_whole = false;
    std::vector<std::string> found;
  };

  // A code is no word, so a question that has one comes to Depth::all.
  static bool is_usual_label(const Target& target) {
    return target.field.source.names_a_row && (target.size != TableSize::large || !target.numbered);
  }

  static bool is_named(const Target& target, std::span<const Field> named) {
    const ValueSource& source = target.field.source;
    return std::ranges::contains(named, source.field) ||
           (source.names_a_row && std::ranges::contains(named, Field{Field::Entity{target.field.table}}));
  }

  Status search_each_table(const auto& is_wanted, const NameSearch& how) {
    std::vector<Target*> together;
    for (Target& target : targets_) {
      if (target.searched_whole || !is_wanted(target)) continue;
      if (!together.empty() && together.front()->field.from != target.field.from)
        TRY(search(std::exchange(together, {}), how));
      together.push_back(&target);
    }
    return together.empty() ? Status() : search(together, how);
  }

  Status search(const std::vector<Target*>& targets, const NameSearch& how) {
    std::vector<NameField> fields;
    for (const Target* target : targets) fields.push_back(target->field);
    auto lists = TRY(unless_limited(search_names(session_, fields, phrases_, how)));
    for (std::size_t at = 0; at < targets.size(); ++at) {
      if (lists) targets[at]->found.append_range((*lists)[at]);
      targets[at]->searched_whole = !how.most_rows;
    }
    return {};
  }

  tools::Session& session_;
  const mart::Mart& mart_;
  std::vector<std::string> phrases_;
  std::vector<Target> targets_;
};

// What is held of one caller's names.
class HeldNames {
 public:
  HeldNames(const Schema& schema, tools::Session& session) : schema_(schema), session_(session) {}

  Status read_short_lists() {
    std::vector<NameField> fields;
    for (NameField& field : name_fields(schema_)) {
      if (is_costly_to_start(field.table)) {
        put_off_.push_back(std::move(field));
      } else {
        fields.push_back(std::move(field));
      }
    }
    return read_tables(fields);
  }

  Status read_long_lists(Values::Depth depth) {
    const bool all = depth == Values::Depth::all;
    if (all) {
      TRY(read_tables(put_off_));
      put_off_.clear();
    }
    for (OpenField& open : open_) {
      if (open.size == TableSize::large || open.tried || (!all && !open.field.source.names_a_row)) continue;
      // One question is answered sooner by asking for its own phrases. The list is read if they fail, or for the next.
      if (std::exchange(open.needed, true) || all) TRY(read_long_list(open));
    }
    return {};
  }

  // For accents, punctuation and typos, which no search finds. False if there was nothing more to read.
  Result<bool> read_lists_of_large_tables() {
    bool read = false;
    for (OpenField& open : open_) {
      if (open.tried || !scans_quickly(schema_.mart()) || !has_no_other_home(open, schema_.mart())) continue;
      TRY(read_long_list(open));
      read = read || open.whole;
    }
    return read;
  }

  // Gives the fields that are not held whole.
  std::vector<OpenField> add_to(ValueIndexes& indexes) const {
    indexes.append_range(short_lists_);
    std::vector<OpenField> unheld;
    for (const OpenField& open : open_) {
      if (open.whole) {
        indexes.push_back(open.whole);
      } else {
        unheld.push_back(open);
      }
    }
    return unheld;
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_ + (open_.size() + put_off_.size()) * 2 * sizeof(OpenField); }

  [[nodiscard]] std::vector<TableId> partly_searched() const {
    std::vector<TableId> tables;
    for (const OpenField& open : open_) {
      const bool partly = open.size == TableSize::large && !scans_quickly(schema_.mart());
      if (partly && !std::ranges::contains(tables, open.field.table)) tables.push_back(open.field.table);
    }
    return tables;
  }

 private:
  [[nodiscard]] const db::TableInfo* stored(TableId table) const {
    const auto* index = std::get_if<std::size_t>(&schema_.mart().tables[table].origin);
    return index != nullptr ? &schema_.mart().schema.tables[*index] : nullptr;
  }
  [[nodiscard]] bool is_huge(TableId table) const {
    return stored(table) != nullptr && std::cmp_greater(stored(table)->estimated_rows, 5 * Values::medium_table);
  }
  [[nodiscard]] bool is_scoped(TableId table) const { return !schema_.policy().scope(table).where.empty(); }

  // With no index to lead to the caller's rows of a fact table, finding the first of them may take a scan of it all.
  [[nodiscard]] bool is_costly_to_start(TableId id) const {
    const mart::Table& table = schema_.mart().tables[id];
    if (!is_huge(id) || !is_scoped(id) || schema_.is_people(id) ||
        !std::ranges::contains(schema_.mart().joins, id, &mart::Join::from))
      return false;
    return table.tenancy.kind != mart::Tenancy::Kind::column || !schema_.policy().caller().tenant ||
           !std::ranges::contains(stored(id)->indexed_columns, table.columns[table.tenancy.column].name);
  }

  Status read_tables(std::span<const NameField> fields) {
    for (std::size_t first = 0; first < fields.size(); first += fields_to_a_query) {
      const auto some = fields.subspan(first, std::min(fields_to_a_query, fields.size() - first));
      std::optional<FirstRows> read;
      if (bytes_ < Values::most_bytes)
        read = TRY(unless_limited(read_first_rows(session_, some, Values::first_rows + 1, Values::short_list)));
      if (read) {
        TRY(take_first_rows(some, *read, fields));
      } else {
        for (const NameField& field : some) open_.push_back({.field = field, .size = TableSize::large});
      }
    }
    return {};
  }

  Status take_first_rows(std::span<const NameField> fields, FirstRows& read, std::span<const NameField> all_fields) {
    auto index = std::make_shared<ValueIndex>();
    for (std::size_t first = 0, last = 0; first < fields.size(); first = last) {
      while (last < fields.size() && fields[last].from == fields[first].from) ++last;
      const auto some = fields.subspan(first, last - first);
      TableSize size = TableSize::small;
      if (read.rows[first] > Values::first_rows) {
        const auto width = std::ranges::count(all_fields, some.front().from, &NameField::from);
        size = TRY(read_on(some, static_cast<std::size_t>(width), std::span(read.lists).subspan(first)));
      }
      for (std::size_t at = first; at < last; ++at) take_list(fields[at], size, std::move(read.lists[at]), *index);
    }
    bytes_ += index->bytes();
    short_lists_.push_back(std::move(index));
    return {};
  }

  // Sizes a table that goes on past its first rows. If it is small after all, its whole lists replace those given.
  Result<TableSize> read_on(std::span<const NameField> fields, std::size_t width,
                            std::span<std::vector<std::string>> lists) {
    constexpr std::size_t times_quicker = 5;
    const std::size_t scale = scans_quickly(schema_.mart()) ? times_quicker : 1;
    const std::size_t medium = Values::medium_table * scale;
    if (is_huge(fields.front().table) && !is_scoped(fields.front().table)) return TableSize::large;
    const std::size_t rows =
        TRY(unless_limited(count_rows(session_, fields.front().from, medium + 1))).value_or(SIZE_MAX);
    if (rows > medium) return TableSize::large;
    if (rows * width > Values::small_table * scale) return TableSize::medium;
    auto read = TRY(unless_limited(read_first_rows(session_, fields, medium, Values::short_list)));
    if (!read) return TableSize::medium;
    std::ranges::move(read->lists, lists.begin());
    return TableSize::small;
  }

  void take_list(const NameField& field, TableSize size, std::vector<std::string> values, ValueIndex& short_lists) {
    const bool is_short = values.size() <= Values::short_list;
    if (is_short && size == TableSize::small) return add_list(short_lists, field, std::move(values), true);
    const auto has_digit = [](const std::string& value) { return std::ranges::any_of(value, is_digit); };
    OpenField& open = open_.emplace_back(field, size);
    open.numbered = !values.empty() && std::ranges::all_of(values, has_digit);
    if (!is_short) return;
    open.sample = index_of_list(field, std::move(values), true);
    bytes_ += open.sample->bytes();
  }

  Status read_long_list(OpenField& open) {
    if (bytes_ < Values::most_bytes) {
      auto read = TRY(unless_limited(read_first_rows(session_, {&open.field, 1}, INT32_MAX, Values::long_list)));
      if (read && read->lists.front().size() <= Values::long_list) {
        open.whole = index_of_list(open.field, std::move(read->lists.front()), true);
        bytes_ += open.whole->bytes();
        if (open.sample) bytes_ -= std::exchange(open.sample, nullptr)->bytes();
      }
    }
    open.tried = true;
    return {};
  }

  const Schema& schema_;
  tools::Session& session_;
  ValueIndexes short_lists_;
  std::vector<OpenField> open_;
  std::vector<NameField> put_off_;  // until Depth::all
  std::size_t bytes_ = 0;
};

}  // namespace

struct Values::Store {
  const Schema& schema;
  tools::Session& session;
  std::mutex mutex;
  std::unique_ptr<HeldNames> held;
  double read_at_ms = 0;
  std::atomic<std::size_t> bytes = 0;
};

Values::Values(const Schema& schema, tools::Session& session) : store_(std::make_unique<Store>(schema, session)) {}
Values::~Values() = default;

Result<ValueIndexes> Values::indexes(Depth depth, Candidates candidates, std::span<const Field> named) {
  Store& store = *store_;
  std::unique_lock lock(store.mutex);
  if (!store.held || monotonic_ms() - store.read_at_ms > fresh_for_ms) {
    auto fresh = std::make_unique<HeldNames>(store.schema, store.session);
    TRY(fresh->read_short_lists());
    store.held = std::move(fresh);
    store.read_at_ms = monotonic_ms();
  }
  if (const Status read = store.held->read_long_lists(depth); !read) {
    store.held.reset();  // it may have stopped halfway through a table
    return std::unexpected(read.error());
  }
  store.bytes = store.held->bytes();
  ValueIndexes found;
  std::vector<OpenField> unheld = store.held->add_to(found);
  lock.unlock();
  if (unheld.empty()) return found;
  QuestionSearch search(store.session, std::move(unheld), candidates());
  TRY(search.run(depth, named));
  if (depth == Depth::all && !search.found_more()) {
    lock.lock();
    const bool read_more = store.held && TRY(store.held->read_lists_of_large_tables());
    lock.unlock();
    if (read_more) return indexes(depth, candidates, named);
  }
  search.add_to(found);
  return found;
}

std::vector<TableId> Values::partly_searched() const {
  const std::scoped_lock lock(store_->mutex);
  return store_->held ? store_->held->partly_searched() : std::vector<TableId>();
}

std::size_t Values::bytes() const { return store_->bytes; }

}  // namespace martlet::english
