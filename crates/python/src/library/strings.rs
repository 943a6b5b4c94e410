//! The methods of strings.

use super::lists::clamped;
use super::{ANY_KEYWORD, MANY, Native, native};
use crate::error::raise;
use crate::vm::Arguments;
use crate::{ClassId, Outcome, Value, Vm};
use std::sync::Arc;

pub(super) const METHODS: &[Native] = &[
    native("join", 1, 1, |vm, a| own(vm, a).and_then(|separator| vm.join(&separator, a[1]))),
    native("format", 0, MANY, |vm, a| {
        own(vm, a).and_then(|text| vm.fill_template(&text, a.rest()))
    })
    .with(ANY_KEYWORD),
    native("lower", 0, 0, |vm, a| own(vm, a).and_then(|text| vm.string(&text.to_lowercase()))),
    native("upper", 0, 0, |vm, a| own(vm, a).and_then(|text| vm.string(&text.to_uppercase()))),
    native("capitalize", 0, 0, |vm, a| recase(vm, a, |before, _| before.is_none())),
    native("title", 0, 0, |vm, a| recase(vm, a, |before, _| !before.is_some_and(is_cased))),
    native("swapcase", 0, 0, |vm, a| recase(vm, a, |_, letter| letter.is_lowercase())),
    native("isdigit", 0, 0, |vm, a| all(vm, a, char::is_numeric)),
    native("isdecimal", 0, 0, |vm, a| all(vm, a, char::is_numeric)),
    native("isnumeric", 0, 0, |vm, a| all(vm, a, char::is_numeric)),
    native("isalpha", 0, 0, |vm, a| all(vm, a, char::is_alphabetic)),
    native("isalnum", 0, 0, |vm, a| all(vm, a, char::is_alphanumeric)),
    native("isspace", 0, 0, |vm, a| all(vm, a, is_space)),
    native("isascii", 0, 0, |vm, a| Ok(own(vm, a)?.is_ascii().into())),
    native("islower", 0, 0, |vm, a| {
        own(vm, a)
            .map(|it| (it.contains(char::is_lowercase) && !it.contains(char::is_uppercase)).into())
    }),
    native("isupper", 0, 0, |vm, a| {
        own(vm, a)
            .map(|it| (it.contains(char::is_uppercase) && !it.contains(char::is_lowercase)).into())
    }),
    native("strip", 0, 1, |vm, a| strip(vm, a, true, true)),
    native("lstrip", 0, 1, |vm, a| strip(vm, a, true, false)),
    native("rstrip", 0, 1, |vm, a| strip(vm, a, false, true)),
    native("removeprefix", 1, 1, |vm, a| {
        pair(vm, a).and_then(|(text, end)| vm.string(text.strip_prefix(&*end).unwrap_or(&text)))
    }),
    native("removesuffix", 1, 1, |vm, a| {
        pair(vm, a).and_then(|(text, end)| vm.string(text.strip_suffix(&*end).unwrap_or(&text)))
    }),
    native("startswith", 1, 3, |vm, a| {
        has_end(vm, a, "startswith", |text, end| text.starts_with(end))
    }),
    native("endswith", 1, 3, |vm, a| has_end(vm, a, "endswith", |text, end| text.ends_with(end))),
    native("find", 1, 3, |vm, a| Ok(find(vm, a, false)?.map_or(Value::Int(-1), Value::from))),
    native("rfind", 1, 3, |vm, a| Ok(find(vm, a, true)?.map_or(Value::Int(-1), Value::from))),
    native("index", 1, 3, |vm, a| found(find(vm, a, false)?)),
    native("rindex", 1, 3, |vm, a| found(find(vm, a, true)?)),
    native("count", 1, 3, |vm, a| {
        let part = vm.text_of(a[1], "")?;
        Ok(window(vm, a)?.map_or(0, |(text, _)| text.matches(&*part).count()).into())
    }),
    native("replace", 2, 3, replace),
    native("split", 0, 2, |vm, a| split(vm, a, false)).with(&["sep", "maxsplit"]),
    native("rsplit", 0, 2, |vm, a| split(vm, a, true)).with(&["sep", "maxsplit"]),
    native("splitlines", 0, 0, |vm, a| {
        let text = own(vm, a)?.replace("\r\n", "\n");
        let is_break = |letter| matches!(letter, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        strings(vm, text.split_terminator(is_break)).and_then(|lines| vm.list(lines))
    }),
    native("partition", 1, 1, |vm, a| partition(vm, a, false)),
    native("rpartition", 1, 1, |vm, a| partition(vm, a, true)),
    native("ljust", 1, 2, |vm, a| justify(vm, a, |_, _| 0)),
    native("rjust", 1, 2, |vm, a| justify(vm, a, |room, _| room)),
    native("center", 1, 2, |vm, a| justify(vm, a, |room, width| room / 2 + (room & width & 1))),
    native("zfill", 1, 1, |vm, a| {
        let (text, room) = room(vm, a)?;
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        vm.string(&[sign, &"0".repeat(room), digits].concat())
    }),
];

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter)
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn own(vm: &mut Vm, a: Arguments) -> Outcome<Arc<str>> {
    vm.text_of(a[0], "")
}

fn pair(vm: &mut Vm, a: Arguments) -> Outcome<(Arc<str>, Arc<str>)> {
    Ok((own(vm, a)?, vm.text_of(a[1], "")?))
}

fn strings<'t>(vm: &mut Vm, texts: impl IntoIterator<Item = &'t str>) -> Outcome<Vec<Value>> {
    texts.into_iter().map(|text| vm.string(text)).collect()
}

fn all(vm: &mut Vm, a: Arguments, test: fn(char) -> bool) -> Outcome {
    own(vm, a).map(|text| (!text.is_empty() && text.chars().all(test)).into())
}

/// `is_upper` is given the letter before, and the letter.
fn recase(vm: &mut Vm, a: Arguments, is_upper: fn(Option<char>, char) -> bool) -> Outcome {
    let (text, mut out, mut before) = (own(vm, a)?, String::new(), None);
    vm.spend(text.len())?;
    for letter in text.chars() {
        if is_upper(before.replace(letter), letter) {
            out.extend(letter.to_uppercase())
        } else {
            out.extend(letter.to_lowercase())
        }
    }
    vm.string(&out)
}

fn strip(vm: &mut Vm, a: Arguments, start: bool, end: bool) -> Outcome {
    if a.get(1).given().is_some_and(|it| vm.heap.as_str(it).is_none()) {
        raise!(
            TYPE_ERROR,
            "{}strip arg must be None or str",
            if !end {
                "l"
            } else if !start {
                "r"
            } else {
                ""
            }
        );
    }
    let (text, letters) = (own(vm, a)?, a.get(1).given().map(|it| vm.text_of(it, "")).transpose()?);
    vm.spend(
        text.len()
            .saturating_mul(letters.as_ref().map_or(0, |it| it.len() / 32))
            .min(i32::MAX as usize),
    )?;
    let goes = |letter: char| {
        letters.as_ref().map_or(is_space(letter), |letters| letters.contains(letter))
    };
    let text = if start { text.trim_start_matches(goes) } else { &text };
    vm.string(if end { text.trim_end_matches(goes) } else { text })
}

/// The part between the optional `start` and `end`, and where it starts.
fn window(vm: &mut Vm, a: Arguments) -> Outcome<Option<(String, usize)>> {
    let text = own(vm, a)?;
    let len = text.chars().count();
    let bound = |index: usize| a.get(index).given().map(|it| vm.integer(it)).transpose();
    let (first, stop) = (bound(2)?.unwrap_or(0), bound(3)?.map_or(len, |it| clamped(it, len)));
    let start = clamped(first, len);
    Ok((first <= len as i64 && start <= stop)
        .then(|| (text.chars().take(stop).skip(start).collect(), start)))
}

fn has_end(vm: &mut Vm, a: Arguments, name: &str, test: fn(&str, &str) -> bool) -> Outcome {
    let ends = if a[1].class() == ClassId::TUPLE { vm.items(a[1])? } else { vec![a[1]] };
    let window = window(vm, a)?;
    for end in ends {
        if vm.heap.as_str(end).is_none() {
            raise!(
                TYPE_ERROR,
                "{name} first arg must be str or a tuple of str, not {}",
                vm.heap.type_name(end)
            );
        }
        let end = vm.text_of(end, "")?;
        if window.as_ref().is_some_and(|(text, _)| test(text, &end)) {
            return Ok(Value::True);
        }
    }
    Ok(Value::False)
}

fn find(vm: &mut Vm, a: Arguments, from_end: bool) -> Outcome<Option<usize>> {
    let part = vm.text_of(a[1], "")?;
    Ok(window(vm, a)?.and_then(|(text, start)| {
        let at = if from_end { text.rfind(&*part) } else { text.find(&*part) }?;
        Some(start + text[..at].chars().count())
    }))
}

fn found(index: Option<usize>) -> Outcome {
    index.map_or_else(|| raise!(VALUE_ERROR, "substring not found"), |index| Ok(index.into()))
}

/// A count of which a negative value means no limit.
fn at_most(vm: &Vm, count: Value) -> Outcome<usize> {
    Ok(
        u64::try_from(vm.integer(count.or(Value::Int(-1)))?)
            .unwrap_or(u64::MAX)
            .min(i32::MAX as u64) as usize,
    )
}

fn replace(vm: &mut Vm, a: Arguments) -> Outcome {
    let (text, old, new) = (
        own(vm, a)?,
        vm.text_of(a[1], "replace() argument 1 ")?,
        vm.text_of(a[2], "replace() argument 2 ")?,
    );
    let count = text.matches(&*old).take(at_most(vm, a.get(3))?).count();
    vm.reserve_text(count as u64 * (new.len() as u64 + 8))?;
    vm.string(&text.replacen(&*old, &new, count))
}

fn split(vm: &mut Vm, a: Arguments, from_end: bool) -> Outcome {
    let (text, most) = (own(vm, a)?, at_most(vm, a.either(vm.heap, 2, "maxsplit"))?);
    let mut parts = match a.either(vm.heap, 1, "sep").given() {
        Some(other) if vm.heap.as_str(other).is_none() => {
            raise!(TYPE_ERROR, "must be str or None, not {}", vm.heap.type_name(other))
        }
        Some(separator) => match &*vm.text_of(separator, "")? {
            "" => raise!(VALUE_ERROR, "empty separator"),
            separator if from_end => strings(vm, text.rsplitn(most + 1, separator))?,
            separator => strings(vm, text.splitn(most + 1, separator))?,
        },
        None => {
            let (mut rest, mut words) = (&*text, Vec::new());
            loop {
                rest = if from_end {
                    rest.trim_end_matches(is_space)
                } else {
                    rest.trim_start_matches(is_space)
                };
                if rest.is_empty() {
                    break words;
                }
                let cut = if from_end {
                    rest.rsplit_once(is_space).map(|(rest, word)| (word, rest))
                } else {
                    rest.split_once(is_space)
                };
                let word;
                (word, rest) = cut.filter(|_| words.len() < most).unwrap_or((rest, ""));
                words.push(vm.string(word)?);
            }
        }
    };
    if from_end {
        parts.reverse();
    }
    vm.list(parts)
}

fn partition(vm: &mut Vm, a: Arguments, from_end: bool) -> Outcome {
    let (text, separator) = pair(vm, a)?;
    let parts =
        match if from_end { text.rsplit_once(&*separator) } else { text.split_once(&*separator) } {
            _ if separator.is_empty() => raise!(VALUE_ERROR, "empty separator"),
            Some((before, after)) => [before, &separator, after],
            None if from_end => ["", "", &text],
            None => [&text, "", ""],
        };
    strings(vm, parts).and_then(|parts| vm.tuple(&parts))
}

/// The text, and how many letters it lacks of the width.
fn room(vm: &mut Vm, a: Arguments) -> Outcome<(Arc<str>, usize)> {
    let (text, width) = (own(vm, a)?, vm.integer(a[1])?.clamp(0, i32::MAX.into()) as usize);
    let room = width.saturating_sub(text.chars().count());
    vm.spend(room).map(|()| (text, room))
}

/// `before` is given the room and the width.
fn justify(vm: &mut Vm, a: Arguments, before: fn(usize, usize) -> usize) -> Outcome {
    let ((text, room), fill) =
        (room(vm, a)?, if a.get(2).is_set() { vm.text_of(a[2], "")? } else { " ".into() });
    if fill.chars().count() != 1 {
        raise!(TYPE_ERROR, "The fill character must be exactly one character long");
    }
    let before = before(room, room + text.chars().count());
    vm.string(&[&*fill.repeat(before), &text, &fill.repeat(room - before)].concat())
}

impl Vm<'_> {
    pub fn join(&mut self, separator: &str, iterable: Value) -> Outcome {
        if !self.is_iterable(iterable) {
            raise!(TYPE_ERROR, "can only join an iterable");
        }
        let mut out = String::new();
        for (index, item) in self.items(iterable)?.into_iter().enumerate() {
            let Some(text) = self.heap.as_str(item) else {
                raise!(
                    TYPE_ERROR,
                    "sequence item {index}: expected str instance, {} found",
                    self.heap.type_name(item)
                );
            };
            out.extend([if index > 0 { separator } else { "" }, text]);
            self.spend_on_text(separator.len() + text.len())?;
        }
        self.string(&out)
    }
}
