// A limit on what a model may spend, kept by reserving the worst case before each request.
#include <mutex>

#include "base/text.h"
#include "llm/model.h"

namespace martlet::llm {
namespace {

std::string dollars(double usd) { return "$" + fixed(usd, usd > 0 && usd < 0.001 ? 7 : 4); }

class Budgeted final : public Model {
 public:
  Budgeted(std::shared_ptr<Model> model, double usd) : model_(std::move(model)), limit_(usd), left_(usd) {}

  [[nodiscard]] const std::string& name() const override { return model_->name(); }
  [[nodiscard]] std::optional<double> most_usd(const Request& request) const override {
    return model_->most_usd(request);
  }

  // A request that failed keeps its reservation too, as it may have been worked on and billed.
  Result<Reply> complete(const Request& asked, const Patience& patience) override {
    const Request request = affordable(asked);
    const auto most = model_->most_usd(request);
    if (!most) {
      return bad_input(cat("no price is known for this request to ", name(),
                           ", so its cost cannot be limited; give one with --prices"));
    }
    TRY(reserve(*most));
    auto reply = model_->complete(request, patience);
    if (reply && reply->cost.usd) {
      const std::scoped_lock lock(mutex_);
      left_ += *most - *reply->cost.usd;
    }
    return reply;
  }

 private:
  // Room to reason is given up before the question is.
  Request affordable(Request request) {
    constexpr int least_reply = 2000;
    const std::scoped_lock lock(mutex_);
    while (request.max_tokens / 2 >= least_reply && model_->most_usd(request) > left_) request.max_tokens /= 2;
    return request;
  }

  Status reserve(double usd) {
    const std::scoped_lock lock(mutex_);
    if (usd > left_) {
      return fail(ErrorKind::limit,
                  cat("the next request could cost ", dollars(usd), ", and ", dollars(std::max(left_, 0.0)),
                      " is left of the cost limit of ", dollars(limit_)));
    }
    left_ -= usd;
    return {};
  }

  std::shared_ptr<Model> model_;
  double limit_;
  std::mutex mutex_;
  double left_;
};

}  // namespace

std::shared_ptr<Model> within_budget(std::shared_ptr<Model> model, double usd) {
  return std::make_shared<Budgeted>(std::move(model), usd);
}

}  // namespace martlet::llm
