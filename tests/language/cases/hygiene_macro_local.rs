macro_rules! m {
    ($e:expr) => {{
        let x = 10;
        x + $e
    }};
}

macro_rules! mk {
    ($n:ident, $v:ident) => {
        #[co::coroutine]
        fn $n($v: i32) -> i32 {
            let x = 100;
            yield_!();
            println!("{}", x);
            x + $v
        }
    };
}

mk!(f, x);

#[co::coroutine]
fn entry() {
    let x = 1;
    yield_!();
    println!("{} {}", m!(x), yield_!(f(x)));
}
