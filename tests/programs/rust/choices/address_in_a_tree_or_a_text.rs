// expect: assertion
// expect: assertion
// args: -- --cfg text
// The second box may get the first one's address.
use std::collections::BTreeSet;
use std::thread;

fn main() {
    let worker = thread::spawn(|| {
        let (mut numbers, mut texts) = (BTreeSet::new(), BTreeSet::new());
        for _ in 0..2 {
            let boxed = Box::new([0u8; 100]);
            if cfg!(text) {
                assert!(texts.insert(format!("{boxed:p}")));
            } else {
                assert!(numbers.insert(boxed.as_ptr() as usize));
            }
        }
    });
    worker.join().unwrap();
}
