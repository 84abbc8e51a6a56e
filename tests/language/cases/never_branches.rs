#[co::coroutine]
fn f(c: i32) -> i32 {
    let x = match c {
        0 => return 1,
        1 => {
            yield_!();
            5
        }
        2 => panic!("no"),
        _ => {
            yield_!();
            return 7;
        }
    };
    x + 1
}

#[co::coroutine]
fn entry() {
    for c in [0, 1, 3] {
        println!("{}", yield_!(f(c)));
    }
}
