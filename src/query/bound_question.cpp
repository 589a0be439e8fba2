// Compares the shared parts of questions by content.
#include "query/bound_question.h"

namespace martlet::query {
namespace {

template <class T>
bool same_content(const T* one, const T* other) {
  return one == other || (one != nullptr && other != nullptr && *one == *other);
}

}  // namespace

bool operator==(const QuestionPointer& one, const QuestionPointer& other) {
  return same_content(one.get(), other.get());
}
bool operator==(const MeasurePointer& one, const MeasurePointer& other) { return same_content(one.get(), other.get()); }
bool Field::Derived::operator==(const Derived& other) const { return same_content(how.get(), other.how.get()); }

}  // namespace martlet::query
