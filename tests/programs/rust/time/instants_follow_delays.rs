// expect: ok
// executions: 1
// expect: assertion
// args: -- --cfg expires
// says: is delayed by 1.49 s
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

fn main() {
    let step = Duration::from_millis(10);
    let (start, date) = (Instant::now(), SystemTime::now());
    let mut ends = vec![start + step];
    ends[0] += step;
    ends[0] -= step;
    sleep(step);
    let spent = start.elapsed();
    assert!(spent >= step && Instant::now() >= ends[0] && spent.as_secs_f64() >= 0.01);
    assert!((spent * 2 - step).as_millis() >= 10 && date.elapsed().unwrap() >= step);
    assert_eq!(
        ends[0].saturating_duration_since(Instant::now()),
        Duration::ZERO
    );
    let since_epoch = date.duration_since(UNIX_EPOCH).unwrap();
    println!(
        "{spent:?} {} {:.2} {start:?}",
        since_epoch.as_millis(),
        spent.as_secs_f32()
    );
    assert_eq!(spent.as_millis().to_string(), "10");
    if cfg!(expires) {
        assert!(spent < Duration::from_millis(1500));
    }
}
