#[co::coroutine]
fn entry() {
    let _a = Noisy("a");
    let Some(_b) = Some(Noisy("b")) else {
        yield_!();
        return;
    };
    let _c = Noisy("c");
    println!("end");
}
