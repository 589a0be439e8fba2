// What `grants` makes in PostgreSQL, and how a session that logs in as one of its roles finds it again.
//
// A role is never granted a column that it may not see, though its scopes may read some. So each scope is also made a
// view, which runs as the tables' owner. The view's comment is a hash of the scope, so one that is out of date is not
// used.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "db/schema.h"
#include "policy/row_sql.h"

namespace martlet::policy {

// Lower-case letters, digits and underscores. Text that had to change gets a hash, so that two names stay two.
std::string slug(std::string_view text);
std::string attribute_key(std::string_view name);  // in a statement's tag
// The tenant, if `has_tenant`, and the attributes as SQL that reads them from each statement.
CallerSql caller_from_statement(bool has_tenant);

std::string views_schema(std::string_view database_role);
// For a query that was written with caller_from_statement.
std::string view_comment(std::string_view query);
bool is_made_by_grants(const db::TableInfo& table);

// Whether the session's user is a role that `grants` gave views.
bool is_behind_wall(const db::Schema& schema);
// The qualified name of the user's view for such a query.
std::optional<std::string> view_for(const db::Schema& schema, std::string_view query);

}  // namespace martlet::policy
