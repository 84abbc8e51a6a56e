//! A call of a macro in the body, and which of std's macros the later stages understand.

use syn::Macro;

use super::MentionId;

#[derive(Clone)]
pub struct MacroCall {
    /// For an unknown macro, with placeholders in its tokens.
    pub mac: Macro,
    pub kind: MacroKind,
    /// Locals named in its format string.
    pub captures: Vec<MentionId>,
    /// Locals named in the tokens of an unknown macro, or in its definition nearby.
    pub mentions: Vec<MentionId>,
}

/// A known macro is written as a call, so that its arguments are ordinary expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    Format,
    Panic,
    Write,
    /// `assert!` or `debug_assert!`.
    Assert {
        is_debug: bool,
    },
    /// `assert_eq!`, `assert_ne!` or their `debug_` forms.
    AssertPair {
        is_debug: bool,
        is_eq: bool,
    },
    Vec,
    VecRepeat,
    /// A `lend!` that the lowering has yet to find a call for.
    Lend,
    /// One that it has taken out of its call.
    Lent,
    Unknown,
}

impl MacroKind {
    /// Which argument is the format string.
    pub fn format_position(self) -> Option<usize> {
        match self {
            Self::Format | Self::Panic => Some(0),
            Self::Write | Self::Assert { .. } => Some(1),
            Self::AssertPair { .. } => Some(2),
            Self::Vec | Self::VecRepeat | Self::Lend | Self::Lent | Self::Unknown => None,
        }
    }

    /// Whether it takes the argument at `position` by reference.
    pub fn borrows(self, position: usize) -> bool {
        matches!(self, Self::AssertPair { .. }) || self.format_position().is_some_and(|format| position >= format)
    }

    pub fn is_assertion(self) -> bool {
        matches!(self, Self::Assert { .. } | Self::AssertPair { .. })
    }
}

/// The macro's name, if its path could lead into std.
pub(super) fn std_name(mac: &Macro) -> Option<String> {
    let mut names: Vec<String> = mac.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    let name = names.pop()?;
    match names.as_slice() {
        [] => Some(name),
        [library] if ["std", "core", "alloc"].contains(&library.as_str()) => Some(name),
        _ => None,
    }
}

pub(super) fn known_kind(mac: &Macro) -> Option<MacroKind> {
    let names: Vec<String> = mac.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    if matches!(names.join("::").as_str(), "lend" | "co::lend" | "coroutine_runtime::lend") {
        return Some(MacroKind::Lend);
    }
    Some(match std_name(mac)?.as_str() {
        "print" | "println" | "eprint" | "eprintln" | "format" | "format_args" => MacroKind::Format,
        "panic" | "unreachable" | "todo" | "unimplemented" => MacroKind::Panic,
        "write" | "writeln" => MacroKind::Write,
        "assert" => MacroKind::Assert { is_debug: false },
        "assert_eq" => MacroKind::AssertPair { is_debug: false, is_eq: true },
        "assert_ne" => MacroKind::AssertPair { is_debug: false, is_eq: false },
        "debug_assert" => MacroKind::Assert { is_debug: true },
        "debug_assert_eq" => MacroKind::AssertPair { is_debug: true, is_eq: true },
        "debug_assert_ne" => MacroKind::AssertPair { is_debug: true, is_eq: false },
        "vec" => MacroKind::Vec,
        _ => return None,
    })
}
