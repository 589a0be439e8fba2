// The FROM clause of one SELECT: a table, and the tree of joins that grows from it as its fields are asked for.
// It checks the caller's access to whatever it puts into SQL.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "metrics/job.h"
#include "metrics/vocabulary.h"
#include "query/routes.h"

namespace martlet::metrics {

using Node = std::size_t;  // one table of the tree; the root is 0

// Where a field is: the route from the root, and the field, which may be a counterpart of the one asked for.
// A derived field has the route of an operand that repeats rows, if any does, and otherwise none.
struct Location {
  Field field;
  Route route;
};

// The one best route, or nothing and an obstacle.
std::optional<Route> choose_route(Job& job, mart::TableId from, mart::TableId to, std::optional<mart::JoinId> via);
std::optional<Location> locate(Job& job, mart::TableId from, const Field& field);

class Rows {
 public:
  // A subquery's rows are told the alias of the outer row that they are matched with, so as not to hide it, and the
  // joins that led to them, which a Field::via need not take again.
  Rows(Job& job, mart::TableId table, std::string_view outer_alias = "", Route behind = {});

  [[nodiscard]] Job& job() const { return job_; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] mart::TableId table(Node node = 0) const { return nodes_[node].table; }
  [[nodiscard]] const std::string& alias(Node node) const { return nodes_[node].alias; }
  [[nodiscard]] const Step& step_to(Node node) const { return nodes_[node].step; }
  [[nodiscard]] const Route& behind() const { return behind_; }
  [[nodiscard]] bool repeats() const;  // a one-to-many join has been taken

  std::optional<Location> locate(Field field) const;
  [[nodiscard]] std::optional<Node> child(Node node, Step step) const;
  Node follow(Node node, const Route& route);
  void require(Node node);  // makes the joins to it inner, since a condition drops the rows that lack it anyway
  [[nodiscard]] bool optional(Node node) const;  // a row may lack it

  Sql column(Node node, std::size_t index);
  Sql present(Node node);  // true where the row has it
  std::vector<Sql> key(Node node);
  // The whole of an expression of the node's table, or a part of it.
  Sql expression(Node node, const mart::Expression& whole, const sql::Expr* part = nullptr);

  struct Reached {
    Sql value;
    Node node = 0;            // where it was read
    std::vector<Node> needs;  // of a derived value: tables without which it is null
  };
  // A field's value, `route` away from a node. An entity gives its label, else its key.
  Reached value(const Location& location, Node from = 0);
  std::vector<Sql> identity(const Location& location);  // the same, but an entity gives its key
  std::vector<Reached> key_at(const Location& entity, Node from = 0);
  Sql value(const Field& field);
  Reached tested(const Location& location);  // for a filter, to which a key is no stand-in for a label that is denied
  // The same for showing: a mask is let through, and null gives the column's `null_label`.
  Sql shown(const Location& location, Node from = 0);

  // Joins a CTE that has at most one row for each of a node's, on pairs of its columns and ours. With no pairs, the CTE
  // must have exactly one row.
  Node attach(Node node, const std::string& cte, const std::vector<std::pair<Sql, Sql>>& matches);
  [[nodiscard]] Sql attached(Node node, Sql column) const;                  // one of that CTE's columns
  void join_last(const std::string& cte, const std::vector<Sql>& matches);  // an inner join, which may repeat rows

  void fill(Select& select) const;  // its FROM clause

 private:
  struct Joined {
    mart::TableId table = 0;
    std::string alias;
    Node parent = 0;
    Step step;
    bool inner = true;
    std::string cte;  // of one that is attached, as SQL; so is its alias
    std::vector<std::pair<Sql, Sql>> matches;
    std::vector<Sql> bounds;  // besides its equal columns
  };

  std::string fresh_alias(mart::TableId table, std::string_view join_name);
  [[nodiscard]] Sql unchecked(Node node, std::size_t index) const;
  [[nodiscard]] std::string table_text(Node node) const;
  [[nodiscard]] std::string attachment_text(Node node) const;
  Reached column_along(Node from, Route route, std::size_t index);
  Reached entity(const Location& location, Node from);
  Reached label(const Location& entity, Node from);

  Job& job_;
  Route behind_;
  Namer aliases_;
  std::vector<Joined> nodes_;
  std::vector<std::string> columns_named_;
  std::vector<std::string> last_joins_;
  bool showing_ = false;
};

// Whether an entity is shown by its label: it has one that the caller may use, and that is not simply its key.
bool has_label(const Job& job, mart::TableId table);
std::optional<std::string> null_label_of(const Field& field, const mart::Mart& mart);
Type stored_type(const mart::Column& column, Dialect dialect);
Precedence precedence_of(const sql::Expr& expr);
// How a join matches its rows, given the columns on each side.
Sql join_condition(const std::vector<Sql>& left, const std::vector<Sql>& right);

}  // namespace martlet::metrics
