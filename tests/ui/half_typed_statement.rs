#[coroutine_runtime::coroutine]
fn heal(#[world] hp: &mut u32) {
    *hp += ;
    yield_!();
}

fn main() {
    let _ = heal();
}
