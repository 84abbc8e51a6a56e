//! What dropping each of std's types does, as far as the warning in `early_release` cares.

use core::cell::{Cell, OnceCell, RefCell};
use core::pin::Pin;

use super::early_release::Search;

/// Dropping it matters only if dropping one of its parts does.
pub trait Holds<Rest> {
    /// A [`Search`] through those parts, and then `Rest`.
    type Parts;
}

macro_rules! search {
    () => { Rest };
    ($first:ty $(, $others:ty)*) => { Search<$first, search!($($others),*)> };
}

macro_rules! holders {
    ($([$($generics:tt)*] $type:ty $(=> $($part:ty),+)?;)*) => {$(
        impl<Rest, $($generics)*> Holds<Rest> for $type {
            type Parts = search!($($($part),+)?);
        }
    )*};
}

macro_rules! tuples {
    () => {};
    ($first:ident $($others:ident)*) => {
        holders!([$first, $($others),*] ($first, $($others),*) => $first $(, $others)*;);
        tuples!($($others)*);
    };
}

tuples!(A B C D E F G H I J K L);

holders! {
    [T] Option<T> => T;
    [T, E] Result<T, E> => T, E;
    [T] [T] => T;
    [T, const N: usize] [T; N] => T;
    [T: ?Sized] Cell<T> => T;
    [T: ?Sized] RefCell<T> => T;
    [T] OnceCell<T> => T;
    [P] Pin<P> => P;
    [T, const N: usize] core::array::IntoIter<T, N>;
}

#[cfg(feature = "alloc")]
mod with_alloc {
    use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque, binary_heap, btree_map, vec_deque};
    use alloc::{boxed::Box, ffi::CString, rc, string, vec};

    use super::{Holds, Search};

    // These implement `Drop` only to free memory, or to finish a change to their collection.
    holders! {
        [] CString;
        [] string::Drain<'_>;
        [T: ?Sized] rc::Weak<T>;
        [T] vec::IntoIter<T>;
        [T] vec::Drain<'_, T>;
        [I: Iterator] vec::Splice<'_, I>;
        [T, F] vec::ExtractIf<'_, T, F>;
        [T] vec_deque::Drain<'_, T>;
        [T: Ord] binary_heap::PeekMut<'_, T>;
        [K, V] btree_map::IntoIter<K, V>;
    }

    holders! {
        [T: ?Sized] Box<T> => T;
        [T: ?Sized] rc::Rc<T> => T;
        [T] vec::Vec<T> => T;
        [T] VecDeque<T> => T;
        [T] LinkedList<T> => T;
        [T] BinaryHeap<T> => T;
        [T] BTreeSet<T> => T;
        [K, V] BTreeMap<K, V> => K, V;
    }

    #[cfg(target_has_atomic = "ptr")]
    holders! {
        [T: ?Sized] alloc::sync::Arc<T> => T;
        [T: ?Sized] alloc::sync::Weak<T>;
    }
}

#[cfg(feature = "std")]
mod with_std {
    use std::collections::{HashMap, HashSet};
    use std::sync::{Mutex, OnceLock, RwLock, mpsc};
    use std::{fs, io, net, process, thread};

    use super::{Holds, Search};

    holders! {
        [K, V, S] HashMap<K, V, S> => K, V;
        [T, S] HashSet<T, S> => T;
        [T: ?Sized] Mutex<T> => T;
        [T: ?Sized] RwLock<T> => T;
        [T] OnceLock<T> => T;
        [R: ?Sized] io::BufReader<R> => R;
        [B] io::Lines<B> => B;
    }

    /// Stands for the private part of one of std's types that closes or unlocks something.
    pub struct Resource;

    impl Drop for Resource {
        fn drop(&mut self) {}
    }

    macro_rules! resources {
        ($($type:ty $([$T:ident $(: $bound:path)?])?),+ $(,)?) => {$(
            impl<Rest, $($T $(: $bound)?)?> Holds<Rest> for $type {
                type Parts = Search<Resource, Rest>;
            }
        )+};
    }

    // The guards of `Mutex` and `RwLock`, `BufWriter` and owned descriptors and handles implement `Drop` themselves.
    resources! {
        fs::File, fs::ReadDir,
        io::PipeReader, io::PipeWriter, io::LineWriter<W> [W: io::Write],
        io::StdinLock<'_>, io::StdoutLock<'_>, io::StderrLock<'_>,
        net::TcpListener, net::TcpStream, net::UdpSocket,
        process::Child, process::ChildStdin, process::ChildStdout, process::ChildStderr,
        mpsc::Sender<T> [T], mpsc::SyncSender<T> [T], mpsc::Receiver<T> [T], mpsc::IntoIter<T> [T],
        thread::JoinHandle<T> [T], thread::ScopedJoinHandle<'_, T> [T],
    }

    #[cfg(unix)]
    resources!(std::os::unix::net::UnixDatagram, std::os::unix::net::UnixListener, std::os::unix::net::UnixStream);
}
