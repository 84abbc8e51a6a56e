#[co::coroutine]
fn entry() {
    for n in [Some(1), None, Some(2), Some(9)] {
        let Some(n) = n else { continue };
        let 0..5 = n else { break };
        let label = match n {
            1 => { "one" }
            _ => yield_!(slow("more")),
        };
        println!("{label}");
    }
    let Some(_) = traced(None::<u8>) else { return };
    yield_!();
}
