macro_rules! scripts {
    ($visibility:vis, $sum:expr) => {
        #[co::coroutines]
        mod scripts {
            const TRIPLED: u8 = $sum * 3;

            #[coroutine]
            $visibility fn entry() {
                let tripled = $sum * 3;
                yield_!();
                println!("{tripled} {TRIPLED}");
            }
        }
    };
}

scripts!(pub, 1 + 1);
use scripts::entry;
