// init on outside databases: with their declarations, and exported to CSV files that declare nothing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <set>

#include "base/text.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "profile/probe.h"
#include "profile/validation/validate.h"
#include "support.h"
#include "support/paths.h"

namespace martlet::profile {
namespace {

using test::must;
using Names = std::set<std::string>;

std::string csv_line(const std::vector<std::string>& fields) { return join(fields, ",") + '\n'; }

std::string csv_field(const Value& value) {
  const std::string text = is_null(value) ? "" : to_text(value);
  return text.find_first_of(",\"\n\r;") == std::string::npos ? text : enclosed(text, '"');
}

struct Comparison {
  Names declared_keys, found_keys, declared_joins, found_joins;

  // Exports a database, and runs init on the export.
  void add(const std::string& path) {
    test::Scratch scratch;
    const auto database = must(loading::open_database({path}));
    const auto name = [&](std::string_view table, std::vector<std::string> columns) {
      std::ranges::sort(columns);
      return lower(cat(file_name(path), ':', table, '.', join(columns, "+")));
    };
    for (const db::TableInfo& table : must(database->schema()).tables) {
      const ResultSet all = must(database->run("SELECT * FROM " + relation_of(table, database->dialect()), {}));
      std::string text = csv_line(all.columns);
      for (const Row& row : all.rows) {
        std::vector<std::string> fields;
        for (const Value& value : row) fields.push_back(csv_field(value));
        text += csv_line(fields);
      }
      scratch.write(cat("data/", table.name, ".csv"), text);
      if (!table.primary_key.empty()) declared_keys.insert(name(table.name, table.primary_key));
      for (const db::ForeignKey& key : table.foreign_keys) {
        declared_joins.insert(cat(name(table.name, key.columns), " -> ", name(key.to_table, key.to_columns)));
      }
    }
    const Written written = write_mart({.source = scratch.path("data"), .path = scratch.path("mart.yaml")});
    const mart::Mart& mart = *written.loaded.mart;
    const auto named = [&](const mart::Table& table, const std::vector<std::size_t>& indexes) {
      std::vector<std::string> columns;
      for (const std::size_t index : indexes) columns.push_back(table.columns[index].name);
      return name(table.name, columns);
    };
    for (const mart::Table& table : mart.tables) {
      if (!table.key.empty()) found_keys.insert(named(table, table.key));
    }
    for (const mart::Join& join : mart.joins) {
      found_joins.insert(
          cat(named(mart.tables[join.from], join.from_columns), " -> ", named(mart.tables[join.to], join.to_columns)));
    }
  }
};

Names only_in(Names names, const Names& others) {
  for (const std::string& name : others) names.erase(name);
  return names;
}

std::vector<std::string> in_corpus(const std::string& folder) { return must(list_folder(test::corpus_path(folder))); }

TEST(Corpus, ChinookAsBareFiles) {
  SKIP_WITHOUT_CORPUS();
  Comparison chinook;
  chinook.add(test::corpus_path("chinook/Chinook_Sqlite.sqlite"));
  EXPECT_EQ(chinook.found_keys, chinook.declared_keys);
  EXPECT_EQ(chinook.declared_joins.size(), 11);
  EXPECT_EQ(chinook.found_joins, chinook.declared_joins);
}

TEST(Corpus, SpiderAsBareFiles) {
  SKIP_WITHOUT_CORPUS();
  Comparison spider;
  for (const std::string& path : in_corpus("spider/database")) spider.add(path);
  const Names undeclared = only_in(spider.found_joins, spider.declared_joins);
  const Names missed = only_in(spider.declared_joins, spider.found_joins);
  const std::size_t right = spider.found_joins.size() - undeclared.size();
  std::printf("joins: %zu declared, %zu found, %zu both; keys: %zu declared, %zu found, %zu both\n",
              spider.declared_joins.size(), spider.found_joins.size(), right, spider.declared_keys.size(),
              spider.found_keys.size(),
              spider.found_keys.size() - only_in(spider.found_keys, spider.declared_keys).size());
  for (const std::string& join : undeclared) std::printf("  not declared: %s\n", join.c_str());
  for (const std::string& join : missed) std::printf("  missed: %s\n", join.c_str());
  EXPECT_GE(right * 100, spider.found_joins.size() * 95);
  EXPECT_GE(right * 100, spider.declared_joins.size() * 80);
}

TEST(Corpus, EveryMartValidatesButForFaultsInTheData) {
  SKIP_WITHOUT_CORPUS();
  std::vector<std::string> sources = in_corpus("spider/database");
  sources.append_range(in_corpus("bird/database"));
  for (const char* source :
       {"chinook/Chinook_Sqlite.sqlite", "banking-study/data", "cafes/data", "tpch/data", "tpcds/data"}) {
    sources.push_back(test::corpus_path(source));
  }
  Names faults;
  for (const std::string& source : sources) {
    SCOPED_TRACE(source);
    const test::Scratch scratch;
    const Written written = write_mart({.source = source, .path = scratch.path("mart.yaml")});
    for (const Outcome& outcome : must(validate(written.loaded)).outcomes) {
      if (!outcome.problem.empty()) faults.insert(cat(outcome.subject, ": ", outcome.problem));
    }
  }
  // Each is a true join whose values are missing from the other table.
  const Names orphans{
      "car_names.Model -> model_list.Model: 1 value with no match (orphans)",
      "model_list.Maker -> car_makers.Id: 1 value with no match (orphans)",
      "flights.DestAirport -> airports.AirportCode: 100 values with no match (orphans)",
      "flights.SourceAirport -> airports.AirportCode: 100 values with no match (orphans)",
      "catalog_returns.cr_catalog_page_sk -> catalog_page.cp_catalog_page_sk: 64 values with no match (orphans)",
  };
  EXPECT_EQ(faults, orphans);
}

TEST(Corpus, ItsOwnMartsValidate) {
  SKIP_WITHOUT_CORPUS();
  for (const char* folder : {"banking-study", "cafes", "chinook"}) {
    SCOPED_TRACE(folder);
    expect_valid(must(loading::load_mart(test::corpus_path(cat(folder, "/mart.yaml")))));
  }
}

}  // namespace
}  // namespace martlet::profile
