#include "profile/validation/documents.h"

#include <set>

#include "base/text.h"
#include "retrieval/index/folder.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_tenants_read = 1'000'000;

// A misspelt folder is read by nobody, and its tenant gets answers without its own definitions.
Result<std::set<std::string>> folders_of_no_tenant(const retrieval::Folder& folder, const Probe& probe,
                                                   const std::vector<Slice>& tenant_columns) {
  const std::vector<std::string> names = retrieval::tenants_in(folder);
  std::set<std::string> unmatched(names.begin(), names.end());
  for (const Slice& column : tenant_columns) {
    if (unmatched.empty()) break;
    for (const Frequency& tenant : TRY(probe.frequencies(column, most_tenants_read))) unmatched.erase(tenant.value);
  }
  return unmatched;
}

}  // namespace

Result<std::vector<Outcome>> check_documents(const mart::Mart& mart, const Probe& probe,
                                             const std::vector<Slice>& tenant_columns) {
  const retrieval::Folder folder{mart.documents, mart.has_tenants()};
  std::vector<Outcome> outcomes;
  const auto add = [&](const std::string& path, std::string problem) {
    outcomes.push_back({"documents", path, {mart.path}, std::move(problem)});
  };
  for (const retrieval::Fault& fault : retrieval::faults_in(folder)) add(fault.path, fault.cause);
  for (const std::string& name : TRY(folders_of_no_tenant(folder, probe, tenant_columns))) {
    add(cat(folder.path, '/', name), cat("no tenant is called ", in_quotes(name), ", so nobody reads this folder"));
  }
  bool has_files = !retrieval::shared_shelf(folder).files.empty();
  for (const std::string& tenant : retrieval::tenants_in(folder)) {
    has_files = has_files || !retrieval::tenant_shelf(folder, tenant).files.empty();
  }
  add(folder.path, has_files ? "" : "it holds no Markdown file (*.md)");
  return outcomes;
}

}  // namespace martlet::profile
