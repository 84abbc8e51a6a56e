struct Hooks {
    on_hit: fn(i32) -> i32,
}

const HOOKS: Hooks = Hooks { on_hit: |n| n + 1 };

macro_rules! doubled {
    ($($tokens:tt)*) => { ($($tokens)*) * 2 };
}

macro_rules! script {
    ($sum:expr, $negative:expr, $low:literal, $hook:expr, $text:ty, $either:pat, $range:expr, $test:expr) => {
        #[co::coroutine]
        fn entry() {
            let (bytes, words): (_, Vec<$text>) = ([0_u8; $sum * 2], vec!["word"]);
            println!("{} {}", $sum * yield_!(slow(3)) - $sum, doubled!($sum * 3));
            println!("{} {words:?} {} {}", bytes.len(), $negative.max(5), $hook(1));
            match -1 {
                $low..=0 => yield_!(),
                _ => {}
            }
            match $sum {
                found @ $either if !$test => println!("{found}"),
                $either if true => yield_!(),
                _ => {}
            }
            for turn in $range.rev() {
                println!("{turn} {}", $test && yield_!(slow(false)));
            }
        }
    };
}

script!(1 + 1, -3_i32, -2, HOOKS.on_hit, &str, 1 | 2, 0..2, true || false);
