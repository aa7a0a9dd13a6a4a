#include "runtime/core/image.hpp"

#include <dlfcn.h>
#include <sys/auxv.h>

#include "runtime/core/layout.hpp"

namespace heddle::runtime {
namespace {

// The executable is not relocated, so the addresses in its headers are the real ones.
void readDynamicSection(const ElfW(Dyn) * entries, Image& image) {
  const auto valueOf = [&](ElfW(Sxword) tag) -> Address {
    for (const ElfW(Dyn)* entry = entries; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  };
  const auto readArray = [&]<typename T>(std::span<T>& array, int addressTag, int sizeTag) {
    array = {pointerTo<T>(valueOf(addressTag)), valueOf(sizeTag) / sizeof(T)};
  };
  readArray(image.earlyInitialisers, DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ);
  readArray(image.initialisers, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
  readArray(image.finalisers, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
  readArray(image.relocations, DT_RELA, DT_RELASZ);
  readArray(image.callRelocations, DT_JMPREL, DT_PLTRELSZ);
  image.symbols = pointerTo<const ElfW(Sym)>(valueOf(DT_SYMTAB));
  image.names = pointerTo<const char>(valueOf(DT_STRTAB));
}

Image readImage() {
  Image image;
  const std::span headers(pointerTo<const ElfW(Phdr)>(getauxval(AT_PHDR)), getauxval(AT_PHNUM));
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type == PT_DYNAMIC)
      readDynamicSection(pointerTo<ElfW(Dyn)>(header.p_vaddr), image);
    if (header.p_type == PT_GNU_RELRO) {
      image.protectedAfterLoading = {header.p_vaddr, header.p_vaddr + header.p_memsz};
    }
  }
  for (const ElfW(Phdr) & header : headers) {
    if (header.p_type != PT_LOAD || (header.p_flags & PF_X) != 0) continue;
    // lld gives what is protected after loading a segment of its own.
    const bool isWritable =
        (header.p_flags & PF_W) != 0 && header.p_vaddr != image.protectedAfterLoading.begin;
    (isWritable ? image.writable : image.constant)
        .push_back({header.p_vaddr, header.p_vaddr + header.p_memsz});
  }
  return image;
}

}  // namespace

const Image& image() {
  static const Image kImage = readImage();
  return kImage;
}

Range linkedRange(const std::string& name) {
  const auto boundary = [&](const char* side) {
    return addressOf(dlsym(RTLD_DEFAULT, ("__heddle_" + name + side).c_str()));
  };
  return {boundary("_begin"), boundary("_end")};
}

}  // namespace heddle::runtime
