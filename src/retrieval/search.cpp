#include "retrieval/search.h"

#include <cmath>

namespace martlet::retrieval {
namespace {

Json scores_of(const std::vector<Hit>& hits) {
  Json list = Json::array();
  for (const Hit& hit : hits) {
    list.push(Json::object(
        {{"id", hit.section.id}, {"heading", hit.section.heading}, {"score", std::round(hit.score * 1000) / 1000}}));
  }
  return list;
}

}  // namespace

Json to_json(const Section& section) {
  return Json::object(
      {{"id", section.id}, {"document", section.document}, {"heading", section.heading}, {"text", section.text}});
}

Json to_json(const Found& found) {
  return Json::object({{"method", found.method},
                       {"threshold", found.threshold},
                       {"hits", scores_of(found.hits)},
                       {"below", scores_of(found.below)},
                       {"notes", found.notes}});
}

}  // namespace martlet::retrieval
