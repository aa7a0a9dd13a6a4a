// expect: ok
// expect: invalid-free
// args: -- --cfg capacity
// says: a 32-byte block from Rust's allocator is given to Rust's `dealloc` as one of 8 bytes
// expect: invalid-free
// args: -- --cfg alignment
// says: with an alignment of 64, but is given to Rust's `realloc` with an alignment of 8
// expect: invalid-free
// args: -- --cfg free
// says: from Rust's allocator is given to `free`
use std::alloc::{alloc_zeroed, dealloc, realloc, Layout};

extern "C" {
    fn free(block: *mut u8);
}

fn main() {
    let layout = |size, alignment| Layout::from_size_align(size, alignment).unwrap();
    let block = Vec::<u64>::with_capacity(4).leak().as_mut_ptr();
    unsafe {
        if cfg!(free) {
            free(block.cast());
        }
        drop(Vec::from_raw_parts(
            block,
            0,
            if cfg!(capacity) { 1 } else { 4 },
        ));

        let wide = alloc_zeroed(layout(64, 64));
        let wide = realloc(wide, layout(64, if cfg!(alignment) { 8 } else { 64 }), 128);
        assert!(wide as usize % 64 == 0 && *wide.add(63) == 0);
        dealloc(wide, layout(128, 64));
    }
}
