//! Gives the runtime's plain values serde's traits, by converting them to and from their forms in `wire`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::wire;
use crate::combinators::timeout::{Limit, TimedOut};
use crate::combinators::winner::{NoBranch, Winner};
use crate::scheduler::{Order, Outcome, Status};
use crate::time::{Alarm, Clock, Pass, Shift, Time, Wait};

/// Implements serde's traits for `$type`, which is written as `$write` gives it and read back by `$read`.
///
/// The brackets hold the type parameters that are saved and, after a `;`, any other generic parameters.
macro_rules! serde_as {
    (
        $([$($T:ident $(: $bound:path)?),* $(; $($other:tt)+)?])? for $type:ty,
        write |$this:ident| $write:expr,
        read |$saved:ident: $wire:ty| $read:expr
    ) => {
        impl$(<$($($other)+,)? $($T: serde::Serialize $(+ $bound)?),*>)? serde::Serialize for $type {
            fn serialize<Out: serde::Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
                let $this = self;
                serde::Serialize::serialize(&$write, out)
            }
        }

        impl<'de, $($($($other)+,)? $($T: serde::Deserialize<'de>),*)?> serde::Deserialize<'de> for $type {
            fn deserialize<In: serde::Deserializer<'de>>(input: In) -> Result<Self, In::Error> {
                <$wire as serde::Deserialize>::deserialize(input).map(|$saved| $read)
            }
        }
    };
}

pub(super) use serde_as;

/// A plain value whose saved form is `Saved`.
pub(super) trait Mirror<Saved> {
    fn to_wire(self) -> Saved;

    fn from_wire(saved: Saved) -> Self;
}

impl<T> Mirror<T> for T {
    fn to_wire(self) -> T {
        self
    }

    fn from_wire(saved: T) -> T {
        saved
    }
}

/// Pairs each variant of an enum with the variant of its form in `wire`.
macro_rules! mirror_enum {
    ($type:ident as $wire:ty { $($ours:ident $(($field:ident))? = $saved:ident,)+ }) => {
        impl Mirror<$wire> for $type {
            fn to_wire(self) -> $wire {
                type Saved = $wire;
                match self {
                    $(Self::$ours $(($field))? => Saved::$saved $(($field.to_wire()))?,)+
                }
            }

            fn from_wire(saved: $wire) -> Self {
                type Saved = $wire;
                match saved {
                    $(Saved::$saved $(($field))? => Self::$ours $((Mirror::from_wire($field)))?,)+
                }
            }
        }

        serde_as!(for $type, write |this| Mirror::<$wire>::to_wire(*this), read |saved: $wire| Self::from_wire(saved));
    };
}

mirror_enum!(Alarm as wire::Alarm {
    Always = Always,
    Never = Never,
    Frame(at) = Frame,
    Scaled(at) = Scaled,
    Interval(at) = Interval,
    Real(at) = Real,
    Fixed = Fixed,
    EndOfFrame = EndOfFrame,
});

mirror_enum!(Limit as wire::Limit {
    Wait(wait) = Wait,
    Span(span) = Span,
});

mirror_enum!(Wait as wire::Wait {
    NextFrame = NextFrame,
    Frames(count) = Frames,
    Secs(secs) = Secs,
    RealSecs(secs) = RealSecs,
    Interval(secs) = Interval,
    FixedUpdate = FixedUpdate,
    EndOfFrame = EndOfFrame,
});

mirror_enum!(Status as wire::Status {
    Idle = Idle,
    Running = Running,
    Paused = Paused,
    Stopped = Stopped,
    Finished = Finished,
    Failed = Failed,
});

mirror_enum!(Outcome as wire::Outcome {
    Finished = Finished,
    Stopped = Stopped,
    Failed = Failed,
    Gone = Gone,
});

mirror_enum!(Order as wire::Order {
    ByStart = ByStart,
    ByType = ByType,
});

/// Pairs each field of a struct with the field of its form in `wire`. Those after the `;` are not saved.
macro_rules! mirror_struct {
    ($type:ident as $wire:ty { $($ours:ident = $saved:ident),+ $(; $unsaved:ident: $value:expr)? }) => {
        impl Mirror<$wire> for $type {
            fn to_wire(self) -> $wire {
                type Saved = $wire;
                Saved { $($saved: self.$ours.to_wire()),+ }
            }

            fn from_wire(saved: $wire) -> Self {
                Self { $($ours: Mirror::from_wire(saved.$saved),)+ $($unsaved: $value)? }
            }
        }

        serde_as!(for $type, write |this| Mirror::<$wire>::to_wire(*this), read |saved: $wire| Self::from_wire(saved));
    };
}

mirror_struct!(Time as wire::Time {
    frame = frame,
    scaled = scaled,
    real = real,
    dt = dt,
    real_dt = real_dt;
    pass: Pass::Unknown
});

mirror_struct!(Clock as wire::Clock {
    time = time,
    scale = scale,
    carry = carry,
    fixed_step = fixed_step,
    max_fixed_steps = max_fixed_steps,
    unstepped = unstepped
});

mirror_struct!(Shift as wire::Ahead { frames = frames, scaled = scaled, real = real });

serde_as!(for TimedOut, write |_value| wire::TimedOut, read |_saved: wire::TimedOut| Self);

impl Serialize for NoBranch {
    fn serialize<Out: Serializer>(&self, _: Out) -> Result<Out::Ok, Out::Error> {
        match *self {}
    }
}

impl<'de> Deserialize<'de> for NoBranch {
    fn deserialize<In: Deserializer<'de>>(input: In) -> Result<Self, In::Error> {
        wire::NoBranch::deserialize(input).map(|saved| match saved {})
    }
}

/// Moves the result of a race from one `Winner` type to the other.
macro_rules! same_branch {
    ($winner:ident, $($from:ident)::+ => $($to:ident)::+) => {
        match $winner {
            $($from)::+::First(result) => $($to)::+::First(result),
            $($from)::+::Second(result) => $($to)::+::Second(result),
            $($from)::+::Third(result) => $($to)::+::Third(result),
            $($from)::+::Fourth(result) => $($to)::+::Fourth(result),
            $($from)::+::Fifth(result) => $($to)::+::Fifth(result),
            $($from)::+::Sixth(result) => $($to)::+::Sixth(result),
            $($from)::+::Seventh(result) => $($to)::+::Seventh(result),
            $($from)::+::Eighth(result) => $($to)::+::Eighth(result),
        }
    };
}

serde_as!(
    [A, B, C, D, E, F, G, H] for Winner<A, B, C, D, E, F, G, H>,
    write |winner| same_branch!(winner, Winner => wire::Winner),
    read |saved: wire::Winner<A, B, C, D, E, F, G, H>| same_branch!(saved, wire::Winner => Winner)
);
