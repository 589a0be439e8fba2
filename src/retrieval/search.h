// A search of a mart's documents, and what it finds.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace martlet::llm {
class Embedder;
}

namespace martlet::retrieval {

struct Section {
  std::string id;        // what a model cites: "menu-policy#3". No two that one caller can see share it.
  std::string document;  // the document's title
  std::string heading;
  std::string text;
};

struct Hit {
  Section section;
  double score = 0;  // from 0 to 1, and never moved by another tenant's documents
};

struct Found {
  std::vector<Hit> hits;   // at or above the threshold, best first
  std::vector<Hit> below;  // the best of those that fell short: for the trace, and never for a model
  double threshold = 0;
  std::string method;  // lexical or hybrid
  // What the search had to do without: a file that cannot be read, or an embeddings endpoint that failed.
  std::vector<std::string> notes;
};

struct Contents {
  std::vector<Section> sections;   // the tenant's own first
  std::vector<std::string> notes;  // of files that cannot be read
};

struct SearchOptions {
  std::shared_ptr<llm::Embedder> embedder;  // with one, the search is by words and by meaning together
  std::optional<double> threshold;          // nothing: the default
  std::size_t most = 4;
  std::size_t cache_bytes = std::size_t{256} << 20;  // of indexes, for all tenants together
};

// A mart's documents, as each tenant sees them: the shared ones, and its own. Without a tenant, a call sees the shared
// ones alone. May be shared between threads.
class Collection {
 public:
  using Tenant = std::optional<std::string>;
  virtual ~Collection() = default;

  [[nodiscard]] virtual bool has_documents(const Tenant& tenant) const = 0;
  [[nodiscard]] virtual Result<Contents> contents(const Tenant& tenant) const = 0;
  // Fails as `bad_input` for a query that is empty or too long, and as `cancelled`.
  [[nodiscard]] virtual Result<Found> search(const Tenant& tenant, std::string_view query,
                                             const std::atomic<bool>* cancel = nullptr) const = 0;
};

Json to_json(const Section& section);  // {"id", "document", "heading", "text"}
Json to_json(const Found& found);      // for a trace: ids, headings and scores, without the text

}  // namespace martlet::retrieval
