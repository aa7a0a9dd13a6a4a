#include "runtime/time/terms.hpp"

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>

#include "base/check.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime::time {
namespace {

using Kind = Node::Kind;

// Larger terms come from hashes and random numbers, on which the solver would only waste time.
constexpr std::uint32_t kMaxSize = 400;
constexpr Wide kMaxMagnitude = Wide{1} << 124;

struct Table {
  std::deque<Node> nodes{Node{.kind = Kind::Unknown}};  // the term 0 is none
  std::unordered_multimap<std::uint64_t, Term> byHash;
};
const CheckState<Table> table;

Wide floorDivide(Wide value, Wide divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

// Returns false if the result is out of range.
bool addProduct(Wide& sum, Wide value, Wide factor) {
  Wide product = 0;
  return !__builtin_mul_overflow(value, factor, &product) &&
         !__builtin_add_overflow(sum, product, &sum) && sum < kMaxMagnitude && sum > -kMaxMagnitude;
}

bool addScaledBounds(Node& sum, Wide low, Wide high, Wide factor) {
  return addProduct(sum.low, factor > 0 ? low : high, factor) &&
         addProduct(sum.high, factor > 0 ? high : low, factor);
}

// `x - c * floor(x / c)` is below c, which the bounds of its parts do not show.
void tightenRemainder(Node& sum) {
  if (sum.parts.size() > 3) return;
  for (const auto& [term, factor] : sum.parts) {
    const Node& floor = nodeOf(term);
    if (floor.kind != Kind::Floor || factor % floor.constant != 0) continue;
    const Node& dividend = nodeOf(floor.parts[0].term);
    const Wide times = -factor / floor.constant;
    const auto isInSum = [&](Node::Part part) {
      return !__builtin_mul_overflow(part.factor, times, &part.factor) &&
             std::ranges::count(sum.parts, part) != 0;
    };
    const bool isSum = dividend.kind == Kind::Sum;
    const std::vector<Node::Part> alone{{floor.parts[0].term, 1}};
    const std::vector<Node::Part>& parts = isSum ? dividend.parts : alone;
    Node bounds{.kind = Kind::Sum, .low = sum.constant};
    if (parts.size() + 1 != sum.parts.size() || !std::ranges::all_of(parts, isInSum) ||
        !addProduct(bounds.low, isSum ? dividend.constant : 0, -times)) {
      continue;
    }
    bounds.high = bounds.low;
    if (!addScaledBounds(bounds, 0, floor.constant - 1, times)) continue;
    sum.low = std::max(sum.low, bounds.low);
    sum.high = std::min(sum.high, bounds.high);
  }
}

// A moment of one thread, perhaps with the phase added and divided by a constant.
struct Rounded {
  Variable moment;
  Wide divisor = 1;
  bool hasPhase = false;
};

std::optional<Rounded> asRoundedMoment(Term term) {
  const Node& node = nodeOf(term);
  if (node.kind == Kind::Variable && node.variable.kind == Variable::Kind::Moment)
    return Rounded{node.variable};
  if (node.kind != Kind::Floor) return std::nullopt;
  const Node& dividend = nodeOf(node.parts[0].term);
  if (dividend.kind == Kind::Variable && dividend.variable.kind == Variable::Kind::Moment)
    return Rounded{dividend.variable, node.constant};
  const auto isPlain = [](const Node::Part& part) {
    return part.factor == 1 && nodeOf(part.term).kind == Kind::Variable;
  };
  if (dividend.kind != Kind::Sum || dividend.constant != 0 || dividend.parts.size() != 2 ||
      !std::ranges::all_of(dividend.parts, isPlain)) {
    return std::nullopt;
  }
  const auto [phase, moment] =
      std::minmax(nodeOf(dividend.parts[0].term).variable, nodeOf(dividend.parts[1].term).variable);
  if (phase.kind != Variable::Kind::Phase || moment.kind != Variable::Kind::Moment)
    return std::nullopt;
  return Rounded{moment, node.constant, true};
}

// One thread's moments are in order, so a sum of the spans between them is not negative.
void tightenSpans(Node& sum) {
  std::vector<std::pair<Variable, Wide>> factors;
  std::optional<Rounded> first;
  for (const auto& [term, factor] : sum.parts) {
    const std::optional<Rounded> part = asRoundedMoment(term);
    if (!first) first = part;
    if (!part || !first || part->moment.slot != first->moment.slot ||
        part->divisor != first->divisor || part->hasPhase != first->hasPhase) {
      return;
    }
    factors.emplace_back(part->moment, factor);
  }
  std::ranges::sort(factors, std::greater());
  Wide later = 0;
  bool mayFall = false;
  bool mayRise = false;
  for (const auto& [moment, factor] : factors) {
    later += factor;
    mayFall = mayFall || later < 0;
    mayRise = mayRise || later > 0;
  }
  if (!mayFall) sum.low = std::max(sum.low, sum.constant);
  if (!mayRise) sum.high = std::min(sum.high, sum.constant);
}

bool setBounds(Node& node) {
  const auto part = [&](std::size_t index) -> const Node& {
    return nodeOf(node.parts[index].term);
  };
  if (node.kind == Kind::Variable) {
    node.high = node.variable.kind == Variable::Kind::Phase ? kSecond - 1 : kEndOfTime;
  } else if (node.kind == Kind::Floor) {
    node.low = floorDivide(part(0).low, node.constant);
    node.high = floorDivide(part(0).high, node.constant);
  } else if (node.kind == Kind::Conditional) {
    node.low = std::min(part(1).low, part(2).low);
    node.high = std::max(part(1).high, part(2).high);
  } else if (node.kind == Kind::Sum) {
    node.low = node.high = node.constant;
    for (const auto& [term, factor] : node.parts) {
      if (!addScaledBounds(node, nodeOf(term).low, nodeOf(term).high, factor)) return false;
    }
    tightenRemainder(node);
    if (node.parts.size() > 1) tightenSpans(node);
  }
  return true;
}

Term intern(Node node) {
  node.hash = mixWide(mixWide(static_cast<std::uint64_t>(node.kind), node.constant),
                      Wide{static_cast<std::uint8_t>(node.variable.kind)} << 64 |
                          Wide{node.variable.slot} << 32 | node.variable.ordinal);
  for (const auto& [term, factor] : node.parts) {
    node.hash = mixWide(mixWide(node.hash, nodeOf(term).hash), factor);
    node.size += nodeOf(term).size;
  }
  for (auto [entry, end] = table->byHash.equal_range(node.hash); entry != end; ++entry) {
    const Node& other = nodeOf(entry->second);
    if (other.kind == node.kind && other.constant == node.constant && other.parts == node.parts &&
        other.variable == node.variable) {
      return entry->second;
    }
  }
  if ((node.size > kMaxSize && node.kind != Kind::Bytes) || !setBounds(node)) return unknown();
  const bool isFixed = node.kind < Kind::Real && node.low == node.high;
  if (isFixed && !node.parts.empty()) return constant(node.low);
  const auto term = static_cast<Term>(table->nodes.size());
  table->byHash.emplace(node.hash, term);
  table->nodes.push_back(std::move(node));
  return term;
}

Node asSum(Term term) {
  const Node& node = nodeOf(term);
  if (node.kind != Kind::Sum) return {.kind = Kind::Sum, .parts = {{term, 1}}};
  return {.kind = Kind::Sum, .constant = node.constant, .parts = node.parts};
}

Term internSum(Node sum) {
  std::erase_if(sum.parts, [](const Node::Part& part) { return part.factor == 0; });
  if (sum.constant == 0 && sum.parts.size() == 1 && sum.parts[0].factor == 1)
    return sum.parts[0].term;
  std::ranges::sort(sum.parts, {}, [](const Node::Part& part) { return nodeOf(part.term).hash; });
  return intern(std::move(sum));
}

Wide greatestCommonDivisor(Wide left, Wide right) {
  while (right != 0) left = std::exchange(right, left % right);
  return left < 0 ? -left : left;
}

}  // namespace

std::uint64_t mixWide(std::uint64_t hash, Wide value) {
  return mix(mix(hash, static_cast<std::uint64_t>(value)), static_cast<std::uint64_t>(value >> 64));
}

const Node& nodeOf(Term term) { return table->nodes[term]; }

Term constant(Wide value) {
  if (value >= kMaxMagnitude || value <= -kMaxMagnitude) return unknown();
  return intern({.kind = Kind::Sum, .constant = value});
}

Term termOf(Variable variable) { return intern({.kind = Kind::Variable, .variable = variable}); }

Term unknown() { return intern({.kind = Kind::Unknown}); }

Term real(Term scaled) {
  return isNumber(scaled) ? intern({.kind = Kind::Real, .parts = {{scaled}}}) : unknown();
}

Term bytes(std::vector<Node::Part> parts) {
  return intern({.kind = Kind::Bytes, .parts = std::move(parts)});
}

Term add(Term left, Term right, Wide rightFactor) {
  if (!isNumber(left) || !isNumber(right)) return unknown();
  Node sum = asSum(left);
  const Node other = asSum(right);
  if (!addProduct(sum.constant, other.constant, rightFactor)) return unknown();
  for (const auto& [term, factor] : other.parts) {
    auto same = std::ranges::find(sum.parts, term, &Node::Part::term);
    if (same == sum.parts.end()) same = sum.parts.insert(same, {term});
    if (!addProduct(same->factor, factor, rightFactor)) return unknown();
  }
  return internSum(std::move(sum));
}

// Multiples of the divisor come out of the division, and common factors cancel.
Term floorOf(Term term, Wide divisor) {
  HEDDLE_CHECK(divisor > 0);
  if (!isNumber(term)) return unknown();
  Node rest = asSum(term);
  Node whole{.kind = Kind::Sum, .constant = floorDivide(rest.constant, divisor)};
  rest.constant -= whole.constant * divisor;
  Wide common = divisor;
  for (auto& [part, factor] : rest.parts) {
    if (factor % divisor == 0) whole.parts.push_back({part, std::exchange(factor, 0) / divisor});
    common = greatestCommonDivisor(common, factor);
  }
  for (Node::Part& part : rest.parts) part.factor /= common;
  rest.constant /= common;
  divisor /= common;

  Term dividend = internSum(std::move(rest));
  if (!isNumber(dividend)) return unknown();
  if (const Node& inner = nodeOf(dividend);
      inner.kind == Kind::Floor && inner.constant < kMaxMagnitude / divisor) {
    dividend = inner.parts[0].term;
    divisor *= inner.constant;
  }
  const Term quotient = intern({.kind = Kind::Floor, .constant = divisor, .parts = {{dividend}}});
  return add(internSum(std::move(whole)), quotient);
}

Term conditional(Term test, Term ifHolds, Term otherwise) {
  if (ifHolds == otherwise) return ifHolds;
  if (!isNumber(test)) return unknown();
  if (nodeOf(test).low >= 0) return ifHolds;
  if (nodeOf(test).high < 0) return otherwise;
  if (!isNumber(ifHolds) || !isNumber(otherwise)) return unknown();
  // A test of a truth value, or of the result of a three-way comparison, looks through it.
  if (const Node sum = asSum(test); sum.parts.size() == 1) {
    const Node& inner = nodeOf(sum.parts[0].term);
    if (inner.kind == Kind::Conditional && isConstant(inner.parts[2].term)) {
      const auto branch = [&](std::size_t index) {
        return conditional(
            add(constant(sum.constant), inner.parts[index].term, sum.parts[0].factor), ifHolds,
            otherwise);
      };
      return conditional(inner.parts[0].term, branch(1), branch(2));
    }
  }
  return intern({.kind = Kind::Conditional, .parts = {{test}, {ifHolds}, {otherwise}}});
}

Term simplifyTest(Term test) {
  const Term truth = conditional(test, constant(0), constant(-1));
  const Node& node = nodeOf(truth);
  if (node.kind != Kind::Conditional) return truth;
  if (node.parts[1].term == constant(0) && node.parts[2].term == constant(-1))
    return node.parts[0].term;
  const bool isOpposite = node.parts[1].term == constant(-1) && node.parts[2].term == constant(0);
  return isOpposite ? negation(node.parts[0].term) : truth;
}

Slope slopeOf(Term term, Term variable) {
  const Node& node = nodeOf(term);
  Slope slope{.mayRise = term == variable};
  for (const auto& [part, factor] : node.parts) {
    Slope inner = slopeOf(part, variable);
    if (factor < 0) std::swap(inner.mayRise, inner.mayFall);
    if (node.kind == Kind::Conditional)
      inner.mayRise = inner.mayFall = inner.mayRise || inner.mayFall;
    slope = {slope.mayRise || inner.mayRise, slope.mayFall || inner.mayFall};
  }
  return slope;
}

Wide evaluate(Term term, const std::function<Wide(Term)>& valueOf) {
  const Node& node = nodeOf(term);
  const auto part = [&](std::size_t index) { return evaluate(node.parts[index].term, valueOf); };
  if (node.kind == Kind::Variable) return std::clamp(valueOf(term), node.low, node.high);
  if (node.kind == Kind::Floor) return floorDivide(part(0), node.constant);
  if (node.kind == Kind::Conditional) return part(part(0) >= 0 ? 1 : 2);
  HEDDLE_CHECK(node.kind == Kind::Sum);
  Wide sum = node.constant;
  for (std::size_t index = 0; index < node.parts.size(); index++)
    sum += part(index) * node.parts[index].factor;
  return sum;
}

void forEachVariable(Term term, const std::function<void(Term)>& visit) {
  const Node& node = nodeOf(term);
  if (node.kind == Kind::Variable) visit(term);
  for (const Node::Part& part : node.parts) forEachVariable(part.term, visit);
}

}  // namespace heddle::runtime::time
