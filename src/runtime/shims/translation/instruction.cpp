#include "runtime/shims/translation/instruction.hpp"

#include <algorithm>

#include "base/check.hpp"
#include "runtime/core/image.hpp"

namespace heddle::runtime::translation {
namespace {

using Kind = Request::Kind;

// In the thread control block, where compilers find the stack protector's constant.
constexpr std::int64_t kCanaryOffset = 0x28;

Address bufferAddress() { return addressOf(scratch().buffer.data()); }

ZydisEncoderOperand bufferOperand(std::uint16_t size) {
  return {.type = ZYDIS_OPERAND_TYPE_MEMORY,
          .mem = {.base = ZYDIS_REGISTER_RIP,
                  .displacement = static_cast<std::int64_t>(bufferAddress()),
                  .size = size}};
}

// A displacement from RIP is given as the address itself.
void encode(CodeCache& cache, ZydisMnemonic mnemonic, const ZydisEncoderOperand& first,
            const ZydisEncoderOperand& second) {
  ZydisEncoderRequest request{.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                              .mnemonic = mnemonic,
                              .operand_count = 2,
                              .operands = {first, second}};
  std::array<std::uint8_t, ZYDIS_MAX_INSTRUCTION_LENGTH> bytes{};
  ZyanUSize size = bytes.size();
  HEDDLE_CHECK(ZYAN_SUCCESS(
      ZydisEncoderEncodeInstructionAbsolute(&request, bytes.data(), &size, cache.top())));
  cache.add(std::span(bytes).first(size));
}

ZydisEncoderOperand registerOperand(ZydisRegister name) {
  return {.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg = {.value = name}};
}

ZydisEncoderOperand immediateOperand(std::int64_t value) {
  return {.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm = {.s = value}};
}

Update updateOf(ZydisMnemonic mnemonic) {
  switch (mnemonic) {
    case ZYDIS_MNEMONIC_XCHG:
    case ZYDIS_MNEMONIC_CMPXCHG:
      return Update::Exchange;
    case ZYDIS_MNEMONIC_XADD:
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_INC:
      return Update::Add;
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_DEC:
      return Update::Subtract;
    case ZYDIS_MNEMONIC_AND:
      return Update::And;
    case ZYDIS_MNEMONIC_OR:
      return Update::Or;
    case ZYDIS_MNEMONIC_XOR:
      return Update::Xor;
    default:
      return Update::None;
  }
}

}  // namespace

Instruction::Instruction(Address address, std::span<const std::uint8_t> bytes)
    : address_(address), bytes_(bytes.data()) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &decoded_,
                                         operands_.data()))) {
    decoded_ = {};
  }
  for (const ZydisDecodedOperand& operand :
       std::span(operands_).first(decoded_.operand_count_visible)) {
    if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) memory_ = &operand;
  }
}

std::optional<Address> Instruction::jumpTarget() const {
  const bool isJump = decoded_.mnemonic == ZYDIS_MNEMONIC_JMP || condition();
  if (!isJump || operands_[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE) return std::nullopt;
  return end() + operands_[0].imm.value.s;
}

std::optional<std::uint8_t> Instruction::condition() const {
  const int row = decoded_.opcode & 0xf0;
  if (decoded_.meta.category != ZYDIS_CATEGORY_COND_BR || (row != 0x70 && row != 0x80))
    return std::nullopt;
  return decoded_.opcode & 0x0f;
}

std::string Instruction::text() const {
  ZydisDisassembledInstruction result{};
  ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, address_, bytes_, decoded_.length, &result);
  return result.text;
}

bool Instruction::translateInto(CodeCache& cache, bool storesAtomically) const {
  if (!isUnderstood() || !addTranslation(cache, storesAtomically)) {
    addHook(cache, {Kind::Refuse});
    return false;
  }
  if (isCall()) cache.addNoteOfOrigin();
  return decoded_.mnemonic != ZYDIS_MNEMONIC_JMP && decoded_.mnemonic != ZYDIS_MNEMONIC_RET &&
         decoded_.mnemonic != ZYDIS_MNEMONIC_UD2;
}

// Leaves out what asks the system or the processor, and what the hook would not save or see.
bool Instruction::isUnderstood() const {
  switch (decoded_.meta.category) {
    case ZYDIS_CATEGORY_INVALID:
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_RDRAND:
    case ZYDIS_CATEGORY_RDSEED:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM:
      return false;
    case ZYDIS_CATEGORY_BITBYTE:  // a bit's index in a register may lead out of the operand
      if (memory_ != nullptr && decoded_.operand_count_visible == 2 &&
          operands_[1].type == ZYDIS_OPERAND_TYPE_REGISTER)
        return false;
      break;
    default:
      break;
  }
  if (decoded_.mnemonic == ZYDIS_MNEMONIC_CPUID || decoded_.avx.vector_length > 128 ||
      decoded_.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) {
    return false;
  }
  // The linker pads a direct call with the prefix for narrow addresses.
  if (decoded_.address_width != 64) return memory_ == nullptr && isCall();
  if (memory_ == nullptr) return true;
  const auto& place = memory_->mem;
  if (place.segment == ZYDIS_REGISTER_FS || place.segment == ZYDIS_REGISTER_GS) {
    return place.segment == ZYDIS_REGISTER_FS && place.base == ZYDIS_REGISTER_NONE &&
           place.index == ZYDIS_REGISTER_NONE && place.disp.value == kCanaryOffset;
  }
  return !needsHook() ||
         (place.type == ZYDIS_MEMOP_TYPE_MEM &&
          (decoded_.attributes & ZYDIS_ATTRIB_HAS_MODRM) != 0 &&
          accessSize() <= sizeof(Scratch::buffer) &&
          (memory_->actions & ZYDIS_OPERAND_ACTION_CONDWRITE) == 0) ||
         decoded_.mnemonic == ZYDIS_MNEMONIC_CMPXCHG;
}

bool Instruction::needsHook() const {
  if (memory_ == nullptr || memory_->mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
      memory_->mem.base == ZYDIS_REGISTER_RSP || memory_->mem.segment == ZYDIS_REGISTER_FS ||
      decoded_.meta.category == ZYDIS_CATEGORY_WIDENOP ||
      decoded_.meta.category == ZYDIS_CATEGORY_PREFETCH) {
    return false;
  }
  const auto holdsOperand = [&](Range range) { return range.contains(relativeAddress()); };
  return memory_->mem.base != ZYDIS_REGISTER_RIP ||
         std::ranges::none_of(image().constant, holdsOperand);
}

bool Instruction::addTranslation(CodeCache& cache, bool storesAtomically) const {
  const bool isLocked = (decoded_.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                        (decoded_.mnemonic == ZYDIS_MNEMONIC_XCHG && memory_ != nullptr);
  if (decoded_.meta.category == ZYDIS_CATEGORY_STRINGOP) return addStringOperation(cache);
  if (isLocked && needsHook()) return addAtomic(cache);
  if (decoded_.mnemonic == ZYDIS_MNEMONIC_JMP) {
    addIndirectJump(cache);
  } else if (isCall() && operands_[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    cache.addRelative({0xe8}, end() + operands_[0].imm.value.s);
  } else if (!needsHook()) {
    // Compilers also make a fence of a locked instruction on the stack.
    if (isLocked || decoded_.mnemonic == ZYDIS_MNEMONIC_MFENCE) addHook(cache, {Kind::Fence});
    addCopy(cache);
  } else {
    if ((memory_->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0)
      addHook(cache, {Kind::Load, accessSize()});
    addOnBuffer(cache);
    if ((memory_->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) {
      const bool isAtomic = storesAtomically && accessSize() == sizeof(Address);
      addHook(cache, {isAtomic ? Kind::AtomicStore : Kind::Store, accessSize()});
    }
  }
  return true;
}

bool Instruction::addStringOperation(CodeCache& cache) const {
  const int opcode = decoded_.opcode & ~1;  // the low bit says whether it works on bytes
  constexpr int kMovs = 0xa4;
  constexpr int kStos = 0xaa;
  if (opcode != kMovs && opcode != kStos) return false;
  addHook(cache, {.kind = opcode == kMovs ? Kind::Copy : Kind::Fill,
                  .size = static_cast<std::uint8_t>(operands_[0].size / 8),
                  .repeats = (decoded_.attributes & ZYDIS_ATTRIB_HAS_REP) != 0});
  return true;
}

// The hook makes the whole access. The instruction then repeats it on a copy of the old value, for
// the sake of its registers and flags.
bool Instruction::addAtomic(CodeCache& cache) const {
  const Update update = updateOf(decoded_.mnemonic);
  if (update == Update::None) return false;
  const ZydisDecodedOperand& source = operands_[memory_ == operands_.data() ? 1 : 0];
  if (decoded_.operand_count_visible == 1) {
    encode(cache, ZYDIS_MNEMONIC_MOV, bufferOperand(sizeof(Address)), immediateOperand(1));
  } else if (source.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    encode(cache, ZYDIS_MNEMONIC_MOV, bufferOperand(sizeof(Address)),
           immediateOperand(static_cast<std::int32_t>(source.imm.value.s)));
  } else {
    encode(cache, ZYDIS_MNEMONIC_MOV, bufferOperand(accessSize()),
           registerOperand(source.reg.value));
  }
  const Kind kind = decoded_.mnemonic == ZYDIS_MNEMONIC_CMPXCHG ? Kind::CompareExchange
                    : decoded_.mnemonic == ZYDIS_MNEMONIC_XADD  ? Kind::FetchAndUpdate
                                                                : Kind::Update;
  addHook(cache, {kind, accessSize(), update});
  addOnBuffer(cache);
  return true;
}

// It may lead into the middle of a function, through a jump table.
void Instruction::addIndirectJump(CodeCache& cache) const {
  if (memory_ != nullptr) {
    addHook(cache, {Kind::Load, sizeof(Address)});
  } else {
    encode(cache, ZYDIS_MNEMONIC_MOV, bufferOperand(sizeof(Address)),
           registerOperand(operands_[0].reg.value));
  }
  addHook(cache, {Kind::Jump});
  cache.addRelative({0xff, 0x25}, bufferAddress());  // jmp [buffer]
}

void Instruction::addCopy(CodeCache& cache) const {
  const Address begin = cache.top();
  cache.add({bytes_, decoded_.length});
  if (memory_ != nullptr && memory_->mem.base == ZYDIS_REGISTER_RIP)
    setDistance(begin + decoded_.raw.disp.offset, cache.top(), relativeAddress());
}

// Keeps the prefixes, the opcode and any immediate. With this ModRM byte the processor ignores the
// prefixes' bits for a base and an index.
void Instruction::addOnBuffer(CodeCache& cache) const {
  const auto& raw = decoded_.raw;
  constexpr std::uint8_t kFromRip = 5;
  cache.add({bytes_, raw.modrm.offset});
  cache.add({static_cast<std::uint8_t>(raw.modrm.reg << 3 | kFromRip), 0, 0, 0, 0});
  const Address field = cache.top() - 4;
  const bool hasSib = (decoded_.attributes & ZYDIS_ATTRIB_HAS_SIB) != 0;
  const std::uint8_t* rest = bytes_ + raw.modrm.offset + (hasSib ? 2 : 1) + raw.disp.size / 8;
  cache.add({rest, bytes_ + decoded_.length});
  setDistance(field, cache.top(), bufferAddress());
}

void Instruction::addHook(CodeCache& cache, Request request) const {
  cache.add({0x48, 0x8d, 0x64, 0x24, 0x80});  // lea rsp, [rsp - kRedZone]
  cache.setOrigin({address_, kRedZone});
  cache.add({0x57});  // push rdi
  constexpr std::uint32_t kPushed = kRedZone + sizeof(Address);
  cache.setOrigin({address_, kPushed});
  if (memory_ != nullptr && request.size != 0) {
    const auto& place = memory_->mem;
    const std::int64_t displacement =
        place.base == ZYDIS_REGISTER_RIP
            ? static_cast<std::int64_t>(relativeAddress())
            : place.disp.value + (place.base == ZYDIS_REGISTER_RSP ? kPushed : 0);
    encode(cache, ZYDIS_MNEMONIC_LEA, registerOperand(ZYDIS_REGISTER_RDI),
           {.type = ZYDIS_OPERAND_TYPE_MEMORY,
            .mem = {place.base, place.index, place.scale, displacement, sizeof(Address)}});
  }
  cache.addRelative({0xff, 0x15}, addressOf(&scratch().hook));  // call [hook]
  cache.setOrigin({address_, 0});
  cache.addNoteOfOrigin();
  cache.addNote(std::bit_cast<std::uint32_t>(request));
}

}  // namespace heddle::runtime::translation
