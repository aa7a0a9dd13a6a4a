// expect: ok
// omits: a year
// expect: livelock
// args: -- --cfg for_ever
use std::sync::mpsc;
use std::time::{Duration, Instant};

fn main() {
    let (_sender, receiver) = mpsc::channel::<()>();
    let start = Instant::now();
    while receiver.recv_timeout(Duration::from_secs(5)).is_err() && cfg!(for_ever) {}
    assert!(start.elapsed().as_secs() >= 5);
}
