// The names of the reasons, as users and programs see them.
#include "sql/refusal.h"

#include <utility>

namespace martlet::sql {

std::string_view name_of(Reason reason) {
  switch (reason) {
    case Reason::syntax: return "syntax";
    case Reason::multiple_statements: return "multiple_statements";
    case Reason::not_select: return "not_select";
    case Reason::forbidden_function: return "forbidden_function";
    case Reason::unknown_table: return "unknown_table";
    case Reason::unknown_column: return "unknown_column";
    case Reason::ambiguous_column: return "ambiguous_column";
    case Reason::access_denied: return "access_denied";
    case Reason::approval_required: return "approval_required";
    case Reason::too_large: return "too_large";
    case Reason::finding: return "finding";
  }
  std::unreachable();
}

}  // namespace martlet::sql
