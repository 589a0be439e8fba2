#include "tools/described_mart.h"

#include "mart/read.h"

namespace martlet::tools {

Result<std::shared_ptr<Workspace>> open_described(const mart::yaml::Node& root, const Json& description,
                                                  db::RunElsewhere run) {
  auto database = TRY(db::described_database(description, std::move(run)));
  auto mart = std::make_shared<const mart::Mart>(TRY(mart::read_mart(root, root.place.file, *database)));
  TRY(policy::check_mart(*mart));
  return Workspace::hosted({std::move(mart), std::move(database)}, nullptr, nullptr, {});
}

Result<Json> describe_source(const mart::yaml::Node& root, db::Database& database) {
  db::Describer describer(database);
  TRY(mart::read_mart(root, root.place.file, describer));
  return describer.description();
}

}  // namespace martlet::tools
