// How the `main` that compile/adapter.cpp writes hands an adapter to the runtime:
//
//   __heddle_lin_adapter(init, insert, delete, dump_structure, &storage, shape, "delete");
#pragma once

#include <cstdint>

namespace heddle::abi {

constexpr const char* kAdapterHook = "__heddle_lin_adapter";

struct AdapterShape {
  // The parameters of dump_structure after the first.
  enum class Dump : std::uint8_t { Ids, SizeAndIds, IdsAndSize };

  // The widths of the results; 0 for none.
  std::uint8_t insertBits = 0;
  std::uint8_t deleteBits = 0;
  std::uint8_t dumpBits = 0;
  Dump dump = Dump::Ids;
  std::uint32_t bytesPerId = sizeof(int);
};
static_assert(sizeof(AdapterShape) == sizeof(std::uint64_t));

// A zeroed global of the program.
struct AdapterStorage {
  void* structure;  // so that it is no leak
  // Adapters may copy a table of their own, with far more entries than a client has ids.
  unsigned char ids[4096];
};

}  // namespace heddle::abi
