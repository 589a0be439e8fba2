#include "agent/checks/omissions.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "query/describe/names.h"
#include "tools/prose.h"

namespace martlet::agent {
namespace {

bool names_in_any_number(std::string_view text, std::string_view name, std::string_view before = "") {
  return tools::mentions(text, cat(before, query::singular_words(name))) ||
         tools::mentions(text, cat(before, query::plural_words(name)));
}

// "How many ships", answered with a count of voyages.
std::string uncounted_table(const query::BoundQuestion& form, const std::string& asked, const mart::Mart& mart,
                            const std::set<mart::TableId>& visible) {
  const auto* own =
      form.measures.size() == 1 ? std::get_if<query::Measure::Aggregate>(&form.measures[0].kind) : nullptr;
  if (own == nullptr || own->field || names_in_any_number(asked, mart.tables[own->table].name)) return "";
  for (const mart::TableId id : visible) {
    const std::string& name = mart.tables[id].name;
    if (names_in_any_number(asked, name, "number of ") || names_in_any_number(asked, name, "how many ")) return name;
  }
  return "";
}

}  // namespace

std::string omitted_by(const Consulted& model, std::string_view question, std::span<const english::FoundValue> values,
                       tools::Session& session) {
  const std::string sql = fold(model.answer.sql), asked = fold(question);
  for (const english::FoundValue& value : values) {
    if (!sql.contains(fold(replace_all(value.text, "'", "''")))) return value.text;
  }

  const mart::Mart& mart = session.mart();
  const std::string written = query::plain_words(model.answer.sql);
  const auto is_passed_over = [&](const std::string& name) {
    return !tools::is_among(query::singular_words(name), " day week month year date time total count number ") &&
           names_in_any_number(asked, name) && !names_in_any_number(written, name) && !sql.contains(fold(name));
  };
  std::set<mart::TableId> visible;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    if (session.policy().table_access(id) != bind::Access::visible) continue;
    visible.insert(id);
    const mart::Table& table = mart.tables[id];
    if (is_passed_over(table.name)) return table.name;
    for (std::size_t i = 0; i < table.columns.size() && tools::mentions(sql, table.name); ++i) {
      if (session.policy().column_access({id, i}) == bind::Access::visible && is_passed_over(table.columns[i].name))
        return table.columns[i].name;
    }
  }
  return model.question ? uncounted_table(*model.question, asked, mart, visible) : "";
}

}  // namespace martlet::agent
