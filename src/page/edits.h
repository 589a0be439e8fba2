// The parts of an answered question, and what each can be changed to.
#pragma once

#include <string>
#include <vector>

#include "query/bound_question.h"
#include "tools/session.h"

namespace martlet::page {

struct Part {
  std::string kind;       // figure, group, filter or period
  std::size_t index = 0;  // among those of its kind
  std::string text;       // empty for one that could be added
};
std::vector<Part> parts_of(const query::BoundQuestion& question, const policy::Policy& policy);

struct Edit {
  std::string text;
  query::BoundQuestion question;
};
// These give only what can be answered.
std::vector<Edit> edits_of(const query::BoundQuestion& question, const Part& part, tools::Session& session);
std::vector<Edit> answerable(std::vector<Edit> edits, tools::Session& session);

// Whether its figures are the same whatever else it is grouped by: no share within a group, rank or window.
bool has_plain_figures(const query::BoundQuestion& question);

}  // namespace martlet::page
