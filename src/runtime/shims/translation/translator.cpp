#include "runtime/shims/translation/translator.hpp"

#include <unwind.h>

#include "runtime/shims/translation/instruction.hpp"

namespace heddle::runtime::translation {
namespace {

// By the unwind tables, in which a function's cold part is a function too. 0 for padding.
Address functionOf(Address instruction) {
  return addressOf(_Unwind_FindEnclosingFunction(pointerTo(instruction + 1)));
}

// Only calls arrive at a function's first bytes. Any other place may be just before a landing pad.
bool hasRoomForJump(Address code) {
  const Address last = functionOf(code + kJumpSize - 1);
  return functionOf(code) == code && (last == code || last == 0);
}

}  // namespace

Translator::Translator(Range code, Address originals)
    : code_(code),
      publishers_(linkedRange("publishers")),
      skipped_(linkedRange("skipped")),
      originals_(originals) {}

Address Translator::translate(Address target) {
  if (!code_.contains(target)) return target;
  if (const auto found = translations_.find(target); found != translations_.end())
    return found->second;
  const Address function = functionOf(target);
  const Address result = cache_.top();
  std::vector<Branch> branches;
  translateBlock(target, function, branches);
  while (!branches.empty()) {
    const Branch branch = branches.back();
    branches.pop_back();
    Address destination = cache_.top();
    if (const auto found = translations_.find(branch.target); found != translations_.end()) {
      destination = found->second;
    } else if (!code_.contains(branch.target)) {
      destination = branch.target;
    } else if (functionOf(branch.target) == function) {
      translateBlock(branch.target, function, branches);
    } else {
      stubs_[destination] = branch.target;
      cache_.setOrigin({branch.target, 0});
      cache_.add({kTrap, kTrap, kTrap, kTrap, kTrap});
    }
    setDistance(branch.end - 4, branch.end, destination);
  }
  return result;
}

void Translator::translateBlock(Address begin, Address function, std::vector<Branch>& branches) {
  const auto addBranch = [&](std::initializer_list<std::uint8_t> opcode, Address target) {
    cache_.addRelative(opcode, target);
    branches.push_back({cache_.top(), target});
  };
  Address address = begin;
  while (translations_.try_emplace(address, cache_.top()).second) {
    cache_.setOrigin({address, 0});
    if (skipped_.contains(address)) return cache_.add({0xc3});  // ret
    const Instruction instruction(address, bytesFrom(address));
    if (const std::optional<Address> target = instruction.jumpTarget()) {
      const std::optional<std::uint8_t> condition = instruction.condition();
      if (!condition) return addBranch({0xe9}, *target);
      addBranch({0x0f, static_cast<std::uint8_t>(0x80 | *condition)}, *target);
    } else if (!instruction.translateInto(cache_, publishers_.contains(address))) {
      return;
    }
    address = instruction.end();
    // A call that does not return may be the last of its function.
    if (instruction.isCall() && functionOf(address) != function) break;
  }
  addBranch({0xe9}, address);
}

Address Translator::resolveTrap(Address code) {
  const auto stub = stubs_.find(code);
  const bool isStub = stub != stubs_.end();
  if (!isStub && !code_.contains(code)) return 0;
  const Address target = translate(isStub ? stub->second : code);
  if (isStub || hasRoomForJump(code)) overwriteWithJump(code, target);
  return target;
}

std::string Translator::describe(Address instruction) const {
  return Instruction(instruction, bytesFrom(instruction)).text();
}

std::span<const std::uint8_t> Translator::bytesFrom(Address instruction) const {
  return {pointerTo<const std::uint8_t>(originals_ + (instruction - code_.begin)),
          code_.end - instruction};
}

}  // namespace heddle::runtime::translation
