#[co::coroutine]
fn bump(#[lent] number: &mut i32) {
    yield_!();
    *number += 1;
}

#[co::coroutine]
fn entry() {
    struct Purse(Vec<i32>);
    const LAST: usize = 2;
    fn coin(purse: &mut Purse, at: usize) -> &mut i32 {
        &mut purse.0[at]
    }
    let mut purse = Purse(vec![1, 2, 3]);
    yield_!(bump(lend!(coin(&mut purse, LAST))));
    if purse.0[0] == 1 {
        use std::convert::identity as same;
        const FIRST: usize = 0;
        struct Unrelated;
        let _ = Unrelated;
        yield_!(bump(lend!(same(&mut purse.0[FIRST]))));
    }
    println!("{:?}", purse.0);
}
