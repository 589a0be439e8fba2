#include "retrieval/index/library.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "retrieval/index/by_meaning.h"
#include "retrieval/index/by_words.h"
#include "retrieval/index/cache.h"

namespace martlet::retrieval {
namespace {

constexpr std::size_t most_below = 3;
constexpr std::size_t most_notes = 10;
// Brings the best threshold for meaning alone, about a third, to the default one.
constexpr double meaning_weight = 0.75;

// A file's name without its ending, or any character that would end a citation.
std::string citable(std::string_view name) {
  std::string id = one_line(repair_utf8(name.substr(0, name.rfind('.'))));
  std::ranges::replace_if(id, [](char c) { return std::string_view(" #[](),;\"`").contains(c); }, '-');
  return id;
}

// The documents that one caller sees, for the length of one call.
class View {
 public:
  explicit View(Cache& cache) : cache_(&cache) {}
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() {
    for (const std::string& path : paths_) cache_->reweigh(path);
    cache_->trim(paths_.size());
  }

  Status open(const Folder& folder, const Library::Tenant& tenant, const std::atomic<bool>* cancel) {
    if (tenant) TRY(add(tenant_shelf(folder, *tenant), "", cancel));
    return add(shared_shelf(folder), tenant ? "shared/" : "", cancel);
  }

  [[nodiscard]] const Documents& documents() const { return documents_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] std::size_t size() const { return places_.size(); }

  [[nodiscard]] Section section(std::size_t index) const {
    const auto [document, number] = places_[index];
    const Outline& outline = documents_[document]->outline();
    const Passage& passage = outline.passages[number];
    return {cat(names_[document], '#', passage.number), outline.title, passage.heading, passage.text};
  }

 private:
  Status add(const Shelf& shelf, std::string_view prefix_if_taken, const std::atomic<bool>* cancel) {
    for (const Fault& fault : shelf.faults) note(fault.name, fault.cause);
    for (const File& file : shelf.files) {
      if (cancel != nullptr && *cancel) return fail(ErrorKind::cancelled, "the search was cancelled");
      const auto document = cache_->open(file);
      if (!document && document.error().kind != ErrorKind::bad_input) return std::unexpected(document.error());
      if (!document) {
        note(file.name, cause_of(document.error()));
        continue;
      }
      for (std::size_t i = 0; i < (*document)->lengths().size(); ++i) places_.emplace_back(documents_.size(), i);
      documents_.push_back(*document);
      paths_.push_back(file.path);
      names_.push_back(free_name(citable(file.name), prefix_if_taken));
    }
    return {};
  }

  std::string free_name(std::string wanted, std::string_view prefix_if_taken) {
    if (taken_.contains(wanted)) wanted.insert(0, prefix_if_taken);
    std::string name = wanted;
    for (int copy = 2; !taken_.insert(name).second; ++copy) name = cat(wanted, '-', copy);
    return name;
  }

  void note(const std::string& name, const std::string& cause) {
    if (notes_.size() < most_notes) notes_.push_back(one_line(repair_utf8(cat("left out ", name, ": ", cause))));
  }

  Cache* cache_;
  Documents documents_;
  std::vector<std::string> paths_;
  std::vector<std::string> names_;
  std::set<std::string> taken_;
  std::vector<std::pair<std::size_t, std::size_t>> places_;  // of each section: its document, and its passage there
  std::vector<std::string> notes_;
};

// Of equal scores, the tenant's own section comes first.
void take_best(const View& view, const Scores& scores, std::size_t most, Found& found) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (scores[i] > 0) order.push_back(i);
  }
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return scores[i]; });
  for (const std::size_t i : order) {
    const bool passes = scores[i] >= found.threshold;
    std::vector<Hit>& list = passes ? found.hits : found.below;
    if (list.size() < (passes ? most : most_below)) list.push_back({view.section(i), scores[i]});
  }
}

}  // namespace

Library::Library(Folder folder, SearchOptions options)
    : folder_(std::move(folder)), options_(std::move(options)), cache_(std::make_shared<Cache>(options_.cache_bytes)) {}

bool Library::has_documents(const Tenant& tenant) const {
  return !shared_shelf(folder_).files.empty() || (tenant && !tenant_shelf(folder_, *tenant).files.empty());
}

Result<Contents> Library::contents(const Tenant& tenant) const {
  View view(*cache_);
  TRY(view.open(folder_, tenant, nullptr));
  Contents contents{.notes = view.notes()};
  for (std::size_t i = 0; i < view.size(); ++i) contents.sections.push_back(view.section(i));
  return contents;
}

Result<Found> Library::search(const Tenant& tenant, std::string_view query, const std::atomic<bool>* cancel) const {
  if (trim(query).empty()) return bad_input("the query is empty");
  if (query.size() > max_query_bytes) return bad_input(cat("the query is over ", max_query_bytes, " bytes"));
  const std::string text = repair_utf8(query);
  View view(*cache_);
  TRY(view.open(folder_, tenant, cancel));

  Found found{.threshold = options_.threshold.value_or(default_threshold), .method = "lexical", .notes = view.notes()};
  Scores scores = TRY(score_by_words(text, view.documents()));
  if (options_.embedder && !scores.empty()) {
    const auto by_meaning = score_by_meaning(text, view.documents(), *options_.embedder, cancel);
    if (by_meaning) {
      // Either is evidence enough. A mean would halve the score of a paraphrase, which shares no word.
      for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i] = std::max(scores[i], meaning_weight * (*by_meaning)[i]);
      found.method = "hybrid";
    } else if (by_meaning.error().kind == ErrorKind::cancelled) {
      return std::unexpected(by_meaning.error());
    } else {
      found.notes.push_back(cat("searched by words alone, as embedding failed: ", by_meaning.error().message));
    }
  }
  take_best(view, scores, options_.most, found);
  return found;
}

std::size_t Library::cached_bytes() const { return cache_->bytes(); }

}  // namespace martlet::retrieval
