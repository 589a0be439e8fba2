#include "bind/binder.h"

#include <algorithm>

#include "bind/pass.h"

namespace martlet::bind {

Pass::Pass(BoundQuery::State& state, const Catalog& catalog)
    : state_(state), arena_(&state.arena), catalog_(catalog), dialect_(state.tree.dialect) {}

void Pass::run() { bind_query(*state_.tree.query, Block::Role::root, nullptr, nullptr); }

void Pass::refuse(sql::Reason reason, std::string message, sql::Span span, std::vector<std::string> suggestions) {
  throw sql::Refusal{reason, std::move(message), span, std::move(suggestions)};
}

void Pass::spend(Cost cost, sql::Span span) {
  const bool wide = catalog_.trusted();
  work_ += cost.work;
  deepest_ = std::max(deepest_, depth_ + cost.depth);
  if (std::max(work_, searched_ / 2) > max_expansion * (wide ? 32 : 1)) {
    refuse(sql::Reason::too_large,
           cat("the query multiplies its work: with its CTEs, aliases and stars written out it has more than ",
               max_expansion, " parts"),
           span);
  }
  if (deepest_ > max_depth * block_depth * (wide ? 2 : 1)) {
    refuse(sql::Reason::too_large,
           cat("with its CTEs and aliases written out, the query nests deeper than ", max_depth), span);
  }
}

std::string_view Pass::keep(std::string_view text) {
  auto* copy = static_cast<char*>(arena_->allocate(text.size() + 1, 1));
  std::ranges::copy(text, copy);
  return {copy, text.size()};
}

std::string_view Pass::defined(const sql::Name& name) {
  return means(name, name.text, dialect_) ? name.text : keep(lower(name.text));
}

sql::OrRefusal<BoundQuery> bind(const sql::Tree& tree, const Catalog& catalog) {
  auto state = std::make_shared<BoundQuery::State>(tree);
  try {
    Pass(*state, catalog).run();
  } catch (sql::Refusal& refusal) {
    return std::unexpected(std::move(refusal));
  }
  return BoundQuery(std::move(state));
}

}  // namespace martlet::bind
