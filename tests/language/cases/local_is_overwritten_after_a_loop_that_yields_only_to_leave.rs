#[allow(unused_assignments)]
#[co::coroutine]
fn entry() {
    let mut bytes = [1; 99];
    loop {
        if traced(true) {
            break;
        }
        yield_!();
        return;
    }
    bytes = [2; 99];
    yield_!();
    println!("{}", bytes[0]);
}
