#include "tools/shown_failure.h"

namespace martlet::tools {

Error shown_failure(Error error, const guard::ApprovedQuery& query, db::Database& database, bool is_logged) {
  if (!query.may_quote_hidden() || error.kind != ErrorKind::database || !error.summary.empty()) return error;
  // What is wrong with the text itself is found without reading a row.
  if (const auto planned = database.describe(query.text()); !planned) return planned.error();
  const std::string told =
      "the query failed on a row. The database's message is withheld, because a view, a derived table or a "
      "row filter may have failed on a row that is not yours";
  if (!is_logged) return {.kind = ErrorKind::database, .message = told};
  error.summary = told;
  return error;
}

}  // namespace martlet::tools
