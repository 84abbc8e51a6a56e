#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! times_32 {
    ([$($once:tt)*]) => {
        times_32!(@ $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)*);
    };
    (@ $($eight:tt)*) => {
        #[co::coroutine]
        fn script() {
            $($eight)* $($eight)* $($eight)* $($eight)*
        }
    };
}

times_32!([
    yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!();
    yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!(); yield_!();
]);

fn main() {}
