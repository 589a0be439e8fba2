#include "live/known_source.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "live/lost_keys.h"
#include "loading/mart_source.h"
#include "policy/policy.h"
#include "policy/sources.h"
#include "sql/printer.h"

namespace martlet::live {
namespace {

class FailingDatabase final : public db::Database {
 public:
  FailingDatabase(Dialect dialect, Error error) : dialect_(dialect), error_(std::move(error)) {}

  [[nodiscard]] Dialect dialect() const override { return dialect_; }
  Result<db::Schema> schema() override { return std::unexpected(error_); }
  Result<std::vector<db::ColumnInfo>> describe(std::string_view /*sql*/) override { return std::unexpected(error_); }
  Result<ResultSet> run(std::string_view /*sql*/, const db::RunOptions& /*options*/) override {
    return std::unexpected(error_);
  }

 private:
  Dialect dialect_;
  Error error_;
};

// Shows a given schema, and notes what it is asked. A query that `database` cannot describe is looked up in `fallback`.
class DescribedSource final : public db::Database {
 public:
  DescribedSource(KnownSource& shown, db::Database* database, const KnownSource* fallback)
      : shown_(shown), database_(database), fallback_(fallback) {}

  [[nodiscard]] Dialect dialect() const override { return shown_.dialect; }
  Result<db::Schema> schema() override { return shown_.schema; }

  Result<std::vector<db::ColumnInfo>> describe(std::string_view sql) override {
    auto columns = database_ != nullptr ? database_->describe(sql) : out_of_reach();
    if (fallback_ != nullptr && fallback_->queries.contains(sql) &&
        (!columns || (fails_on_lost_columns && lacks_any(*columns, fallback_->queries.find(sql)->second)))) {
      columns = fallback_->queries.find(sql)->second;
      if (database_ != nullptr) failed_queries.emplace_back(sql);
    }
    if (columns) shown_.queries[std::string(sql)] = *columns;
    return columns;
  }

  Result<ResultSet> run(std::string_view sql, const db::RunOptions& options) override {
    return database_ != nullptr ? database_->run(sql, options) : out_of_reach();
  }

  std::vector<std::string> failed_queries;
  bool fails_on_lost_columns = false;  // a query that has lost a column, through its star, counts as failed

 private:
  static bool lacks_any(const std::vector<db::ColumnInfo>& now, const std::vector<db::ColumnInfo>& before) {
    return std::ranges::any_of(before, [&](const db::ColumnInfo& column) {
      return !std::ranges::contains(now, column.name, &db::ColumnInfo::name);
    });
  }

  static std::unexpected<Error> out_of_reach() { return fail(ErrorKind::database, "the data cannot be read"); }

  KnownSource& shown_;
  db::Database* database_;
  const KnownSource* fallback_;
};

const db::TableInfo* table_like(const db::Schema& schema, const db::TableInfo& table) {
  const auto found = std::ranges::find_if(schema.tables, [&](const db::TableInfo& other) {
    return other.schema == table.schema && other.name == table.name;
  });
  return found == schema.tables.end() ? nullptr : &*found;
}

bool has_column(const db::TableInfo& table, const std::string& name) {
  return std::ranges::contains(table.columns, name, &db::ColumnInfo::name);
}

db::Schema with_what_was_lost(db::Schema schema, const db::Schema& before) {
  for (db::TableInfo& table : schema.tables) {
    const db::TableInfo* old = table_like(before, table);
    if (old == nullptr) continue;
    for (const db::ColumnInfo& column : old->columns) {
      if (!has_column(table, column.name)) table.columns.push_back(column);
    }
  }
  for (const db::TableInfo& table : before.tables) {
    if (table_like(schema, table) == nullptr) schema.tables.emplace_back(table).parents.clear();
  }
  return schema;
}

bool is_restricted(const mart::Mart& mart, mart::ColumnId id) {
  return mart.column(id).hidden || std::ranges::any_of(mart.roles, [&](const mart::Role& role) {
           return std::ranges::contains(role.deny.columns, id) || std::ranges::contains(role.mask.columns, id) ||
                  std::ranges::contains(role.approve.columns, id);
         });
}

// A restricted column that is gone may have been renamed, so then the table's new columns are hidden too.
void hide_lost_columns(mart::Mart& mart, mart::TableId id, const db::TableInfo& now, const db::TableInfo* before) {
  std::vector<mart::Column>& columns = mart.tables[id].columns;
  bool lost_a_secret = false;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (has_column(now, columns[i].name)) continue;
    lost_a_secret = lost_a_secret || is_restricted(mart, {id, i});
    columns[i].hidden = true;
  }
  for (mart::Column& column : columns) {
    if (lost_a_secret && before != nullptr && !has_column(*before, column.name)) column.hidden = true;
  }
}

// A table that is not in the mart may be cut by a column of such a name.
bool is_named_as_tenant_column(const mart::Mart& mart, std::string_view name) {
  return std::ranges::any_of(mart.tables, [&](const mart::Table& table) {
    return table.tenancy.kind == mart::Tenancy::Kind::column && iequals(table.columns[table.tenancy.column].name, name);
  });
}

Losses losses_of(const mart::Mart& mart, const db::Schema& schema) {
  Losses losses;
  const policy::Sources sources(mart);
  for (policy::StoredId id = 0; id < mart.schema.tables.size(); ++id) {
    const db::TableInfo& table = mart.schema.tables[id];
    const db::TableInfo* now = table_like(schema, table);
    if (now == nullptr && table.is_view) losses.stored.insert(id);
    for (std::size_t i = 0; now != nullptr && i < table.columns.size(); ++i) {
      const std::string& name = table.columns[i].name;
      if (name.empty() || has_column(*now, name)) continue;
      losses.names.push_back(name);
      for (const mart::TableId listed : sources.names_of(id)) losses.columns.insert({listed, i});
      if (sources.names_of(id).empty() && is_named_as_tenant_column(mart, name)) losses.stored.insert(id);
    }
  }
  return losses;
}

Result<mart::Mart> checked_mart(const mart::yaml::Node& root, const std::string& path, db::Database& database) {
  mart::Mart mart = TRY(loading::read_mart(root, path, database));
  TRY(policy::check_mart(mart));
  return mart;
}

}  // namespace

std::shared_ptr<db::Database> failing_database(Dialect dialect, Error error) {
  return std::make_shared<FailingDatabase>(dialect, std::move(error));
}

MartReader::MartReader(std::string path, KnownSource known, db::Database* database, db::Schema schema)
    : path_(std::move(path)), known_(std::move(known)), database_(database), schema_(std::move(schema)) {}

Result<mart::Mart> MartReader::read(const mart::yaml::Node& root) {
  misfit_.reset();
  used_ = {database_ != nullptr ? database_->dialect() : known_.dialect, schema_};
  DescribedSource as_it_is(used_, database_, database_ == nullptr ? &known_ : nullptr);
  auto mart = checked_mart(root, path_, as_it_is);
  if (mart || database_ == nullptr || known_.schema.tables.empty() || known_.dialect != used_.dialect) return mart;

  used_.schema = with_what_was_lost(schema_, known_.schema);
  DescribedSource as_it_was(used_, database_, &known_);
  auto patched = checked_mart(root, path_, as_it_was);
  if (!patched) {
    as_it_was.fails_on_lost_columns = true;
    patched = checked_mart(root, path_, as_it_was);
  }
  if (!patched) return mart;
  misfit_ = mart.error();
  failed_queries_ = std::move(as_it_was.failed_queries);
  return patched;
}

void MartReader::close_gaps(mart::Mart& mart) const {
  if (!misfit_) return;
  Losses losses = losses_of(mart, schema_);
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    mart::Table& table = mart.tables[id];
    if (const auto* query = std::get_if<sql::Tree>(&table.origin)) {
      if (!std::ranges::contains(failed_queries_, sql::print(*query->query, query->dialect))) continue;
      for (std::size_t i = 0; i < table.columns.size(); ++i) {
        table.columns[i].hidden = true;
        losses.columns.insert({id, i});
      }
    } else {
      const db::TableInfo& stored = mart.schema.tables[std::get<std::size_t>(table.origin)];
      if (const db::TableInfo* now = table_like(schema_, stored))
        hide_lost_columns(mart, id, *now, table_like(known_.schema, stored));
    }
  }
  close_unscopable_tables(mart, std::move(losses));
}

}  // namespace martlet::live
