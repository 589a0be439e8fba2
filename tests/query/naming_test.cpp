// Seeded random questions, through names and back.
#include <gtest/gtest.h>

#include <map>

#include "dialects/sqlite/dialect.h"
#include "query/describe/describe.h"
#include "query/resolve/resolve.h"
#include "query/validate.h"
#include "support/helpers.h"
#include "support/naive.h"
#include "support/random_query.h"
#include "support/store.h"

namespace martlet::query {
namespace {

constexpr std::uint64_t random_forms = 600;

TEST(RandomForms, KeepTheirMeaningThroughJsonAndText) {
  const auto session = test::open_store(dialects::sqlite);
  const policy::Policy& policy = session->policy();
  for (std::uint64_t seed = 0; seed < random_forms; ++seed) {
    Random random(seed);
    const BoundQuestion asked = test::random_query(session->mart(), random);
    const Question form = form_of(asked, policy);
    SCOPED_TRACE(form_text(form));
    EXPECT_TRUE(test::must(parse_question(form_text(form))) == form);
    EXPECT_TRUE(test::must(question_from(test::must(Json::parse(form_json(form).dump())))) == form);
    const auto again = resolve(form, policy, Date{0});
    if (!again) ADD_FAILURE() << located(again.error().error);
    if (!again || *again == asked) continue;
    // One meaning may have several bound forms, of which names keep one.
    EXPECT_EQ(test::difference(test::naive_answer(session->mart(), asked), test::naive_answer(session->mart(), *again)),
              "");
  }
}

TEST(RandomForms, ThatDifferHaveDifferentParaphrases) {
  const auto session = test::open_store(dialects::sqlite);
  const policy::Policy& policy = session->policy();
  std::map<std::string, std::string> forms;  // by paraphrase
  for (std::uint64_t seed = 0; seed < 5 * random_forms; ++seed) {
    Random random(seed);
    const BoundQuestion asked = test::random_query(session->mart(), random);
    if (!validate(asked, session->mart())) continue;
    const std::string form = form_text(form_of(asked, policy));
    EXPECT_FALSE(describe(asked, policy).empty());
    EXPECT_EQ(forms.try_emplace(paraphrase(asked, policy), form).first->second, form) << paraphrase(asked, policy);
  }
  EXPECT_GT(forms.size(), 3 * random_forms);
}

}  // namespace
}  // namespace martlet::query
