// Other tools' semantic models, read into a draft before it is profiled. Each keeps only the tables that its model
// names, and adds to Draft::left_out whatever it cannot carry over with the same meaning.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "db/database.h"
#include "profile/draft.h"
#include "sql/ast.h"

namespace martlet::profile {

Status import_dbt(Draft& draft, const std::string& folder);
// The semantic manifest's part of it. The draft's tables are named already.
void import_dbt_semantics(Draft& draft, const Json& manifest);
Status import_ossie(Draft& draft, const std::string& path, db::Database& database);

// What the importers share.

// The draft's table for a physical one: in that schema, or else the only one of that name.
std::optional<std::size_t> find_imported(const Draft& draft, std::string_view schema, std::string_view name);
// Keeps the flagged tables, and lists the rest as not being in `model`.
void keep_imported(Draft& draft, const std::vector<bool>& kept, std::string_view model);
// Gives a table the model's name for it, unless another table has that name.
void rename_imported(Draft& draft, std::size_t table, const std::string& name);
// Adds a name as a synonym, unless it says nothing new.
void add_synonym(Described& described, std::string_view name);

Result<sql::Tree> parse_imported(std::string_view expression, Dialect dialect);
// The column that an expression is, if it is nothing else.
std::optional<std::size_t> plain_column(const DraftTable& table, std::string_view expression, Dialect dialect);

// The text of `part` of a tree, with each node that `replace` gives text for replaced. It is not asked about the nodes
// under those, or inside subqueries.
using Replace = std::function<Result<std::optional<std::string>>(const sql::Expr&)>;
Result<std::string> rewritten(const sql::Tree& tree, const sql::Expr& part, const Replace& replace);
// An expression over one table's columns, fit to stand inside another: in brackets unless it is a column, and with
// `qualifier`, if there is one, before each column.
Result<std::string> embedded(std::string_view expression, std::string_view qualifier, Dialect dialect);
// `name`, or else name_2, name_3, …: one that no metric has.
std::string free_metric_name(const Draft& draft, const std::string& name);

}  // namespace martlet::profile
