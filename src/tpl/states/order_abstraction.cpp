#include "tpl/states/order_abstraction.hpp"

namespace heddle::tpl {

OrderAbstraction::OrderAbstraction(std::size_t locations, std::size_t places, Labels& labels,
                                   Limits& limits)
    : labels_(labels),
      row_(locations + places * sizeof(std::uint32_t)),
      blocks_(row_.size(), limits) {}

std::uint32_t OrderAbstraction::blockOf(std::span<const std::uint8_t> memory,
                                        std::span<const std::uint32_t> places) {
  ValueSet present = 1;  // 0 always counts as present, so that it maps to 0
  for (const std::uint8_t value : memory) present[value] = true;
  for (std::size_t location = 0; location < memory.size(); location++) {
    row_[location] = (present << (present.size() - memory[location])).count();
  }
  std::memcpy(&row_[memory.size()], places.data(), places.size_bytes());
  const std::uint32_t block = blocks_.intern(row_.data());
  if (block == links_.size()) links_.emplace_back();
  return block;
}

void OrderAbstraction::link(std::uint32_t from, Label label, std::uint32_t to) {
  const Edge edge{withoutValues(label), to};
  std::vector<Edge>& edges = links_[from];
  if (std::ranges::find(edges, edge) == edges.end()) edges.push_back(edge);
}

Label OrderAbstraction::withoutValues(Label label) {
  Label& plain = plainLabels_.reach(indexOf(label), Label::Empty);
  if (plain == Label::Empty) {
    plain = labels_.rewrite(label, [](Step& step) { step.dropValues(); });
  }
  return plain;
}

}  // namespace heddle::tpl
