use coroutine_runtime as co;

fn until_dead() -> co::WaitUntil<impl FnMut(&u32) -> bool> {
    co::wait_until(|hp: &u32| *hp == 0)
}

#[co::coroutine(save)]
fn gate(#[world] hp: &mut u32) {
    yield_!(until_dead());
}

fn main() {}
