// How often a search of examples/cafes/policies finds the section that answers a query, and how often it finds
// something for a query that nothing answers. One half of retrieval_queries.txt chooses a threshold, and the figures,
// at that and at the one shipped, are from the other half.
// Usage: [MARTLET_EMBEDDINGS=openai:NAME MARTLET_EMBEDDINGS_URL=URL] bench_retrieval, from the top of the checkout
#include <map>
#include <set>

#include "llm/clients/providers.h"
#include "platform/files.h"
#include "retrieval/index/by_meaning.h"
#include "retrieval/index/cache.h"
#include "retrieval/index/library.h"
#include "support.h"

namespace {

using namespace martlet;
using namespace martlet::bench;
using namespace martlet::retrieval;

constexpr std::size_t most_hits = 4;
constexpr int threshold_steps = 100;

struct Query {
  std::string kind, tenant, answer, text;
  bool reported = false;
};

struct Trial {
  const Query* query = nullptr;
  std::vector<Hit> ranked;  // the best, whatever their scores
};

Folder policies() { return {"examples/cafes/policies", true}; }

std::vector<Query> read_queries() {
  std::vector<Query> queries;
  std::map<std::string, int> seen;
  for (const std::string& line : split(must(read_file("bench/retrieval_queries.txt")), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    std::vector<std::string> fields = split(line, '|');
    for (std::string& field : fields) field = std::string(trim(field));
    queries.push_back({fields.at(0), fields.at(1), fields.at(2), fields.at(3), ++seen[fields[0]] % 2 == 0});
  }
  return queries;
}

std::vector<Hit> searched(const Library& library, const Query& query, std::string_view method) {
  Found found = must(library.search(query.tenant, query.text));
  if (!found.notes.empty() || found.method != method) must(Status(bad_input(join(found.notes, "; "))));
  return std::move(found.hits);
}

// Martlet never searches by meaning alone, so this puts its parts together as a Library does.
std::vector<Hit> by_meaning_alone(const Query& query, const Library& library, Cache& cache, llm::Embedder& embedder) {
  Documents documents;
  for (const Shelf& shelf : {tenant_shelf(policies(), query.tenant), shared_shelf(policies())}) {
    for (const File& file : shelf.files) documents.push_back(must(cache.open(file)));
  }
  const Scores scores = must(score_by_meaning(query.text, documents, embedder, nullptr));
  std::vector<Hit> ranked;
  for (Section& section : must(library.contents(query.tenant)).sections) {
    ranked.push_back({std::move(section), scores.at(ranked.size())});
  }
  std::ranges::stable_sort(ranked, std::greater(), &Hit::score);
  ranked.resize(most_hits);
  return ranked;
}

struct Share {
  int some = 0;
  int all = 0;

  void count(bool yes) {
    some += yes ? 1 : 0;
    ++all;
  }
  [[nodiscard]] double rate() const { return static_cast<double>(some) / all; }
  [[nodiscard]] std::string text() const { return cat(some, " of ", all); }
};

struct Figures {
  Share terms, paraphrases, found, first, false_hits;
};

Figures figures_of(const std::vector<Trial>& trials, double threshold, bool reported) {
  Figures figures;
  for (const auto& [query, ranked] : trials) {
    if (query->reported != reported) continue;
    const auto right = [&](const Hit& hit) { return hit.score >= threshold && hit.section.id == query->answer; };
    if (query->answer.empty()) {
      figures.false_hits.count(!ranked.empty() && ranked[0].score >= threshold);
      continue;
    }
    (query->kind == "term" ? figures.terms : figures.paraphrases).count(std::ranges::any_of(ranked, right));
    figures.found.count(std::ranges::any_of(ranked, right));
    figures.first.count(!ranked.empty() && right(ranked[0]));
  }
  return figures;
}

// The middle one of those with the most recall less false hits.
double best_threshold(const std::vector<Trial>& trials) {
  std::map<double, std::vector<double>> by_merit;
  for (int step = 1; step < threshold_steps; ++step) {
    const double threshold = static_cast<double>(step) / threshold_steps;
    const Figures figures = figures_of(trials, threshold, false);
    by_merit[figures.found.rate() - figures.false_hits.rate()].push_back(threshold);
  }
  return median(by_merit.rbegin()->second);
}

void report(std::string_view method, const std::vector<Query>& queries, std::optional<double> shipped,
            const auto& search) {
  std::vector<Trial> trials;
  for (const Query& query : queries) trials.push_back({&query, search(query)});
  const double best = best_threshold(trials);
  for (const double threshold : std::set{best, shipped.value_or(best)}) {
    const Figures figures = figures_of(trials, threshold, true);
    say(method, " at ", threshold, threshold == best ? ", chosen" : "", threshold == shipped ? ", shipped" : "",
        ": terms ", figures.terms.text(), ", paraphrases ", figures.paraphrases.text(), ", ranked first ",
        figures.first.text(), ", false hits ", figures.false_hits.text());
  }
}

}  // namespace

int main() {
  const std::vector<Query> queries = read_queries();
  const Library lexical(policies(), {.threshold = 0, .most = most_hits});
  report("lexical", queries, default_threshold,
         [&](const Query& query) { return searched(lexical, query, "lexical"); });
  say("a lexical search takes ", fixed(median_ms(200, [&] { searched(lexical, queries[0], "lexical"); }), 3), " ms");

  const std::string name = from_environment("MARTLET_EMBEDDINGS");
  if (name.empty()) {
    say("set MARTLET_EMBEDDINGS and MARTLET_EMBEDDINGS_URL to measure embeddings too");
    return 0;
  }
  const auto embedder =
      must(llm::open_embedder({.name = name, .base_url = from_environment("MARTLET_EMBEDDINGS_URL")}));
  Cache cache(SearchOptions().cache_bytes);
  report("embeddings alone", queries, std::nullopt,
         [&](const Query& query) { return by_meaning_alone(query, lexical, cache, *embedder); });
  const Library hybrid(policies(), {.embedder = embedder, .threshold = 0, .most = most_hits});
  report("hybrid", queries, default_threshold, [&](const Query& query) { return searched(hybrid, query, "hybrid"); });
}
