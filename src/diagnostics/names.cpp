#include "diagnostics/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "report/execution_record.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

// Such members belong to a library's insides, as in pthread_mutex_t or std::atomic.
bool isReserved(std::string_view name) {
  return name.size() > 1 && name[0] == '_' &&
         (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])) != 0);
}

const abi::Field* fieldHolding(const abi::Type& type, std::uint64_t offset, std::uint64_t size) {
  for (const abi::Field& field : std::span(type.fields, type.fieldCount)) {
    if (field.type != nullptr && field.offset <= offset &&
        offset + std::max<std::uint64_t>(size, 1) <= field.offset + field.type->size) {
      return &field;
    }
  }
  return nullptr;
}

}  // namespace

std::string pathWithin(const abi::Type* type, std::int64_t offset, std::uint64_t size) {
  std::string path;
  bool isInsideLibrary = false;
  while (type != nullptr && (offset != 0 || size != 0)) {
    if (const abi::Type* element = type->element) {
      if (element->size == 0) break;
      // Rounds down, so that an index below or past the array shows as the program wrote it.
      const auto stride = static_cast<std::int64_t>(element->size);
      const std::int64_t rest = (offset % stride + stride) % stride;
      if (static_cast<std::uint64_t>(rest) + size > element->size) break;
      path += fmt::format("[{}]", (offset - rest) / stride);
      offset = rest;
      type = element;
      continue;
    }
    const abi::Field* field =
        offset < 0 ? nullptr : fieldHolding(*type, static_cast<std::uint64_t>(offset), size);
    if (field == nullptr) break;
    const std::string_view name = field->name == nullptr ? "" : field->name;
    isInsideLibrary = isReserved(name);
    if (!name.empty() && !isInsideLibrary) path += fmt::format(".{}", name);
    offset -= static_cast<std::int64_t>(field->offset);
    type = field->type;
  }
  return offset == 0 || isInsideLibrary ? path : fmt::format("{}{:+}", path, offset);
}

std::string Namer::nameOf(const Region& region) {
  const auto [entry, isNew] = mentionAt_.try_emplace(region.begin, mentions_.size());
  if (!isNew) return mentions_[entry->second].name;

  const abi::Variable* variable = region.variable;
  const bool isNamed = variable != nullptr && variable->name != nullptr && *variable->name != '\0';
  std::string name = region.storage == Region::Storage::Heap ? "block" : "unnamed";
  if (isNamed) name = variable->name;
  const std::uint32_t use = ++uses_[name];
  if (!isNamed || use > 1) name += fmt::format("{}{}", isNamed ? "#" : "", use);
  mentions_.push_back({.region = region, .name = name, .isInvented = !isNamed || use > 1});
  return name;
}

std::string Namer::place(Address address, std::uint64_t size) {
  const std::optional<Region> region = regionAt(address);
  if (!region) return fmt::format("{:#x}", address);
  const abi::Type* type = region->variable == nullptr ? nullptr : region->variable->type;
  if (type == nullptr && address == region->begin && size != 0 && size < region->size) {
    return nameOf(*region) + "+0";
  }
  return nameOf(*region) +
         pathWithin(type, static_cast<std::int64_t>(address - region->begin), size);
}

std::string Namer::value(Value value, std::uint64_t size) {
  constexpr std::uint64_t kWord = sizeof(Address);
  const auto word = [this](Address bits) {
    return regionAt(bits) ? "&" + place(bits, 0) : report::formatValue(bits, kWord);
  };
  if (size < kWord) return report::formatValue(value, static_cast<unsigned>(size));
  std::string low = word(static_cast<Address>(value));
  if (size == kWord) return low;
  return fmt::format("{{{}, {}}}", low, word(static_cast<Address>(value >> (8 * kWord))));
}

}  // namespace heddle::runtime
