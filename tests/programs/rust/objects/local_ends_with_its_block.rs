// expect: use-after-free
// says: --allow local-scope
// expect: ok
// args: --allow local-scope
// expect: assertion
// args: --entry checks_are_those_of_a_debug_build
// says: attempt to add with overflow
use std::hint::black_box;

fn checks_are_those_of_a_debug_build() {
    if cfg!(debug_assertions) {
        black_box(black_box(u8::MAX) + 1);
    }
}

fn main() {
    let reader;
    {
        let limit = 5u32;
        let address = &raw const limit as usize;
        reader = std::thread::spawn(move || unsafe { *(address as *const u32) });
    }
    assert_eq!(reader.join().unwrap(), 5);
}
