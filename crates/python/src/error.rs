//! Exceptions, and the failures that no `except` can catch.

use super::{ClassId, Value};
use std::fmt;

/// The result of anything that can raise an exception or meet a limit.
pub type PyResult<T = Value> = Result<T, Box<Raised>>;

/// Something on its way up through the calls.
#[derive(Debug)]
pub struct Raised {
    pub(super) what: What,
    /// 0 until a frame claims it.
    pub(super) line: u32,
    pub(super) cure: Option<String>,
}

#[derive(Debug)]
pub(super) enum What {
    /// An exception whose object is made only if it is caught.
    Pending(ClassId, String),
    Exception(Value),
    /// A limit, or something unsupported. Catching it would give the program a meaning that it
    /// does not have in CPython.
    Fatal(String),
}

impl Raised {
    pub(super) fn new(what: What) -> Box<Self> {
        Box::new(Self { what, line: 0, cure: None })
    }

    /// Adds a sentence about what to do.
    pub fn cure(mut self: Box<Self>, cure: impl Into<String>) -> Box<Self> {
        self.cure = Some(cure.into());
        self
    }

    pub(super) fn suggest(mut self: Box<Self>, name: Option<&str>) -> Box<Self> {
        self.cure = name.map(did_you_mean);
        self
    }

    pub(super) fn class(&self) -> Option<ClassId> {
        match self.what {
            What::Pending(class, _) => Some(class),
            What::Exception(exception) => Some(exception.class()),
            What::Fatal(_) => None,
        }
    }
}

/// An exception of a built-in class, which the program can catch.
#[cold]
pub fn exception(class: ClassId, message: fmt::Arguments) -> Box<Raised> {
    Raised::new(What::Pending(class, message.to_string()))
}

/// A failure that no `except` can catch.
#[cold]
pub fn fatal(message: impl Into<String>) -> Box<Raised> {
    Raised::new(What::Fatal(message.into()))
}

#[cold]
pub(super) fn unsupported(what: &str) -> Box<Raised> {
    fatal(format!("{what} is not supported here"))
}

#[cold]
pub(super) fn overflow() -> Box<Raised> {
    fatal("OverflowError: this integer does not fit in 64 bits")
        .cure("Integers here go from -2**63 to 2**63 - 1.")
}

/// An exception of a built-in class, with a formatted message.
macro_rules! error {
    ($class:ident, $($message:tt)*) => {
        $crate::error::exception(
            $crate::ClassId::$class,
            format_args!($($message)*),
        )
    };
}

macro_rules! raise {
    ($($error:tt)*) => { return Err($crate::error::error!($($error)*)) };
}

pub(super) use {error, raise};

/// Why a program was refused, or stopped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// From 1.
    pub line: u32,
    /// For an exception, the last line of CPython's traceback.
    pub message: String,
    /// What is likely to put it right, as a sentence.
    pub cure: Option<String>,
}

impl Failure {
    /// A failure without a cure.
    pub fn new(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), cure: None }
    }

    /// Adds a sentence about what to do.
    pub fn cure(self, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..self }
    }

    /// Adds a cure that names what was probably meant, if anything was.
    pub fn suggest(self, name: Option<&str>) -> Self {
        Self { cure: name.map(did_you_mean), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stop = if self.message.ends_with(['.', '?', '!']) { "" } else { "." };
        write!(f, "{}{stop}", self.message)?;
        self.cure.iter().try_for_each(|cure| write!(f, " {cure}"))
    }
}

fn did_you_mean(name: &str) -> String {
    format!("Did you mean `{name}`?")
}

/// The name that was probably meant, if one is near enough.
pub fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 40;
    if typed.len() > LONGEST {
        return None;
    }
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let wanted = plain(typed);
    let allowed = (typed.len() / 3).min(3);
    let near = names.into_iter().filter(|name| *name != typed && name.len() <= LONGEST);
    let scored = near.map(|name| (strsim::osa_distance(&wanted, &plain(name)), name));
    scored.filter(|(distance, _)| *distance <= allowed).min().map(|(_, name)| name)
}
