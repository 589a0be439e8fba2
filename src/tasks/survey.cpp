// Lists a caller's tables and attributes.
#include "tasks/survey.h"

#include <algorithm>

#include "base/text.h"
#include "english/lexicon/schema.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/names.h"
#include "tasks/figures.h"
#include "tasks/readings.h"

namespace martlet::tasks {
namespace {

using enum Attribute::Kind;

bool reads_own_table_only(const mart::Expression& expression) {
  return std::ranges::all_of(expression.references, [](const auto& reference) { return reference.path.empty(); });
}

bool reads_filter(const mart::Expression& expression, const mart::Table& table) {
  return table.filter && std::ranges::any_of(expression.references, [&](const auto& reference) {
           return std::ranges::contains(table.filter->references, reference.column,
                                        &mart::Expression::Reference::column);
         });
}

// A date's synonyms may be verbs ("joined"), and its name often is one ("closed_at").
Words date_names(const Words& all) {
  Words names;
  std::ranges::copy_if(all, std::back_inserter(names), [](const auto& name) { return name.ends_with("date"); });
  if (!names.empty()) return names;
  const std::string& name = all.front();
  return {name.ends_with(" at") || name.ends_with(" on") ? name.substr(0, name.size() - 2) + "date" : name};
}

class Surveyor {
 public:
  Surveyor(Survey& survey, const Nouns& nouns)
      : survey_(survey), policy_(survey.session->policy()), mart_(policy_.mart()), nouns_(nouns), schema_(policy_) {}

  Status add_table(mart::TableId id) {
    Entity& entity = survey_.entities.emplace_back(Entity{.table = id});
    const bind::Access access = policy_.table_access(id);
    if (access == bind::Access::hidden) return {};
    entity.visible = access == bind::Access::visible;
    for (const std::string& name : nouns_.of(mart_.tables[id])) entity.nouns.push_back(row_noun(name));

    std::vector<Attribute*> readable;
    for (Attribute& found : attributes_of(id)) {
      if (found.access == bind::Access::hidden) continue;
      Attribute& attribute = survey_.attributes.emplace_back(std::move(found));
      give_full_names(attribute, entity.nouns.front());
      entity.attributes.push_back(&attribute);
      if (attribute.visible()) readable.push_back(&attribute);
    }
    if (!entity.visible) return {};
    if (auto read = read_table(*survey_.session, entity, readable); !read) {
      if (read.error().kind == ErrorKind::cancelled) return read;
      survey_.notes.push_back(cat(mart_.tables[id].name, " is left out: ", read.error().message));
      entity = {.table = id};
    }
    entity.name = name_of(entity);
    return {};
  }

  void add_reach(Entity& entity) const {
    for (const Entity& parent : survey_.entities) {
      if (!schema_.reaches(entity.table, parent.table)) continue;
      const auto paths = mart_.paths(entity.table, parent.table);
      const auto named = [&](mart::JoinId join) { return !mart_.joins[join].name.empty(); };
      if (paths.size() != 1 || std::ranges::any_of(paths.front(), named)) continue;
      entity.reach[parent.table] = std::ranges::all_of(paths.front(), [&](auto join) { return never_null(join); });
    }
  }

 private:
  [[nodiscard]] std::vector<Attribute> attributes_of(mart::TableId id) const {
    const mart::Table& table = mart_.tables[id];
    std::vector<Attribute> found;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      const Type type = table.columns[column].type;
      if (type != Type::other && type != Type::unknown) found.push_back(of_column({id, column}));
    }
    if (table.label && !table.label->only_column() && reads_own_table_only(*table.label)) {
      found.push_back({.field = {query::Field::Entity{id}},
                       .table = id,
                       .kind = identifier,
                       .access = policy_.expression_access(*table.label),
                       .names = {"full name"},
                       .is_label = true});
    }
    for (mart::DimensionId index = 0; index < mart_.dimensions.size(); ++index) {
      const mart::Dimension& dimension = mart_.dimensions[index];
      if (dimension.table != id || !reads_own_table_only(dimension.sql)) continue;
      found.push_back({.field = {query::Field::Computed{index}},
                       .table = id,
                       .kind = category,
                       .access = policy_.expression_access(dimension.sql),
                       .names = nouns_.of(dimension),
                       .in_filter = reads_filter(dimension.sql, table)});
    }
    return found;
  }

  [[nodiscard]] Attribute of_column(mart::ColumnId id) const {
    const mart::Table& table = mart_.tables[id.table];
    const mart::Column& column = mart_.column(id);
    Attribute attribute{.field = {id},
                        .table = id.table,
                        .kind = kind_of(id),
                        .access = policy_.column_access(id),
                        .names = nouns_.of(column),
                        .is_label = table.label && table.label->only_column() == id,
                        .is_unit = is_unit(id),
                        .in_filter = table.filter && std::ranges::contains(table.filter->references, id,
                                                                           &mart::Expression::Reference::column),
                        .additive = schema_.is_amount({id}) && schema_.agg_of({id}) == mart::Agg::sum,
                        .in_minor_units = column.minor_units > 0,
                        .in_several_units = std::holds_alternative<mart::ColumnId>(column.unit)};
    if (attribute.kind == date) attribute.names = date_names(attribute.names);
    std::string& name = attribute.names.front();
    if (attribute.kind == category && listed("verb", name.substr(0, name.find(' ')))) name += " flag";
    return attribute;
  }

  [[nodiscard]] Attribute::Kind kind_of(mart::ColumnId id) const {
    const mart::Table& table = mart_.tables[id.table];
    const mart::Column& column = mart_.column(id);
    const bool is_tenant = table.tenancy.kind == mart::Tenancy::Kind::column && table.tenancy.column == id.column;
    if (is_tenant || schema_.join_from(id) || column.stock != mart::Stock::none) return other;
    if (is_time(column.type)) return date;
    if (column.type == Type::boolean) return flag;
    if (table.key == std::vector{id.column} || (table.label && table.label->only_column() == id)) return identifier;
    const bool is_code = schema_.is_key(id) || schema_.is_dated({id}) || !column.values.empty();
    return is_number(column.type) && !is_code && !is_numbering(column.name) ? amount : category;
  }

  static bool is_numbering(std::string_view name) {
    const Words words = name_words(name);
    return !words.empty() && listed("numbering", words.back());
  }

  [[nodiscard]] bool is_unit(mart::ColumnId id) const {
    return std::ranges::any_of(mart_.tables, [&](const mart::Table& table) {
      return std::ranges::any_of(table.columns, [&](const mart::Column& column) {
        const auto* unit = std::get_if<mart::ColumnId>(&column.unit);
        return unit != nullptr && *unit == id;
      });
    });
  }

  void give_full_names(Attribute& attribute, const std::string& noun) const {
    for (std::string& name : attribute.names) {
      if (name == "number") name = qualified(name, noun);  // "the number of the account" sounds like a count
      const bool plain = nouns_.bearers(name) <= 1 && !listed("needs its table", name);
      attribute.full_names.push_back(plain ? name : qualified(name, noun));
    }
  }

  [[nodiscard]] bool never_null(mart::JoinId id) const {
    const mart::Join& join = mart_.joins[id];
    return std::ranges::none_of(join.from_columns, [&](std::size_t column) {
      const Attribute* key = survey_.attribute({join.from, column});
      return key == nullptr || key->has_nulls;
    });
  }

  // Its label; else a column of names; else any that tells its rows apart.
  static const Attribute* name_of(const Entity& entity) {
    const auto rank = [](const Attribute* attribute) {
      if (attribute->kind != identifier || attribute->values.empty() || attribute->has_nulls) return 0;
      if (attribute->is_label) return 3;
      const std::string& name = attribute->names.front();
      return name.ends_with("name") || name.ends_with("title") ? 2 : 1;
    };
    const auto best = std::ranges::max_element(entity.attributes, {}, rank);
    return best == entity.attributes.end() || rank(*best) == 0 ? nullptr : *best;
  }

  Survey& survey_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
  const Nouns& nouns_;
  english::Schema schema_;
};

// A question about denied data needs a period too, and may take it only from what the caller can see.
void lend_dates(Survey& survey) {
  const auto seen = std::ranges::max_element(survey.attributes, {}, [](const Attribute& attribute) {
    return attribute.kind == date && attribute.visible() ? std::optional(attribute.first) : std::nullopt;
  });
  for (Attribute& attribute : survey.attributes) {
    if (attribute.kind != date || attribute.visible()) continue;
    attribute.first = seen->first;
    attribute.last = seen->last;
  }
}

}  // namespace

const Attribute* Survey::attribute(mart::ColumnId column) const {
  const auto& own = entities[column.table].attributes;
  const auto found = std::ranges::find(own, query::Field{column}, &Attribute::field);
  return found == own.end() ? nullptr : *found;
}

Result<std::unique_ptr<const Survey>> survey(std::shared_ptr<tools::Session> session, const policy::Policy& open,
                                             const Nouns& nouns) {
  auto made = std::make_unique<Survey>(std::move(session));
  Surveyor surveyor(*made, nouns);
  for (mart::TableId id = 0; id < open.mart().tables.size(); ++id) TRY(surveyor.add_table(id));
  for (Entity& entity : made->entities) surveyor.add_reach(entity);
  lend_dates(*made);
  add_figures(*made, open, nouns);
  return made;
}

}  // namespace martlet::tasks
