// The semantic models of a dbt project, matched to a draft's tables.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "profile/draft.h"

namespace martlet::profile {

const Json* dbt_named(const Json& list, std::string_view name);  // null if there is none

// It borrows the draft and the manifest.
class DbtModels {
 public:
  struct Model {
    const Json* json = nullptr;
    std::size_t table = 0;
    std::vector<Json> measures;  // its own, and those within its simple metrics
  };

  // Gives the draft the models' keys, joins, times and dimensions.
  DbtModels(Draft& draft, const Json& manifest);

  [[nodiscard]] const std::vector<Model>& all() const { return models_; }
  [[nodiscard]] DraftTable& table_of(const Model& model) const;
  [[nodiscard]] std::optional<std::size_t> column_of(const Model& model, const Json& element) const;
  [[nodiscard]] Result<std::string> column_named(const Model& model, const std::string& name) const;
  [[nodiscard]] Result<std::string> time_column(const Model& model, const std::string& name) const;
  // dbt's filters, as one condition on the model's table.
  [[nodiscard]] Result<std::string> where_of(const Model& model, const std::vector<std::string>& filters) const;
  [[nodiscard]] Result<std::string> shared_entity(const Model& base, const Model& later,
                                                  const std::string& entity) const;
  void leave_out(std::string_view kind, const Json& element, std::string_view reason);

 private:
  void read_entities(const Model& model);
  void read_dimensions(const Model& model);
  [[nodiscard]] Result<std::string> template_sql(const Model& own, std::string_view call) const;
  [[nodiscard]] bool is_usual_way(const Model& own, const Model& other, const std::vector<std::string>& path) const;

  Draft* draft_;
  std::vector<Model> models_;
};

}  // namespace martlet::profile
