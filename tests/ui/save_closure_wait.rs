use coroutine_runtime as co;

#[co::coroutine(save)]
fn gate(#[world] _hp: &mut u32) {
    yield_!(co::wait_until(|hp: &u32| *hp == 0));
}

fn main() {}
