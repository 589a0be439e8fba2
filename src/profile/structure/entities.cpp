// Finds the things that a flat table repeats on its rows, such as orders over their lines and customers over their
// orders, and gives each a table of its own.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::int64_t entity_rows_checked = 500'000;
constexpr std::size_t most_entity_columns = 200;

// How a column stands to the rows that share a key.
enum class Sharing : std::uint8_t { varies, repeated, first_only };

struct Entity {
  std::size_t key = 0;
  Words noun;
  bool has_lines = false;  // it is made of the table's rows, as an order is; a customer is only named on them
  Columns copied;          // columns that are right on the flat table too
  Columns moved;           // and those that are not
  std::optional<std::size_t> label;

  [[nodiscard]] bool holds(std::size_t column) const {
    return std::ranges::contains(copied, column) || std::ranges::contains(moved, column);
  }
};

Sharing sharing_of(const ColumnSample& key, const ColumnSample& column) {
  std::vector<std::optional<std::uint16_t>> first(key.distinct + 1);
  bool repeated = true;
  bool first_only = true;
  bool continued = false;
  for (std::size_t row = 0; row < key.rows && (repeated || first_only); ++row) {
    auto& known = first[key.codes[row]];
    if (key.codes[row] == 0) continue;
    if (!known) {
      known = column.codes[row];
      continue;
    }
    repeated = repeated && column.codes[row] == *known;
    first_only = first_only && column.codes[row] == 0;
    continued = continued || *known != 0;
  }
  if (first_only && continued) return Sharing::first_only;
  return repeated && column.distinct > 0 ? Sharing::repeated : Sharing::varies;
}

bool names_it(const DraftColumn& column, const Words& noun) { return column.reading.says(noun.back()); }

bool is_label_of(const DraftColumn& column, const Words& noun) {
  const Words owner = without("label", column.reading.meaning);
  return column.type == Type::text && same_words(owner, noun);
}

// Whether a number that never differs within one key belongs to that thing, and not to each row.
bool is_own_amount(const DraftColumn& key, const DraftColumn& column, const Entity& entity) {
  const Words& words = column.reading.meaning;
  if (column.sample.distinct < 2 || column.agg == mart::Agg::average || column.agg == mart::Agg::none) return false;
  // A customer may pay the same each month, and a product sell at one price.
  if (!entity.has_lines) return has_a("standing_amount", words);
  if (has_a("detail_table", words) || (has_a("quantity", words) && !names_it(column, entity.noun))) return false;
  const auto repeats = static_cast<double>(key.sample.rows - key.sample.nulls - key.sample.distinct);
  return names_it(column, entity.noun) || std::pow(column.sample.chance_of_agreeing(), repeats) < 0.05;
}

class EntityFinder {
 public:
  EntityFinder(Draft& draft, std::size_t index, const Survey& survey) : draft_(draft), index_(index), survey_(survey) {}

  Status run() {
    std::vector<Entity> entities;
    // Names go first, and then what only the rows show.
    const std::size_t width = flat().columns.size();
    for (std::size_t turn = 0; turn < 2 * width; ++turn) {
      if (turn >= width && std::ranges::any_of(entities, &Entity::has_lines)) break;
      auto entity = turn < width ? candidate(turn) : whole_shown_by_rows(turn - width);
      const auto is_known = [&](const Entity& other) { return other.noun == entity->noun; };
      if (!entity || std::ranges::any_of(entities, is_known)) continue;
      gather(*entity);
      if (!is_worth_a_table(*entity)) continue;
      TRY(confirm(*entity));
      if (!is_worth_a_table(*entity)) continue;
      if (may_add(*entity)) {
        entities.push_back(*std::move(entity));
      } else {
        hide_amounts(*entity);
      }
    }
    // A customer's city is the same on all the lines of an order, and is the customer's.
    std::ranges::stable_sort(entities, {},
                             [&](const Entity& entity) { return flat().columns[entity.key].sample.distinct; });
    for (std::size_t at = 0; at < entities.size(); ++at) {
      for (std::size_t before = 0; before < at; ++before) leave_to(entities[before], entities[at]);
    }
    const std::size_t first = draft_.tables.size();
    for (const Entity& entity : entities) add_table(entity);
    for (std::size_t at = 0; at < entities.size(); ++at) {
      for (std::size_t before = 0; before < at; ++before) {
        if (entities[at].holds(entities[before].key)) link(first + at, first + before);
      }
    }
    return {};
  }

 private:
  [[nodiscard]] DraftTable& flat() const { return draft_.tables[index_]; }

  [[nodiscard]] std::optional<Entity> candidate(std::size_t position) const {
    const DraftColumn& column = flat().columns[position];
    const ColumnSample& sample = column.sample;
    if ((column.type != Type::text && column.type != Type::integer) || sample.distinct < 2 ||
        sample.distinct + sample.nulls == sample.rows || sample.nulls * 2 > sample.rows) {
      return std::nullopt;
    }
    Words noun = without("identifier", without("serial", column.reading.meaning));
    const bool is_bare_whole = noun.size() == 1 && is_a("whole_of_lines", noun[0]) && !column.reading.plural &&
                               sample.distinct > most_listed_values && column.agg == mart::Agg::unspecified;
    if ((column.is_identifier() || is_bare_whole) && !noun.empty()) {
      return Entity{position, noun, ends_in_a("whole_of_lines", noun)};
    }
    // An export of orders whose first column is the order's `id`, `number` or `name`.
    if (position == 0 && sample.nulls == 0 && only_of("label", noun) && has_a("whole_of_lines", flat().subject) &&
        (column.is_identifier() || flat().has_column("detail_table")) && !flat().series) {
      return Entity{
          position,
          {*std::ranges::find_if(flat().subject, [](const auto& word) { return is_a("whole_of_lines", word); })},
          true};
    }
    if (position == 0 && sample.nulls == 0 && only_of("label", noun) && flat().has_column("line_item")) {
      return Entity{position, {"order"}, true};
    }
    return std::nullopt;
  }

  // Whatever its name, a code is an order's if its rows lie together, on one date, and repeat an amount.
  [[nodiscard]] std::optional<Entity> whole_shown_by_rows(std::size_t position) const {
    const DraftColumn& key = flat().columns[position];
    const ColumnSample& sample = key.sample;
    Words noun = without("purpose", without("identifier", without("serial", key.reading.meaning)));
    const bool is_code =
        key.is_identifier() || key.holds_codes() ||
        (ends_in_a("whole_of_lines", noun) && !key.reading.plural && key.agg == mart::Agg::unspecified);
    if (!is_code || sample.distinct < 5 || sample.nulls > 0 || sample.unique() || has_a("party", noun) ||
        has_a("period", noun) || draft_.refers(index_, position) || !std::ranges::is_sorted(sample.codes)) {
      return std::nullopt;
    }
    Entity entity{position, noun.empty() ? Words{"order"} : noun, true};
    const auto repeats = [&](const DraftColumn& column) {
      return sharing_of(sample, column.sample) == Sharing::repeated;
    };
    const auto time = flat().own_time();
    const bool is_dated = time && is_time(flat().columns[*time].type);
    const auto is_its_amount = [&](const DraftColumn& column) {
      return column.agg == mart::Agg::sum && (is_dated || column.reading.says("total")) && repeats(column) &&
             is_own_amount(key, column, entity);
    };
    if ((time && !repeats(flat().columns[*time])) || std::ranges::none_of(flat().columns, is_its_amount))
      return std::nullopt;
    return entity;
  }

  void gather(Entity& entity) const {
    const DraftColumn& key = flat().columns[entity.key];
    for (std::size_t position = 0; position < flat().columns.size(); ++position) {
      const DraftColumn& column = flat().columns[position];
      if (position == entity.key || column.hidden || column.type == Type::other || column.type == Type::unknown ||
          entity.copied.size() + entity.moved.size() == most_entity_columns) {
        continue;
      }
      const Sharing sharing = sharing_of(key.sample, column.sample);
      if (sharing == Sharing::first_only && entity.has_lines) entity.moved.push_back(position);
      if (sharing != Sharing::repeated) continue;
      if (!column.is_measure() || column.flag) {
        if (is_label_of(column, entity.noun) && !entity.label) entity.label = position;
        if (column.sample.distinct > 1 || entity.has_lines) entity.copied.push_back(position);
      } else if (is_own_amount(key, column, entity)) {
        entity.moved.push_back(position);
      } else if (column.agg == mart::Agg::average && !has_a("tariff", column.reading.meaning) && !entity.has_lines) {
        entity.copied.push_back(position);
      }
    }
  }

  [[nodiscard]] bool is_worth_a_table(const Entity& entity) const {
    if (entity.has_lines) return true;
    const ColumnSample& key = flat().columns[entity.key].sample;
    const bool is_party = ends_in_a("party", entity.noun);
    const bool described = key.rows - key.nulls - key.distinct >= 20 && !entity.copied.empty();
    const bool is_code = flat().columns[entity.key].reading.says("code");
    if (has_a("period", entity.noun)) return false;
    if (entity.label) return is_party || !is_code;
    // Where an id has several names, people mean the names.
    const auto is_name = [&](const DraftColumn& column) { return is_label_of(column, entity.noun); };
    return is_party && described && std::ranges::none_of(flat().columns, is_name);
  }

  // Drops the columns that differ within a key somewhere beyond the sample.
  Status confirm(Entity& entity) const {
    Columns columns = entity.copied;
    columns.append_range(entity.moved);
    if (columns.empty() || std::cmp_equal(flat().columns[0].sample.rows, flat().rows)) return {};
    std::vector<std::string> tests;
    std::vector<std::string> counts;
    for (const std::size_t position : columns) {
      const DraftColumn& column = flat().columns[position];
      const std::string name = survey_.probe.qualified(column.name);
      const std::string value =
          column.type == Type::boolean ? cat("CASE WHEN ", name, " THEN 1 WHEN NOT ", name, " THEN 0 END") : name;
      std::string differs = cat("min(", value, ") <> max(", value, ')');
      if (!std::ranges::contains(entity.moved, position)) differs += cat(" OR count(", name, ") NOT IN (0, count(*))");
      tests.push_back(cat("CASE WHEN ", differs, " THEN 1 END AS c", position));
      counts.push_back(cat("count(c", position, ')'));
    }
    const std::string key = survey_.probe.qualified(flat().columns[entity.key].name);
    const std::vector<std::int64_t> faults = TRY(survey_.probe.totals(
        counts, cat("(SELECT ", join(tests, ", "), " FROM ", Survey::first(entity_rows_checked, flat(), {}).relation,
                    " t WHERE ", key, " IS NOT NULL GROUP BY ", key, ") things")));
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (faults[at] == 0) continue;
      std::erase(entity.copied, columns[at]);
      std::erase(entity.moved, columns[at]);
      if (entity.label == columns[at]) entity.label.reset();
    }
    return {};
  }

  // A database with declared keys was designed, and has a table for whatever deserves one.
  [[nodiscard]] bool may_add(const Entity& entity) const {
    const DraftTable& table = flat();
    const auto has_claim = [&](const DraftTable& other) {
      if (!other.source.foreign_keys.empty()) return true;
      const Words subject = without("history", other.subject);
      return &other != &table && (same_words(subject, entity.noun) || abbreviates(entity.noun, subject) ||
                                  iequals(other.name, name_for(entity.noun)));
    };
    const auto is_joined = [&](const DraftJoin& join) {
      return join.from == index_ && std::ranges::contains(join.from_columns, entity.key);
    };
    const bool shares_key =
        std::ranges::count_if(draft_.tables,
                              [&](const DraftTable& other) {
                                return other.entity_of.empty() && other.find_column(table.columns[entity.key].name);
                              }) > 1 &&
        !table.columns[entity.key].reading.stem.empty() && table.columns[entity.key].is_identifier();
    // Among tables that join, only the lines of a sale may lack the table above them.
    const auto has_joins = [&](const DraftJoin& join) {
      return join.standing.active() && (join.from == index_ || join.to == index_) &&
             draft_.tables[join.to].entity_of.empty();
    };
    const bool holds_sales =
        entity.has_lines && (ends_in_a("sales_table", table.subject) || ends_in_a("detail_table", table.subject));
    if (!holds_sales && std::ranges::any_of(draft_.joins, has_joins)) return false;
    return table.sql.empty() && !table.filter && !table.validity && !table.in_file && !shares_key &&
           std::ranges::none_of(draft_.tables, has_claim) && std::ranges::none_of(draft_.joins, is_joined) &&
           (entity.has_lines || !same_words(table.subject, entity.noun));
  }

  void hide_amounts(const Entity& entity) const {
    const DraftColumn& key = flat().columns[entity.key];
    for (const std::size_t position : entity.moved) {
      DraftColumn& column = flat().columns[position];
      if (!entity.has_lines || !column.is_measure() || sharing_of(key.sample, column.sample) != Sharing::repeated)
        continue;
      column.hidden = true;
      column.agg = mart::Agg::unspecified;
      column.standing = guess(cat("it repeats on every row of one ", key.name, ", so a sum would count it twice"));
    }
  }

  static void leave_to(const Entity& owner, Entity& entity) {
    if (!entity.holds(owner.key)) return;
    const auto is_owners = [&](std::size_t column) { return owner.holds(column) && entity.label != column; };
    std::erase_if(entity.copied, is_owners);
    std::erase_if(entity.moved, is_owners);
  }

  static std::string name_for(Words noun) {
    noun.back() = plural(noun.back());
    return join(noun, "_");
  }

  // The flat table's rows are not orders, whatever its name says.
  void call_lines(const Entity& entity) const {
    DraftTable& table = flat();
    const std::string noun = join(entity.noun, " ");
    std::erase(table.synonyms, noun);
    if (!entity.has_lines) return;
    if (same_words(singular_words(table.name), entity.noun)) {
      const std::string old_name = table.name;
      table.rename(cat(join(entity.noun, "_"), "_lines"), draft_.dialect);
      for (DraftTable& other : draft_.tables) {
        if (other.entity_of == old_name) other.entity_of = table.name;
      }
    } else if (!ends_in_a("detail_table", table.subject)) {
      table.synonyms.append_range(std::array{cat(noun, " line"), std::string("line item")});
      if (table.subject == entity.noun) table.subject.emplace_back("line");
    }
  }

  void add_table(const Entity& entity) {
    call_lines(entity);
    DraftTable& lines = flat();
    DraftTable table{{name_for(entity.noun)}};
    table.subject = entity.noun;
    table.entity_of = lines.name;
    table.rows = static_cast<std::int64_t>(lines.columns[entity.key].sample.distinct);
    table.standing = guess(cat("one row for each ", lines.columns[entity.key].name, " of ", lines.name));
    table.key = {{0}, {}};
    Columns columns = entity.copied;
    columns.append_range(entity.moved);
    std::ranges::sort(columns);
    columns.insert(columns.begin(), entity.key);
    for (const std::size_t position : columns) {
      DraftColumn& own = lines.columns[position];
      std::erase(own.synonyms, join(entity.noun, " "));
      table.columns.push_back(own);
      table.columns.back().quotient.reset();
      table.columns.back().taken_as.clear();
      if (!std::ranges::contains(entity.moved, position)) continue;
      const bool is_repeated = sharing_of(lines.columns[entity.key].sample, own.sample) == Sharing::repeated;
      own = {{own.name}, own.type, own.reading, own.sample, {}, {}, {}, own.taken_as};
      own.belongs_to = table.name;
      if (is_repeated) own.agg = mart::Agg::none;
      own.standing = guess(cat("it is given once for each ", join(entity.noun, " ")));
    }
    if (entity.label) table.label = {draft_.sql_name(lines.columns[*entity.label]), guess()};
    settle_references(entity, table);
    draft_.tables.push_back(std::move(table));
    draft_.joins.push_back({index_, {entity.key}, draft_.tables.size() - 1, {0}});
    // The flat table's own joins serve the entity too.
    for (DraftJoin join : std::vector(draft_.joins)) {
      const auto own =
          draft_.tables.back().find_columns(flat().names_of(join.from == index_ ? join.from_columns : Columns()));
      if (!own || !draft_.tables[join.to].entity_of.empty()) continue;
      join.from = draft_.tables.size() - 1;
      join.from_columns = *own;
      draft_.add_join(std::move(join));
    }
  }

  // Times, units and statuses name other columns, which may now be on the other table.
  void settle_references(const Entity& entity, DraftTable& table) const {
    DraftTable& lines = flat();
    const auto is_moved = [&](const std::string& name) {
      const auto column = lines.find_column(name);
      return column && std::ranges::contains(entity.moved, *column);
    };
    const bool dated = lines.time && table.find_column(lines.time->value);
    table.time = dated ? lines.time : Claim<std::string>{"none", {}};
    if (dated && is_moved(lines.time->value)) lines.time->value = cat(table.name, '.', lines.time->value);
    for (DraftColumn& column : lines.columns) {
      if (is_moved(column.unit_column)) column.unit_column = cat(table.name, '.', column.unit_column);
      if (is_moved(column.status_column)) column.status_column.clear();
    }
    for (DraftColumn& column : table.columns) {
      if (!table.find_column(column.status_column)) column.status_column.clear();
      if (!lines.find_column(column.unit_column) || table.find_column(column.unit_column)) continue;
      column.unit_column.clear();
      column.agg = mart::Agg::unspecified;
    }
  }

  void link(std::size_t child, std::size_t parent) const {
    const auto column = draft_.tables[child].find_column(draft_.tables[parent].columns[0].name);
    if (column) draft_.add_join({child, {*column}, parent, {0}});
  }

  Draft& draft_;
  std::size_t index_;
  const Survey& survey_;
};

}  // namespace

Status find_entities(Draft& draft, std::size_t table, const Survey& survey) {
  if (draft.tables[table].file.contains("unpivot")) return {};
  return EntityFinder(draft, table, survey).run();
}

}  // namespace martlet::profile
