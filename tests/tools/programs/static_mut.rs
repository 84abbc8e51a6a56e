use coroutine_runtime as co;

#[co::coroutine]
pub unsafe fn score() -> u32 {
    static mut SCORE: u32 = 1;
    SCORE + yield_!(bonus())
}

#[co::coroutine]
fn bonus() -> u32 {
    yield_!();
    1
}
