// expect: assertion
// A new box may get the address of a dropped one, whose entry is still in the map.
use std::collections::HashMap;
use std::thread;

fn main() {
    let worker = thread::spawn(|| {
        let mut squares = HashMap::new();
        for number in [2u64, 3] {
            let boxed = Box::new(number);
            let key = std::ptr::from_ref(&*boxed) as usize;
            assert_eq!(
                *squares.entry(key).or_insert(number * number),
                number * number
            );
        }
    });
    worker.join().unwrap();
}
