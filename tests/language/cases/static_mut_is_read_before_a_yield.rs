static mut GOLD: i32 = 1;
#[co::coroutine]
fn loot() -> i32 {
    yield_!();
    unsafe {
        GOLD += 100;
    }
    5
}
#[co::coroutine]
fn entry() {
    let total = unsafe { GOLD + yield_!(loot()) };
    println!("{total}");
}
