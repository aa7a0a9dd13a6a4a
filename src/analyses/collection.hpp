// What a stack, a queue or a set of distinct ids does, one call at a time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::analyses {

class Collection {
 public:
  // A bag acts as a set does, but a structure that is checked as a bag need not also agree with its
  // own sequential runs.
  enum class Kind : std::uint8_t { Stack, Queue, Set, Bag };

  // What the result of a `delete` shows.
  struct Removal {
    std::optional<bool> succeeded;
    std::optional<std::int64_t> id;
  };

  explicit Collection(Kind kind) : kind_(kind) {}

  void insert(std::uint8_t id);
  // Its capacity is unknown, but is at least 1 and at least what it has held.
  [[nodiscard]] bool mayBeFull() const { return ids_.size() - unknownGone_ >= capacity_; }
  // These return nothing if the collection agrees, and else what it would do: "a stack gives 1".
  [[nodiscard]] std::optional<std::string> remove(Removal removal);
  [[nodiscard]] std::optional<std::string> compareContents(std::uint64_t held) const;

 private:
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] bool givesAny() const { return kind_ == Kind::Set || kind_ == Kind::Bag; }

  Kind kind_;
  std::vector<std::uint8_t> ids_;  // oldest first
  std::size_t unknownGone_ = 0;    // how many of them a set has removed without saying which
  std::size_t capacity_ = 1;
};

[[nodiscard]] std::optional<Collection::Kind> parseCollectionKind(std::string_view name);

}  // namespace heddle::analyses
