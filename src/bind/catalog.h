// The tables that a query may name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/caseless.h"
#include "db/schema.h"
#include "mart/mart.h"
#include "sql/ast.h"
#include "sql/dialect.h"

namespace martlet::bind {

// From the least restricted to the most.
enum class Access : std::uint8_t {
  visible,
  approve,  // reading it waits for a person's yes
  masked,
  denied,  // refused by name
  hidden,  // as if it did not exist
};

struct CatalogColumn {
  std::string name;
  Type type = Type::unknown;
  Access access = Access::visible;
  std::string type_name;
  bool collated = false;  // two texts that differ may be equal in it
};

struct CatalogTable {
  std::string schema;
  std::string name;
  std::vector<CatalogColumn> columns;  // in the order of the mart's table, so that indexes agree
  std::optional<mart::TableId> id;     // nothing for a physical table
  Access access = Access::visible;
  bool has_rowid = false;  // read as it is stored, so that SQLite's and DuckDB's rowid means something
  std::vector<std::size_t> key;
  std::optional<std::size_t> stored;  // its entry of Schema::tables; nothing for a derived table
  std::string why_denied;             // where no rule of the role names it
  std::string name_tags;              // tag_of each column, filled in by the catalog
};

// Filled once, then shared between threads.
class Catalog {
 public:
  Catalog(Dialect dialect, const db::Schema& schema);
  // Every table of the source under its own name. It is for SQL that the mart's owner wrote or that Martlet printed,
  // so it allows any function and has wider limits.
  static Catalog physical(Dialect dialect, const db::Schema& schema);

  void add(CatalogTable table);
  void trust() { trusted_ = true; }
  // Finds names as a view of this schema does: there, in the default schema, or in the only schema that has them.
  void look_first_in(std::string schema) { home_schema_ = std::move(schema); }
  void allow_functions(std::vector<std::string> functions) { functions_ = std::move(functions); }
  // The database's own functions, which a built-in's name may reach. Such a name must then be allowed like any other.
  void distrust_functions(std::vector<std::string> functions) { distrusted_ = std::move(functions); }

  // For `table`, `schema.table` or `catalog.schema.table`; null if there is none.
  [[nodiscard]] const CatalogTable* find(sql::List<sql::Name> parts) const;
  [[nodiscard]] const std::vector<CatalogTable>& tables() const { return tables_; }
  [[nodiscard]] const std::vector<std::string>& functions() const { return functions_; }
  [[nodiscard]] const std::vector<std::string>& distrusted_functions() const { return distrusted_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] bool trusted() const { return trusted_; }

 private:
  [[nodiscard]] const CatalogTable* find_from_home(const sql::Name& name) const;

  Dialect dialect_;
  bool trusted_ = false;
  std::string catalog_;
  std::string default_schema_;
  std::optional<std::string> home_schema_;
  std::vector<CatalogTable> tables_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_name_hash_;
  std::vector<std::string> functions_;
  std::vector<std::string> distrusted_;
};

CatalogColumn catalog_column(const db::TableInfo& table, std::size_t column, Dialect dialect);

// One byte of a name's hash, so that a list of names can be searched as a string.
inline char tag_of(std::string_view name) { return static_cast<char>(ihash(name) >> 56U); }

// Whether a name as written means the thing that is called `exact`. Only PostgreSQL tells cases apart.
bool means(const sql::Name& written, std::string_view exact, Dialect dialect);

}  // namespace martlet::bind
