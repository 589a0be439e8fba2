// Reads names from the caller's rows, in as few queries as their number allows.
#include "rules/values.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "metrics/compiler.h"
#include "query/calendar.h"
#include "sql/printer.h"

namespace martlet::rules {
namespace {

constexpr std::size_t fields_to_a_query = 40;

// A source, and the SQL that reads it: `SELECT text FROM from`.
struct Readable {
  ValueSource source;
  TableId table = 0;
  std::string text;
  std::string from;
};

class Survey {
 public:
  explicit Survey(const Terrain& terrain) : terrain_(terrain), mart_(terrain.mart()) {
    for (TableId table = 0; table < mart_.tables.size(); ++table) add_table(table);
    for (std::size_t id = 0; id < mart_.dimensions.size(); ++id) {
      const Field field{Field::Computed{id}};
      add_computed({.field = field, .names_a_row = terrain.has_word(field, "name")}, mart_.dimensions[id].sql);
    }
  }
  std::vector<Readable> take() { return std::move(found_); }

 private:
  [[nodiscard]] bool visible(const Field& field) const { return terrain_.access_of(field) == bind::Access::visible; }
  [[nodiscard]] std::string quoted(const Field& field) const {
    return sql::identifier(terrain_.name_of(field), mart_.dialect);
  }

  void add(const ValueSource& source, std::string_view expression, std::string from = {}) {
    const TableId table = terrain_.table_of(source.field);
    if (from.empty()) from = sql::identifier(mart_.tables[table].name, mart_.dialect);
    found_.push_back({source, table, cat("CAST(", expression, " AS VARCHAR)"), std::move(from)});
  }

  void add_table(TableId table) {
    const mart::Table& entry = mart_.tables[table];
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const Field field{ColumnId{table, index}};
      const mart::Column& column = entry.columns[index];
      if (column.type != Type::text || !column.values.empty() || !visible(field)) continue;
      if (terrain_.join_from({table, index})) continue;  // the table that it leads to has the same names
      add({.field = field, .names_a_row = terrain_.canonical(field) == Field{Field::Entity{table}}}, quoted(field));
    }
    if (entry.label && !entry.label->only_column()) add_computed({{Field::Entity{table}}, {}, true}, *entry.label);
    const auto given = terrain_.columns_about(table, "given_name");
    const auto family = terrain_.columns_about(table, "family_name");
    if (given.size() == 1 && family.size() == 1 && visible({given[0]}) && visible({family[0]})) {
      add({{given[0]}, Field{family[0]}, true}, cat(quoted({given[0]}), " || '\t' || ", quoted({family[0]})));
    }
  }

  void add_computed(const ValueSource& source, const mart::Expression& expression) {
    if (!visible(source.field)) return;
    if (std::ranges::all_of(expression.references, [](const auto& reference) { return reference.path.empty(); })) {
      return add(source, sql::print(expression.root(), mart_.dialect));
    }
    const query::BoundQuestion query{
        .listing = terrain_.table_of(source.field), .distinct = true, .columns = {{source.field}}};
    if (const auto compiled = metrics::compile(query, terrain_.policy(), query::today_without_caller(mart_))) {
      add(source, sql::identifier(compiled->columns[0].name, mart_.dialect), cat('(', compiled->sql, ") AS listed"));
    }
  }

  const Terrain& terrain_;
  const mart::Mart& mart_;
  std::vector<Readable> found_;
};

// The values of each field, in the order given. A list longer than `most` has been cut.
using Lists = std::vector<std::vector<std::string>>;

Result<Lists> read_lists(tools::Session& session, std::span<const Readable> fields, std::size_t most,
                         std::span<const std::string> only = {}) {
  std::vector<std::string> literals;
  for (const std::string& phrase : only) literals.push_back(cat("lower(", quote_text(phrase), ')'));
  std::vector<std::string> selects;
  for (const Readable& field : fields) {
    const std::string test = only.empty()
                                 ? cat("length(", field.text, ") <= ", Values::longest_value)
                                 : cat("lower(replace(", field.text, ", '\t', ' ')) IN (", join(literals, ", "), ')');
    selects.push_back(cat("SELECT ", selects.size(), " AS field, spelling FROM (SELECT DISTINCT ", field.text,
                          " AS spelling FROM ", field.from, " WHERE ", test, " LIMIT ", most + 1, ") AS spellings"));
  }
  tools::QueryOutcome outcome =
      session.query(join(selects, " UNION ALL "), {.meaning_checks = false, .max_rows = fields.size() * (most + 1)});
  if (outcome.error) return std::unexpected(*outcome.error);
  if (!outcome.succeeded()) return fail(ErrorKind::database, outcome.verdict.refusal->message);
  if (outcome.result.truncated) return fail(ErrorKind::limit, "there are too many names to read");
  Lists lists(fields.size());
  for (const Row& row : outcome.result.rows)
    lists[static_cast<std::size_t>(*to_double(row[0]))].push_back(to_text(row[1]));
  return lists;
}

void add_list(ValueIndex& index, const Readable& field, std::vector<std::string> values, bool whole) {
  ValueSource source = field.source;
  source.categorical = whole && values.size() <= Values::few;
  // A computed field's type is not known, so what looks like a number or a truth may not be text at all.
  if (!column_of(source.field)) {
    std::erase_if(values,
                  [](const std::string& text) { return parse_double(text) || text == "true" || text == "false"; });
  }
  index.add(source, field.table, values);
}

bool cancelled(const Result<Lists>& lists) { return !lists && lists.error().kind == ErrorKind::cancelled; }

}  // namespace

class Values::Store {
 public:
  Store(const Terrain& terrain, tools::Session& session) : terrain_(terrain), session_(session) {}

  Result<ValueIndexes> indexes(Depth depth, Candidates candidates) {
    std::unique_lock lock(mutex_);
    if (!short_lists_ || monotonic_ms() - read_at_ > fresh_for_ms) TRY(read_short_lists());
    ValueIndexes found{short_lists_};
    std::vector<Readable> to_probe;
    for (Large& large : large_) {
      if (depth == Depth::usual && !large.field.source.names_a_row) continue;
      // One question is answered sooner by asking for its own phrases. The list is read if they fail, or for the next.
      const bool first_need = !std::exchange(large.needed, true) && depth == Depth::usual;
      if (!large.tried && !first_need) TRY(read_long_list(large));
      if (large.index) {
        found.push_back(large.index);
      } else {
        to_probe.push_back(large.field);
      }
    }
    lock.unlock();
    if (to_probe.empty()) return found;
    if (const auto phrases = candidates(); !phrases.empty()) found.push_back(TRY(probe(to_probe, phrases)));
    return found;
  }

 private:
  struct Large {
    Readable field;
    bool needed = false;
    bool tried = false;
    std::shared_ptr<const ValueIndex> index;  // null for a field that is too large to hold
  };

  Status read_short_lists() {
    const std::vector<Readable> fields = Survey(terrain_).take();
    auto index = std::make_shared<ValueIndex>();
    std::vector<Large> large;
    for (std::size_t first = 0; first < fields.size(); first += fields_to_a_query) {
      const auto some = std::span(fields).subspan(first, std::min(fields_to_a_query, fields.size() - first));
      auto lists = read_lists(session_, some, short_list);
      if (!lists && lists.error().kind != ErrorKind::limit) return std::unexpected(lists.error());
      for (std::size_t i = 0; i < some.size(); ++i) {
        if (lists && (*lists)[i].size() <= short_list) {
          add_list(*index, some[i], std::move((*lists)[i]), true);
        } else {
          large.push_back({.field = some[i], .tried = !lists});
        }
      }
    }
    held_ = index->size();
    short_lists_ = std::move(index);
    large_ = std::move(large);
    read_at_ = monotonic_ms();
    return {};
  }

  Status read_long_list(Large& large) {
    if (held_ + long_list <= most_held) {
      auto lists = read_lists(session_, {&large.field, 1}, long_list);
      if (cancelled(lists)) return std::unexpected(lists.error());
      if (lists && lists->front().size() <= long_list) {
        auto index = std::make_shared<ValueIndex>();
        add_list(*index, large.field, std::move(lists->front()), true);
        held_ += index->size();
        large.index = std::move(index);
      }
    }
    large.tried = true;
    return {};
  }

  Result<std::shared_ptr<const ValueIndex>> probe(std::span<const Readable> fields,
                                                  std::span<const std::string> phrases) {
    auto index = std::make_shared<ValueIndex>();
    for (const Readable& field : fields) {
      add_list(*index, field, TRY(read_lists(session_, {&field, 1}, short_list, phrases)).front(), false);
    }
    return index;
  }

  const Terrain& terrain_;
  tools::Session& session_;
  std::mutex mutex_;
  std::shared_ptr<const ValueIndex> short_lists_;
  std::vector<Large> large_;
  std::size_t held_ = 0;
  double read_at_ = 0;
};

Values::Values(const Terrain& terrain, tools::Session& session) : store_(std::make_unique<Store>(terrain, session)) {}
Values::~Values() = default;

Result<ValueIndexes> Values::indexes(Depth depth, Candidates candidates) { return store_->indexes(depth, candidates); }

}  // namespace martlet::rules
