// Asking the allocator for no bytes is undefined, though empty containers are fine.
// expect: assertion
// says: 0 bytes
// expect: ok
// args: --allow mismatched-free
use std::alloc::{alloc, dealloc, Layout};

fn main() {
    let mut empty = Vec::<u32>::with_capacity(4);
    empty.shrink_to_fit();
    let layout = Layout::array::<u32>(empty.len()).unwrap();
    unsafe { dealloc(alloc(layout), layout) };
}
