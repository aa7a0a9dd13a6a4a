// expect: deadlock
// If the thread ends before its handle is dropped, its result is dropped where the handle is.
use std::sync::Mutex;

static USERS: Mutex<u32> = Mutex::new(1);

struct User;

impl Drop for User {
    fn drop(&mut self) {
        *USERS.lock().unwrap() -= 1;
    }
}

fn main() {
    let _guard = USERS.lock().unwrap();
    std::thread::spawn(|| User);
}
