// Copies of ranges of memory, to be put back later.
#pragma once

#include <cstring>

#include "base/stack.hpp"
#include "runtime/core/layout.hpp"

namespace heddle::runtime {

class SavedBytes {
 public:
  struct Piece {
    Address begin;
    std::uint64_t size;
    std::uint64_t offset;
  };

  [[nodiscard]] const Stack<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] std::uint64_t size() const { return used_; }

  [[nodiscard]] const char* bytesOf(const Piece& piece) const { return &bytes_[piece.offset]; }

  void clear() {
    pieces_.clear();
    used_ = 0;
  }
  void add(Address begin, std::uint64_t size) {
    if (size == 0) return;
    if (used_ + size > bytes_.size()) bytes_.resize(std::max(used_ + size, used_ + used_ / 2));
    std::memcpy(&bytes_[used_], pointerTo(begin), size);
    pieces_.push({begin, size, used_});
    used_ += size;
  }
  void restore(std::uint32_t firstPiece = 0) const {
    for (const Piece* piece = pieces_.begin() + firstPiece; piece != pieces_.end(); piece++) {
      std::memcpy(pointerTo(piece->begin), &bytes_[piece->offset], piece->size);
    }
  }

 private:
  Stack<Piece> pieces_;
  std::vector<char> bytes_;
  std::uint64_t used_ = 0;
};

// Calls visit(begin, size) for the blocks that are added, in rising order. Copying a short gap
// costs less than a second copy, so neighbours are joined.
template <typename Visit>
class RangeJoiner {
 public:
  explicit RangeJoiner(Visit visit) : visit_(visit) {}
  RangeJoiner(const RangeJoiner&) = delete;
  RangeJoiner& operator=(const RangeJoiner&) = delete;
  ~RangeJoiner() { flush(); }

  void add(Address begin, std::uint64_t size) {
    if (begin > end_ + kMaxGap) {
      flush();
      begin_ = begin;
    }
    end_ = roundUp(begin + std::max<std::uint64_t>(size, 1), abi::kGranule);
  }

 private:
  static constexpr std::uint64_t kMaxGap = 256;

  void flush() {
    if (end_ != 0) visit_(begin_, end_ - begin_);
  }

  Visit visit_;
  Address begin_ = 0;
  Address end_ = 0;
};

}  // namespace heddle::runtime
