// One request, from a known caller, on its way through a route.
#pragma once

#include <memory>
#include <string>

#include "server/state.h"

namespace martlet::server {

struct Call {
  State& state;
  const Request& request;
  Client& client;
  std::string_view route;
  std::string argument;  // the variable part of the path
  Json body;             // its fields are the route's, and of the right types
  Visitor visitor;
  Site& site;
  std::shared_ptr<const live::Edition> edition;
  std::shared_ptr<tools::Session> session;
  double started_ms = 0;

  [[nodiscard]] store::Store& store() const { return *state.options.store; }
  [[nodiscard]] const mart::Mart& mart() const { return session->mart(); }

  // The right to use the database, for as long as it is held.
  [[nodiscard]] Served<Queue::Turn> take_turn(bool may_use_model = false) const;

  // A large reply keeps its turn until it is sent, so that slow readers cannot pile such replies up in memory.
  [[nodiscard]] static Response holding(Queue::Turn turn, Response response);

  // An entry for this caller, answered unless it is made to say otherwise.
  [[nodiscard]] store::Entry entry(std::string_view action) const;
  [[nodiscard]] std::size_t export_rows() const;  // never fewer than a query gives
  // Nothing of the mart's may be sent until this has succeeded.
  [[nodiscard]] Result<std::int64_t> record_for_id(store::Entry entry) const;
  [[nodiscard]] Status record(store::Entry entry) const {
    return record_for_id(std::move(entry)).transform([](std::int64_t) {});
  }
};

// The names that a question may give as its engine, the assistant's own first.
std::vector<std::string> engines_of(const agent::Assistant& assistant);
// `reply`, with the `log_id` of the failure that `message` tells of, if it has one.
Json with_log_id(Json reply, std::string_view message);

Json or_null(const std::string& text);

}  // namespace martlet::server
