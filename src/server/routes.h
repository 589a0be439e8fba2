// What each route does, by its file under routes/; data/openapi.yaml says what it takes and gives.
#pragma once

#include "server/call.h"

namespace martlet::server::routes {

// answers.cpp
Served<Response> ask(const Call& call);
Served<Response> query(const Call& call);
Served<Response> check(const Call& call);

// mcp.cpp
Served<Response> mcp(const Call& call);

// catalog.cpp
Served<Response> me(const Call& call);
Served<Response> docs(const Call& call);
Served<Response> catalog(const Call& call);
Served<Response> suggestions(const Call& call);

// guidance.cpp
Served<Response> complete(const Call& call);
Served<Response> edits(const Call& call);
Served<Response> drill(const Call& call);
Served<Response> freshness(const Call& call);

// history.cpp
Served<Response> list_history(const Call& call);
Served<Response> change_history(const Call& call);
Served<Response> feedback(const Call& call);

// teaching.cpp
Served<Response> review(const Call& call);
Served<Response> lesson(const Call& call);
Served<Response> add_case(const Call& call);

// approvals.cpp
Served<Response> list_approvals(const Call& call);
Served<Response> show_approval(const Call& call);
Served<Response> decide_approval(const Call& call);
Served<Response> reverse_approval(const Call& call);

// evals.cpp
Served<Response> list_suites(const Call& call);
Served<Response> show_suite(const Call& call);
Served<Response> start_run(const Call& call);
Served<Response> follow_run(const Call& call);
Served<Response> stop_run(const Call& call);
Served<Response> report(const Call& call);

// demo.cpp
Served<Response> list_examples(const Call& call);
Served<Response> make_demo_token(const Call& call);

// These ask no one who they are.

// status.cpp
Served<Response> health(State& state, const Request& request);
Served<Response> ready(State& state, const Request& request);
Served<Response> metrics(State& state, const Request& request);

// oauth.cpp
Served<Response> protected_resource(State& state, const Request& request);
std::string resource_metadata_hint(const State& state, const Request& request);  // to follow a 401's challenge

// files.cpp
Served<Response> description(State& state, const Request& request);
Served<Response> page(State& state, const Request& request);
Served<Response> page_file(const Request& request);

}  // namespace martlet::server::routes
