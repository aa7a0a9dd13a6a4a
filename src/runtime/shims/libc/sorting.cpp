// qsort and bsearch. The comparator is the program's own code, so it declares its own reads, and a
// run may end inside it.
#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

using Indices = std::span<std::size_t>;

// One for each sort in progress, since a comparator may sort too.
const PerThread<std::vector<std::vector<std::size_t>>> workspaces;

// Stable, like glibc's, and safe with an inconsistent comparator.
template <typename Less>
void mergeSort(Indices order, Indices spare, Less less) {
  if (order.size() < 2) return;
  const Indices left = order.first(order.size() / 2);
  const Indices right = order.subspan(left.size());
  mergeSort(left, spare, less);
  mergeSort(right, spare, less);
  const auto end = std::ranges::merge(left, right, spare.begin(), less).out;
  std::copy(spare.begin(), end, order.begin());
}

// Goes through checked memory, so that uninitialised bytes stay so.
void permute(char* base, std::size_t size, Indices order) {
  const std::size_t total = order.size() * size;
  auto* original = static_cast<char*>(allocate(total, abi::kGranule, Contents::Uninitialised));
  copyBytes(original, base, total);
  for (std::size_t i = 0; i < order.size(); ++i) {
    copyBytes(base + i * size, original + order[i] * size, size);
  }
  release(original);
}

template <typename Compare>
void sort(char* base, std::size_t count, std::size_t size, Compare compare) {
  if (count < 2 || size == 0) return;
  readBytes(base, bytesOf(count, size));
  const std::size_t depth = workspaces->size();
  const Indices workspace = workspaces->emplace_back(2 * count);
  const Indices order = workspace.first(count);
  std::iota(order.begin(), order.end(), 0);
  mergeSort(order, workspace.last(count), [&](std::size_t later, std::size_t earlier) {
    return compare(base + earlier * size, base + later * size) > 0;
  });
  permute(base, size, order);
  workspaces->resize(depth);
}

}  // namespace

using Comparator = int (*)(const void*, const void*);

HEDDLE_MODEL(void, qsort)(char* base, size_t count, size_t size, Comparator compare) {
  sort(base, count, size, compare);
}

HEDDLE_MODEL(void, qsort_r)
(char* base, size_t count, size_t size, int (*compare)(const void*, const void*, void*),
 void* context) {
  sort(base, count, size, [&](const void* a, const void* b) { return compare(a, b, context); });
}

HEDDLE_MODEL(void*, bsearch)
(const void* key, char* base, size_t count, size_t size, Comparator compare) {
  std::size_t low = 0;
  std::size_t high = count;
  while (low < high) {
    const std::size_t middle = std::midpoint(low, high);
    const int order = compare(key, base + middle * size);
    if (order == 0) return base + middle * size;
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return nullptr;
}

}  // namespace heddle::runtime
