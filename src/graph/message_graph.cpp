#include "graph/message_graph.hpp"

#include "base/check.hpp"

namespace heddle::messages {

Graph::Graph(std::uint32_t processes)
    : width_((processes + kLanesPerBlock - 1) / kLanesPerBlock * kLanesPerBlock),
      lanes_(processes) {}

inline void Graph::enlist(Stamp stamp) {
  const Event& event = (*this)[stamp];
  lanes_[event.process].events.push(stamp);
  if (event.isDeliverable()) lanes_[event.to].inbox.push(stamp);
  if (event.kind == Kind::Fate) fates_[static_cast<std::size_t>(event.fault)]++;
  if (event.kind == Kind::Error) errors_++;
}

inline void Graph::setClock(Stamp stamp) {
  const Event& event = (*this)[stamp];
  Step* const clock = clocks_.begin() + std::size_t{indexOf(stamp)} * width_;
  if (event.step == 0) {
    views::clear(clock, width_);
  } else {
    views::copy(clock, causalPrefixOf(eventsOf(event.process)[event.step - 1]), width_);
  }
  if (event.kind == Kind::Receive && event.partner != kNoEvent) {
    views::join(clock, causalPrefixOf(event.partner), width_);
  }
  clock[event.process] = event.step + 1;
}

void Graph::append(const Event& event) {
  HEDDLE_DCHECK(event.process < processes() && (!event.isDeliverable() || event.to < processes()));
  const Stamp stamp{size()};
  events_.push(event);
  Event& added = events_.back();
  added.step = eventsOf(added.process).size();
  if (added.kind == Kind::Receive && added.partner != kNoEvent) {
    HEDDLE_DCHECK(added.partner < stamp && (*this)[added.partner].partner == kNoEvent);
    (*this)[added.partner].partner = stamp;
  }
  clocks_.resize(size() * width_);
  enlist(stamp);
  setClock(stamp);
}

void Graph::removeLast() {
  HEDDLE_DCHECK(size() > 0);
  const Event& event = last();
  lanes_[event.process].events.pop();
  if (event.isDeliverable()) lanes_[event.to].inbox.pop();
  if (event.kind == Kind::Fate) fates_[static_cast<std::size_t>(event.fault)]--;
  if (event.kind == Kind::Error) errors_--;
  if (event.partner != kNoEvent) (*this)[event.partner].partner = kNoEvent;
  events_.pop();
}

void Graph::assign(const Graph& from, std::span<const Stamp> kept) {
  HEDDLE_DCHECK(&from != this && from.processes() == processes());
  renamed_.resize(from.size());
  std::ranges::fill(renamed_, kNoEvent);
  for (std::uint32_t index = 0; index < kept.size(); index++) {
    renamed_[indexOf(kept[index])] = Stamp{index};
  }
  for (Lane& lane : lanes_) {
    lane.events.clear();
    lane.inbox.clear();
  }
  fates_ = {};
  errors_ = 0;
  events_.resize(kept.size());
  clocks_.resize(size() * width_);
  for (std::uint32_t index = 0; index < size(); index++) {
    Event& event = events_[index] = from[kept[index]];
    if (event.partner != kNoEvent) event.partner = renamed_[indexOf(event.partner)];
    if (event.follows != kNoEvent) event.follows = renamed_[indexOf(event.follows)];
    views::copy(clocks_.begin() + std::size_t{index} * width_, from.causalPrefixOf(kept[index]),
                width_);
    enlist(Stamp{index});
  }
}

void Graph::assignRevisit(const Graph& from, Stamp receive) {
  const ConstView causalPrefix = from.causalPrefixOf(from.newest());
  HEDDLE_DCHECK(from[receive].kind == Kind::Receive && from.last().isDeliverable());
  HEDDLE_DCHECK(!holds(causalPrefix, from[receive]));  // or the revisit would close a cycle
  kept_.clear();
  for (std::uint32_t index = 0; index < from.size(); index++) {
    if (index <= indexOf(receive) || holds(causalPrefix, from[Stamp{index}]))
      kept_.push(Stamp{index});
  }
  assign(from, {kept_.begin(), kept_.size()});

  Event& target = (*this)[receive];
  if (target.partner != kNoEvent) (*this)[target.partner].partner = kNoEvent;
  target.setOutcome(indexOf(newest()));
  events_.back().partner = receive;
  setClock(receive);
}

}  // namespace heddle::messages
