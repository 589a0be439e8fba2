// What a BoundQuery holds. Private to this module.
#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

#include "bind/bound.h"

namespace martlet::bind {

// Blocks, relations and their vectors all live in the arena, and so are never destroyed one by one.
struct BoundQuery::State {
  explicit State(sql::Tree parsed)
      : tree(std::move(parsed)), bindings(tree.expression_count, &arena), subqueries(tree.expression_count, &arena) {
    columns_read.reserve(tree.expression_count + 32);
  }

  std::array<std::byte, 6144> first_page;
  std::pmr::monotonic_buffer_resource arena{first_page.data(), first_page.size()};
  sql::Tree tree;
  Vector<Binding> bindings;         // by Expr::id
  Vector<const Block*> subqueries;  // by Expr::id
  Vector<const Block*> blocks{&arena};
  Vector<Slot> columns_read{&arena};
};

// The slot that an expression is, directly or through select aliases.
Slot slot_of(const BoundQuery::State& state, const sql::Expr& expr);

}  // namespace martlet::bind
