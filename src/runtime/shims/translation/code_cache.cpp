#include "runtime/shims/translation/code_cache.hpp"

#include <dlfcn.h>
#include <unwind.h>

#include <algorithm>
#include <cstring>

#include "base/check.hpp"

// libgcc's, for code that belongs to no file. It takes the contents of an .eh_frame section.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __register_frame(const void* frames);

namespace heddle::runtime::translation {
namespace {

// One CIE and one FDE, in the format of the Linux Standard Base.
struct [[gnu::packed]] UnwindTable {
  std::uint32_t commonSize = offsetof(UnwindTable, functionSize) - sizeof commonSize;
  std::uint32_t commonId = 0;
  std::uint8_t version = 1;
  // S, as for a signal: the "caller" is at the given instruction, not after it. The unwinder also
  // needs this to tell two frames apart that have the same stack pointer.
  std::array<char, 3> augmentation{'z', 'S', '\0'};
  std::array<std::uint8_t, 4> factorsAndReturnColumn{1, 0x78, 16, 0};
  std::array<std::uint8_t, 3> frameIsEmpty{0x0c, 7, 0};  // def_cfa rsp, 0
  // val_expression rip: breg16, deref_size 4, const8u, plus
  std::array<std::uint8_t, 8> callerIsInNote{0x16, 16, 14, 0x80, kNoteValueOffset, 0x94, 4, 0x0e};
  std::uint64_t base = abi::kImageBase;
  std::array<std::uint8_t, 5> plusAndPadding{0x22};

  std::uint32_t functionSize = offsetof(UnwindTable, end) - offsetof(UnwindTable, toCommon);
  std::uint32_t toCommon = offsetof(UnwindTable, toCommon);
  std::uint64_t codeBegin = kCodeCacheBase;
  std::uint64_t codeSize = kCodeCacheSize;
  std::uint64_t noInstructions = 0;
  std::uint32_t end = 0;
};

alignas(8) constexpr UnwindTable kUnwindTable;

struct Bases {
  Address text;
  Address data;
  Address function;
};

}  // namespace

// Stands in front of libgcc's. Once a table is registered, that one takes a lock for each frame,
// and a stack overflow under the lock would hang the report.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const void* _Unwind_Find_FDE(void* code, void* bases) {
  static auto* const kNext =
      reinterpret_cast<const void* (*)(void*, void*)>(dlsym(RTLD_NEXT, "_Unwind_Find_FDE"));
  if (!isTranslated(addressOf(code))) return kNext(code, bases);
  *static_cast<Bases*>(bases) = {.function = kCodeCacheBase};
  return pointerTo(addressOf(&kUnwindTable) + offsetof(UnwindTable, functionSize));
}

CodeCache::CodeCache() : top_(kCodeCacheBase + sizeof(Scratch)) {
  // A libgcc that binds its own calls directly does not ask the function above.
  if (_Unwind_FindEnclosingFunction(pointerTo(top_)) == nullptr) __register_frame(&kUnwindTable);
}

void CodeCache::add(std::span<const std::uint8_t> bytes) {
  HEDDLE_CHECK(isTranslated(top_ + bytes.size()));
  std::ranges::copy(bytes, pointerTo<std::uint8_t>(top_));
  top_ += bytes.size();
}

void CodeCache::addRelative(std::initializer_list<std::uint8_t> opcode, Address target) {
  add(opcode);
  add({0, 0, 0, 0});
  setDistance(top_ - 4, top_, target);
}

void CodeCache::addNote(std::uint32_t value) {
  add({0x0f, 0x1f, 0x80});  // nopl value(%rax)
  add(std::bit_cast<std::array<std::uint8_t, sizeof value>>(value));
}

void CodeCache::addNoteOfOrigin() {
  addNote(static_cast<std::uint32_t>(origins_.back().second.instruction - abi::kImageBase));
}

Origin CodeCache::originOf(Address code) const {
  return std::prev(std::ranges::upper_bound(origins_, code, {}, &std::pair<Address, Origin>::first))
      ->second;
}

void setDistance(Address field, Address end, Address target) {
  const auto distance = static_cast<std::int32_t>(target - end);
  HEDDLE_CHECK(end + distance == target);
  std::memcpy(pointerTo(field), &distance, sizeof distance);
}

void overwriteWithJump(Address code, Address target) {
  *pointerTo<std::uint8_t>(code) = 0xe9;
  setDistance(code + 1, code + kJumpSize, target);
}

}  // namespace heddle::runtime::translation
