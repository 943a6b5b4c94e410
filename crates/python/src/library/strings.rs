//! The methods of strings.

use super::lists::clamped;
use super::{ANY_KEYWORD, MANY, Native, native};
use crate::error::raise;
use crate::vm::Arguments;
use crate::{ClassId, PyResult, Value, Vm};
use std::sync::Arc;

pub(super) const METHODS: &[Native] = &[
    native("join", 1, 1, |vm, args| {
        let separator = own(vm, args)?;
        vm.join(&separator, args[1])
    }),
    native("format", 0, MANY, |vm, args| {
        let text = own(vm, args)?;
        vm.fill_template(&text, args.rest())
    })
    .with(ANY_KEYWORD),
    native("lower", 0, 0, |vm, args| {
        let text = own(vm, args)?;
        vm.string(&text.to_lowercase())
    }),
    native("upper", 0, 0, |vm, args| {
        let text = own(vm, args)?;
        vm.string(&text.to_uppercase())
    }),
    native("capitalize", 0, 0, |vm, args| recase(vm, args, |before, _| before.is_none())),
    native("title", 0, 0, |vm, args| recase(vm, args, |before, _| !before.is_some_and(is_cased))),
    native("swapcase", 0, 0, |vm, args| recase(vm, args, |_, letter| letter.is_lowercase())),
    native("isdigit", 0, 0, |vm, args| all(vm, args, char::is_numeric)),
    native("isdecimal", 0, 0, |vm, args| all(vm, args, char::is_numeric)),
    native("isnumeric", 0, 0, |vm, args| all(vm, args, char::is_numeric)),
    native("isalpha", 0, 0, |vm, args| all(vm, args, char::is_alphabetic)),
    native("isalnum", 0, 0, |vm, args| all(vm, args, char::is_alphanumeric)),
    native("isspace", 0, 0, |vm, args| all(vm, args, is_space)),
    native("isascii", 0, 0, |vm, args| Ok(own(vm, args)?.is_ascii().into())),
    native("islower", 0, 0, |vm, args| {
        own(vm, args)
            .map(|it| (it.contains(char::is_lowercase) && !it.contains(char::is_uppercase)).into())
    }),
    native("isupper", 0, 0, |vm, args| {
        own(vm, args)
            .map(|it| (it.contains(char::is_uppercase) && !it.contains(char::is_lowercase)).into())
    }),
    native("strip", 0, 1, |vm, args| strip(vm, args, true, true)),
    native("lstrip", 0, 1, |vm, args| strip(vm, args, true, false)),
    native("rstrip", 0, 1, |vm, args| strip(vm, args, false, true)),
    native("removeprefix", 1, 1, |vm, args| {
        pair(vm, args).and_then(|(text, end)| vm.string(text.strip_prefix(&*end).unwrap_or(&text)))
    }),
    native("removesuffix", 1, 1, |vm, args| {
        pair(vm, args).and_then(|(text, end)| vm.string(text.strip_suffix(&*end).unwrap_or(&text)))
    }),
    native("startswith", 1, 3, |vm, args| {
        has_end(vm, args, "startswith", |text, end| text.starts_with(end))
    }),
    native("endswith", 1, 3, |vm, args| {
        has_end(vm, args, "endswith", |text, end| text.ends_with(end))
    }),
    native("find", 1, 3, |vm, args| Ok(find(vm, args, false)?.map_or(Value::Int(-1), Value::from))),
    native("rfind", 1, 3, |vm, args| Ok(find(vm, args, true)?.map_or(Value::Int(-1), Value::from))),
    native("index", 1, 3, |vm, args| found(find(vm, args, false)?)),
    native("rindex", 1, 3, |vm, args| found(find(vm, args, true)?)),
    native("count", 1, 3, |vm, args| {
        let part = vm.text_of(args[1], "")?;
        Ok(window(vm, args)?.map_or(0, |(text, _)| text.matches(&*part).count()).into())
    }),
    native("replace", 2, 3, replace),
    native("split", 0, 2, |vm, args| split(vm, args, false)).with(&["sep", "maxsplit"]),
    native("rsplit", 0, 2, |vm, args| split(vm, args, true)).with(&["sep", "maxsplit"]),
    native("splitlines", 0, 0, |vm, args| {
        let text = own(vm, args)?.replace("\r\n", "\n");
        let is_break = |letter| matches!(letter, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        let lines = strings(vm, text.split_terminator(is_break))?;
        vm.list(&lines)
    }),
    native("partition", 1, 1, |vm, args| partition(vm, args, false)),
    native("rpartition", 1, 1, |vm, args| partition(vm, args, true)),
    native("ljust", 1, 2, |vm, args| justify(vm, args, |_, _| 0)),
    native("rjust", 1, 2, |vm, args| justify(vm, args, |room, _| room)),
    native("center", 1, 2, |vm, args| {
        justify(vm, args, |room, width| room / 2 + (room & width & 1))
    }),
    native("zfill", 1, 1, |vm, args| {
        let (text, room) = room(vm, args)?;
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        vm.string(&[sign, &"0".repeat(room), digits].concat())
    }),
];

fn is_space(letter: char) -> bool {
    match letter {
        '!'..='~' => false,
        '\x1c'..='\x1f' => true,
        _ => letter.is_whitespace(),
    }
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn own(vm: &mut Vm, args: Arguments) -> PyResult<Arc<str>> {
    vm.text_of(args[0], "")
}

fn pair(vm: &mut Vm, args: Arguments) -> PyResult<(Arc<str>, Arc<str>)> {
    Ok((own(vm, args)?, vm.text_of(args[1], "")?))
}

fn strings<'t>(vm: &mut Vm, texts: impl IntoIterator<Item = &'t str>) -> PyResult<Vec<Value>> {
    texts.into_iter().map(|text| vm.string(text)).collect()
}

fn all(vm: &mut Vm, args: Arguments, test: fn(char) -> bool) -> PyResult {
    own(vm, args).map(|text| (!text.is_empty() && text.chars().all(test)).into())
}

/// `is_upper` is given the letter before, and the letter.
fn recase(vm: &mut Vm, args: Arguments, is_upper: fn(Option<char>, char) -> bool) -> PyResult {
    let text = own(vm, args)?;
    let mut out = String::new();
    let mut before = None;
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

fn strip(vm: &mut Vm, args: Arguments, start: bool, end: bool) -> PyResult {
    if args.get(1).given().is_some_and(|it| vm.heap.as_str(it).is_none()) {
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
    let text = own(vm, args)?;
    let letters = args.get(1).given().map(|it| vm.text_of(it, "")).transpose()?;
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
fn window(vm: &mut Vm, args: Arguments) -> PyResult<Option<(Arc<str>, usize)>> {
    let text = own(vm, args)?;
    if args.values.len() <= 2 {
        return Ok(Some((text, 0)));
    }
    let len = text.chars().count();
    let bound = |index: usize| args.get(index).given().map(|it| vm.integer(it)).transpose();
    let first = bound(2)?.unwrap_or(0);
    let stop = bound(3)?.map_or(len, |it| clamped(it, len));
    let start = clamped(first, len);
    Ok((first <= len as i64 && start <= stop)
        .then(|| (String::from_iter(text.chars().take(stop).skip(start)).into(), start)))
}

fn has_end(vm: &mut Vm, args: Arguments, name: &str, test: fn(&str, &str) -> bool) -> PyResult {
    let listed = (args[1].class() == ClassId::TUPLE).then(|| vm.items(args[1])).transpose()?;
    let window = window(vm, args)?;
    for &end in listed.as_deref().unwrap_or(&args.values[1..2]) {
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

fn find(vm: &mut Vm, args: Arguments, from_end: bool) -> PyResult<Option<usize>> {
    let part = vm.text_of(args[1], "")?;
    Ok(window(vm, args)?.and_then(|(text, start)| {
        let at = if from_end { text.rfind(&*part) } else { text.find(&*part) }?;
        Some(start + text[..at].chars().count())
    }))
}

fn found(index: Option<usize>) -> PyResult {
    index.map_or_else(|| raise!(VALUE_ERROR, "substring not found"), |index| Ok(index.into()))
}

/// A count of which a negative value means no limit.
fn at_most(vm: &Vm, count: Value) -> PyResult<usize> {
    Ok(
        u64::try_from(vm.integer(count.or(Value::Int(-1)))?)
            .unwrap_or(u64::MAX)
            .min(i32::MAX as u64) as usize,
    )
}

fn replace(vm: &mut Vm, args: Arguments) -> PyResult {
    let text = own(vm, args)?;
    let old = vm.text_of(args[1], "replace() argument 1 ")?;
    let new = vm.text_of(args[2], "replace() argument 2 ")?;
    let count = text.matches(&*old).take(at_most(vm, args.get(3))?).count();
    vm.reserve_text(count as u64 * (new.len() as u64 + 8))?;
    vm.string(&text.replacen(&*old, &new, count))
}

fn split(vm: &mut Vm, args: Arguments, from_end: bool) -> PyResult {
    let text = own(vm, args)?;
    let most = at_most(vm, args.either(vm.heap, 2, "maxsplit"))?;
    let separator = match args.either(vm.heap, 1, "sep").given() {
        Some(other) if vm.heap.as_str(other).is_none() => {
            raise!(TYPE_ERROR, "must be str or None, not {}", vm.heap.type_name(other))
        }
        separator => separator.map(|it| vm.text_of(it, "")).transpose()?,
    };
    let list = vm.list(&[])?;
    let mut add = |part: &str| {
        let part = vm.string(part)?;
        vm.push(list, part, !from_end)
    };
    match separator.as_deref() {
        Some("") => raise!(VALUE_ERROR, "empty separator"),
        Some(separator) if from_end => text.rsplitn(most + 1, separator).try_for_each(add)?,
        Some(separator) => text.splitn(most + 1, separator).try_for_each(add)?,
        None => {
            let mut rest = &*text;
            for count in 0.. {
                let (word, others) = next_word(rest, from_end, count == most);
                if word.is_empty() {
                    break;
                }
                add(word)?;
                rest = others;
            }
        }
    }
    Ok(list)
}

/// The word at one end of the text, and the rest. The last that is wanted takes the rest with it.
fn next_word(text: &str, from_end: bool, is_last: bool) -> (&str, &str) {
    if from_end {
        let text = text.trim_end_matches(is_space);
        let cut = text.rsplit_once(is_space).filter(|_| !is_last);
        cut.map_or((text, ""), |(rest, word)| (word, rest))
    } else {
        let text = text.trim_start_matches(is_space);
        text.split_once(is_space).filter(|_| !is_last).unwrap_or((text, ""))
    }
}

fn partition(vm: &mut Vm, args: Arguments, from_end: bool) -> PyResult {
    let (text, separator) = pair(vm, args)?;
    let parts =
        match if from_end { text.rsplit_once(&*separator) } else { text.split_once(&*separator) } {
            _ if separator.is_empty() => raise!(VALUE_ERROR, "empty separator"),
            Some((before, after)) => [before, &separator, after],
            None if from_end => ["", "", &text],
            None => [&text, "", ""],
        };
    let parts = strings(vm, parts)?;
    vm.tuple(&parts)
}

/// The text, and how many letters it lacks of the width.
fn room(vm: &mut Vm, args: Arguments) -> PyResult<(Arc<str>, usize)> {
    let text = own(vm, args)?;
    let width = vm.integer(args[1])?.clamp(0, i32::MAX.into()) as usize;
    let room = width.saturating_sub(text.chars().count());
    vm.spend(room)?;
    Ok((text, room))
}

/// `before` is given the room and the width.
fn justify(vm: &mut Vm, args: Arguments, before: fn(usize, usize) -> usize) -> PyResult {
    let (text, room) = room(vm, args)?;
    let fill = if args.get(2).is_set() { vm.text_of(args[2], "")? } else { " ".into() };
    if fill.chars().count() != 1 {
        raise!(TYPE_ERROR, "The fill character must be exactly one character long");
    }
    let before = before(room, room + text.chars().count());
    vm.string(&[&*fill.repeat(before), &text, &fill.repeat(room - before)].concat())
}

impl Vm<'_> {
    pub(crate) fn join(&mut self, separator: &str, iterable: Value) -> PyResult {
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
