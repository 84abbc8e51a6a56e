#[co::coroutine]
fn entry() {
    let ready = (traced(false) || traced(true)) && yield_!(slow(true));
    traced((yield_!(slow(1)) + 2));
    let level = 'found: {
        yield_!();
        break 'found ({ traced(1) });
    };
    println!("{level}");
    if let Some(n) = Some(1)
        && (ready || n > 1)
    {
        yield_!();
    }
}
