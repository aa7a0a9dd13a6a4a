// The end of a std::map, set or list is a node inside the container. Its "element" is whatever
// follows it there, so no red zone catches a dereference. compile/passes/cxx_headers.cpp calls
// these hooks.
//
// Their looks at a node are not accesses: a thread may use an element while another changes the
// links round it.
#include <algorithm>

#include "runtime/core/state.hpp"
#include "runtime/memory/plain.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __heddle_broken_requirement(const char* message);

namespace heddle::runtime {
namespace {

// The start of libstdc++'s _Rb_tree_node_base.
struct [[gnu::may_alias]] TreeNode {
  int isBlack;
  const TreeNode* parent;
  const TreeNode* left;
};

// Otherwise the program's own access has the better report.
bool isAccessible(const TreeNode* node) {
  return node != nullptr && accessibleBytes(node, sizeof *node) == sizeof *node;
}

// The end and the root are each other's parents, and the root is black.
bool isEnd(const TreeNode* node) {
  if (!isAccessible(node) || node->isBlack != 0) return false;
  if (node->parent == nullptr) return node->left == node;
  return isAccessible(node->parent) && node->parent->parent == node;
}

// The end of a list looks like any other node, so the ends are kept here, sorted.
const RunState<RunList<Address>> listEnds;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_use_tree_node(const void* node) {
  if (isEnd(static_cast<const TreeNode*>(node)))
    __heddle_broken_requirement("the `end()` of a `std::map` or `std::set` is dereferenced");
}

void __heddle_use_list_node(const void* node) {
  if (std::ranges::binary_search(*listEnds, addressOf(node)) && accessibleBytes(node, 1) != 0)
    __heddle_broken_requirement("the `end()` of a `std::list` is dereferenced");
}

void __heddle_note_list_end(Address node) {
  RunList<Address>& ends = *listEnds;
  if (std::ranges::binary_search(ends, node)) return;
  const auto place = std::ranges::lower_bound(ends, node) - ends.begin();
  ends.push(node);
  std::rotate(ends.begin() + place, ends.end() - 1, ends.end());
}

// For a list that is destroyed. Also for each new node, which may lie where a list was abandoned.
void __heddle_forget_list_end(Address begin, std::uint64_t size) {
  RunList<Address>& ends = *listEnds;
  Address* const found = std::ranges::lower_bound(ends, begin);
  if (found == ends.end() || *found - begin >= size) return;
  std::copy(found + 1, ends.end(), found);
  ends.pop();
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace heddle::runtime
