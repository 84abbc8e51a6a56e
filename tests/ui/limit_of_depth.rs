#![allow(dead_code)]
use coroutine_runtime as co;

macro_rules! times_16 {
    ($($once:tt)*) => {
        #[co::coroutine]
        fn script() -> u32 {
            0 $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)*
            $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)* $($once)*
        }
    };
}

times_16!(+ 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1);

fn main() {}
