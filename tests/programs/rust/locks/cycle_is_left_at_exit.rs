// expect: deadlock
// says: --allow lock-cycle-at-exit
use std::sync::{Mutex, RwLock};
use std::thread::spawn;

static TABLE: RwLock<()> = RwLock::new(());
static LOG: Mutex<()> = Mutex::new(());

fn main() {
    spawn(|| drop((TABLE.read(), LOG.lock())));
    spawn(|| drop((LOG.lock(), TABLE.write())));
}
