use coroutine_runtime as co;

#[co::coroutine]
pub fn before_a_yield() {
    return;
    println!("never"); // warns: unreachable_code
    yield_!();
}

#[co::coroutine]
pub fn after_the_last_yield(is_early: bool) {
    yield_!();
    if is_early {
        return;
        println!("never"); // warns: unreachable_code
    }
}
