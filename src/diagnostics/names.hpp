// The program's own names for its memory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Heap blocks have no names, so they are called block1, block2... in order of first mention. The
// second variable of one name is `name#2`. One Namer serves one execution.
class Namer {
 public:
  struct Mention {
    Region region;
    std::string name;
    bool isInvented = false;  // a reader needs to be told what the name stands for
  };

  // "ring[2].turn", "block1+8", or a bare address. With size 0, the largest object that starts
  // there.
  [[nodiscard]] std::string place(Address address, std::uint64_t size);
  // A number, or "&ring[2]" if it points into a region.
  [[nodiscard]] std::string value(Value value, std::uint64_t size);
  [[nodiscard]] std::string nameOf(const Region& region);

  [[nodiscard]] const std::vector<Mention>& mentions() const { return mentions_; }

 private:
  std::vector<Mention> mentions_;
  std::map<Address, std::size_t> mentionAt_;
  std::map<std::string, std::uint32_t> uses_;
};

// What selects `size` bytes at `offset` of a value of this type: ".slots[2].turn". Where no member
// starts there, the bytes left over follow, as in ".buffer+3".
[[nodiscard]] std::string pathWithin(const abi::Type* type, std::int64_t offset,
                                     std::uint64_t size);

}  // namespace heddle::runtime
