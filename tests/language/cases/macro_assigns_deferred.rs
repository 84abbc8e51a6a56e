macro_rules! set {
    ($v:ident) => {
        $v = 3
    };
}

#[co::coroutine]
fn entry() {
    let x;
    set!(x);
    yield_!();
    println!("{x}");
}
