// expect: ok
// says: freed addresses
// The comparison brings on the searches that reuse at once, where the second scope's records lie
// where the first one's did. It must still wait for its thread.
use std::thread;

fn address_of_a_box(size: usize) -> usize {
    vec![1u8; size].as_ptr() as usize
}

fn main() {
    println!("{}", address_of_a_box(8) == address_of_a_box(8));
    let mut total = 0;
    for round in 0..3 {
        thread::scope(|scope| {
            let handle = scope.spawn(|| total += 1);
            if round == 0 {
                handle.join().unwrap();
            }
        });
        total += 1;
    }
    for _ in 0..2 {
        assert!(thread::spawn(|| panic!("expected")).join().is_err());
        thread::spawn(|| ()).join().unwrap();
        drop(thread::spawn(|| ()));
    }
    assert_eq!(total, 6);
}
