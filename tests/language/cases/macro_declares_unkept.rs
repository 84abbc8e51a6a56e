macro_rules! decl {
    ($v:ident) => {
        let $v = 3;
    };
}

#[co::coroutine]
fn entry() {
    decl!(a);
    println!("{a}");
    yield_!();
    decl!(b);
    println!("{b}");
}
