//! The format specification: `[[fill]align][sign][#][0][width][,][.precision][type]`.

use super::float_repr;
use super::repr::escaped;
use crate::error::{error, raise, unsupported};
use crate::{ClassId, Layout, PyResult, Value, Vm};
use std::iter::Peekable;
use std::str::Chars;

const MOST_DIGITS: usize = 1000;

#[derive(Default, Clone, Copy)]
pub(super) struct Format {
    pub(super) fill: Option<char>,
    pub(super) align: Option<char>,
    pub(super) sign: Option<char>,
    pub(super) alternate: bool,
    pub(super) zero: bool,
    pub(super) width: usize,
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    pub(super) code: Option<char>,
}

/// Reads digits. The number stops growing well past anything that the limits allow.
pub(super) fn number(letters: &mut Peekable<Chars>) -> Option<usize> {
    let digits = std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)?.to_digit(10));
    digits.fold(None, |number, digit| {
        Some((number.unwrap_or(0) * 10 + digit as usize).min(100_000_000))
    })
}

impl Format {
    fn parse(text: &str) -> Option<Self> {
        let mut format = Self::default();
        let mut letters = text.chars().peekable();
        let is_alignment = |letter: &char| "<>^=".contains(*letter);
        if text.chars().nth(1).as_ref().is_some_and(is_alignment) {
            format.fill = letters.next();
        }
        format.align = letters.next_if(is_alignment);
        format.sign = letters.next_if(|it| "+- ".contains(*it));
        format.alternate = letters.next_if_eq(&'#').is_some();
        format.zero = format.fill.is_none() && letters.next_if_eq(&'0').is_some();
        format.width = number(&mut letters).unwrap_or(0);
        format.grouping = letters.next_if(|it| ",_".contains(*it));
        if letters.next_if_eq(&'.').is_some() {
            format.precision = Some(number(&mut letters)?);
        }
        format.code = letters.next();
        letters.next().is_none().then_some(format)
    }

    fn pad(self, sign: &str, body: &str, default: char) -> String {
        let fill = self.fill.unwrap_or(if self.zero { '0' } else { ' ' }).to_string();
        let room = self.width.saturating_sub(sign.len() + body.chars().count());
        let before = match self.align.unwrap_or(default) {
            '=' => return [sign, &fill.repeat(room), body].concat(),
            '<' => 0,
            '^' => room / 2,
            _ => room,
        };
        [&fill.repeat(before), sign, body, &fill.repeat(room - before)].concat()
    }

    pub(super) fn text(self, text: &str) -> String {
        self.pad(
            "",
            &text.chars().take(self.precision.unwrap_or(usize::MAX)).collect::<String>(),
            '<',
        )
    }

    /// `digits` start with the whole part, which is `whole` bytes long.
    fn signed(
        self,
        negative: bool,
        prefix: &str,
        digits: &str,
        whole: usize,
        group: usize,
    ) -> String {
        let sign = if negative { Some('-') } else { self.sign.filter(|it| *it != '-') };
        let sign = sign.into_iter().chain(prefix.chars()).collect::<String>();
        let default = if self.zero { '=' } else { '>' };
        let Some(separator) = self.grouping.filter(|_| whole > 0) else {
            return self.pad(&sign, digits, default);
        };
        let zeros =
            self.align.unwrap_or(default) == '=' && self.fill.map_or(self.zero, |it| it == '0');
        let least =
            if zeros { self.width.saturating_sub(sign.len() + digits.len() - whole) } else { 0 };
        let mut grouped = Vec::new();
        let mut given = digits[..whole].chars().rev();
        for count in 0.. {
            let Some(digit) = given.next().or((grouped.len() < least).then_some('0')) else {
                break;
            };
            if count > 0 && count % group == 0 {
                grouped.push(separator);
            }
            grouped.push(digit);
        }
        self.pad(
            &sign,
            &grouped.into_iter().rev().chain(digits[whole..].chars()).collect::<String>(),
            default,
        )
    }

    /// The precision, which only `%` allows, is the least number of digits.
    pub(super) fn integer(self, int: i64) -> PyResult<String> {
        let magnitude = int.unsigned_abs();
        let (digits, prefix) = match self.code {
            Some('b') => (format!("{magnitude:b}"), "0b"),
            Some('o') => (format!("{magnitude:o}"), "0o"),
            Some('x') => (format!("{magnitude:x}"), "0x"),
            Some('X') => (format!("{magnitude:X}"), "0X"),
            Some('c') => {
                let letter = int.try_into().ok().and_then(char::from_u32);
                let letter = letter
                    .ok_or_else(|| error!(OVERFLOW_ERROR, "%c arg not in range(0x110000)"))?;
                return Ok(self.signed(false, "", &letter.to_string(), 0, 3));
            }
            _ => (magnitude.to_string(), ""),
        };
        if self.grouping == Some(',') && !prefix.is_empty() {
            raise!(VALUE_ERROR, "Cannot specify ',' with '{}'.", self.code.unwrap_or('d'));
        }
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let group = if prefix.is_empty() { 3 } else { 4 };
        Ok(self.signed(
            int < 0,
            if self.alternate { prefix } else { "" },
            &digits,
            digits.len(),
            group,
        ))
    }

    pub(super) fn float(self, float: f64) -> PyResult<String> {
        let magnitude = float.abs();
        let precision = self.precision.unwrap_or(6);
        if self.alternate || precision > MOST_DIGITS {
            return Err(unsupported("This format for a float"));
        }
        let scientific = |places: usize| {
            let text = format!("{magnitude:.places$e}");
            let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (digits.to_string(), exponent.parse::<i64>().unwrap_or(0))
        };
        let trimmed = |digits: &str| {
            if digits.contains('.') {
                digits.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                digits.to_string()
            }
        };
        let mut digits = match self.code.map(|code| code.to_ascii_lowercase()) {
            Some('%') => format!("{:.precision$}%", magnitude * 100.0).to_lowercase(),
            _ if !float.is_finite() => float_repr(magnitude),
            None if self.precision.is_none() => float_repr(magnitude),
            Some('f') => format!("{magnitude:.precision$}"),
            Some('e') => {
                let (digits, exponent) = scientific(precision);
                format!("{digits}e{exponent:+03}")
            }
            code => {
                let significant = precision.max(1);
                let (digits, exponent) = scientific(significant - 1);
                if (-4..significant as i64 - i64::from(code.is_none())).contains(&exponent) {
                    let fixed = trimmed(&format!(
                        "{magnitude:.*}",
                        (significant as i64 - 1 - exponent) as usize
                    ));
                    if code.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed }
                } else {
                    format!("{}e{exponent:+03}", trimmed(&digits))
                }
            }
        };
        if self.code.is_some_and(|code| code.is_ascii_uppercase()) {
            digits.make_ascii_uppercase();
        }
        let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
        Ok(self.signed(float.is_sign_negative() && !float.is_nan(), "", &digits, whole, 3))
    }
}

impl Vm<'_> {
    /// A field of an f-string. The conversion is `r`, `s`, `a` or 0.
    pub(crate) fn convert_and_format(
        &mut self,
        value: Value,
        conversion: u8,
        format: &str,
    ) -> PyResult<String> {
        let text = match conversion {
            0 => return self.format(value, format),
            b's' => self.str(value)?,
            b'a' => self
                .repr(value)?
                .chars()
                .map(|it| if it.is_ascii() { it.into() } else { escaped(it) })
                .collect(),
            _ => self.repr(value)?,
        };
        let text = self.string(&text)?;
        self.format(text, format)
    }

    pub(super) fn spend_on_format(&mut self, format: Format, value: Value) -> PyResult<()> {
        let digits = value.as_float().map_or(0, |it| libm::frexp(it).1.unsigned_abs() as usize);
        self.spend(16 + digits + format.width + format.precision.unwrap_or(0))
    }

    pub(crate) fn format(&mut self, mut value: Value, specification: &str) -> PyResult<String> {
        if specification.is_empty() {
            return self.str(value);
        } else if self.heap.class(value.class()).derives_from(ClassId::INT_ENUM) {
            value = self.heap.plain(value);
        } else if self.heap.layout(value) == Layout::Enum {
            let text = self.str(value)?;
            value = self.string(&text)?;
        }
        let name = self.heap.type_name(value).to_string();
        if value.as_float().is_none() && !matches!(value, Value::Str(_)) {
            raise!(TYPE_ERROR, "unsupported format string passed to {name}.__format__");
        }
        let Some(format) = Format::parse(specification) else {
            raise!(
                VALUE_ERROR,
                "Invalid format specifier '{specification}' for object of type '{name}'"
            );
        };
        self.spend_on_format(format, value)?;
        match (format.code, value.as_int(), value.as_float()) {
            (Some('n' | 'z'), ..) => Err(unsupported("This format")),
            (None | Some('s'), _, None) if let Some(separator) = format.grouping => {
                raise!(VALUE_ERROR, "Cannot specify '{separator}' with 's'.")
            }
            (None | Some('s'), _, None) if format.sign.is_some() => {
                raise!(VALUE_ERROR, "Sign not allowed in string format specifier")
            }
            (None | Some('s'), _, None) if format.alternate => {
                raise!(VALUE_ERROR, "Alternate form (#) not allowed in string format specifier")
            }
            (None | Some('s'), _, None) if format.align == Some('=') => {
                raise!(VALUE_ERROR, "'=' alignment not allowed in string format specifier")
            }
            (None | Some('s'), _, None) => Ok(format.text(&self.str(value)?)),
            (None | Some('d' | 'b' | 'o' | 'x' | 'X' | 'c'), Some(int), _) => {
                match format.precision {
                    Some(_) => {
                        raise!(VALUE_ERROR, "Precision not allowed in integer format specifier")
                    }
                    None => format.integer(int),
                }
            }
            (None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), _, Some(float)) => {
                format.float(float)
            }
            (Some(code), ..) => {
                raise!(VALUE_ERROR, "Unknown format code '{code}' for object of type '{name}'")
            }
        }
    }
}
