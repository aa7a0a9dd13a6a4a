// expect: crash
// args: --entry usual
// says: stack has 2048 KiB
// expect: ok
// args: --entry large
use std::{hint::black_box, thread};

fn work() {
    let buffer = [0u8; 3 << 20];
    black_box(&buffer);
}

pub fn usual() {
    thread::spawn(work).join().unwrap();
}

pub fn large() {
    let builder = thread::Builder::new().stack_size(16 << 20);
    builder.spawn(work).unwrap().join().unwrap();
}

fn main() {
    usual();
    large();
}
