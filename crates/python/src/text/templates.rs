//! `"%d" % x` and `"{}".format(x)`.

use super::format::{Format, number};
use crate::error::{error, raise, unsupported};
use crate::library::float_to_int;
use crate::vm::Arguments;
use crate::{ClassId, Layout, PyResult, Value, Vm};

/// How `str.format` numbers its fields.
#[derive(Default)]
struct Numbering {
    next: usize,
    by_hand: bool,
}

impl Vm<'_> {
    pub(crate) fn percent(&mut self, template: &str, operand: Value) -> PyResult {
        self.spend(template.len())?;
        let values = if self.heap.layout(operand) == Layout::Tuple {
            self.items(operand)?
        } else {
            vec![operand]
        };
        let mut values = values.into_iter();
        let mut letters = template.chars().peekable();
        let mut out = String::new();
        while let Some(letter) = letters.next() {
            if letter != '%' || letters.next_if_eq(&'%').is_some() {
                out.push(letter);
                continue;
            }
            let mut named = None;
            if letters.next_if_eq(&'(').is_some() {
                if self.heap.layout(operand) != Layout::Dict {
                    raise!(TYPE_ERROR, "format requires a mapping");
                }
                let key =
                    self.string(&letters.by_ref().take_while(|it| *it != ')').collect::<String>())?;
                named = Some(self.item(operand, key)?);
            }
            let flags: String =
                std::iter::from_fn(|| letters.next_if(|it| "-+ #0".contains(*it))).collect();
            let left = flags.contains('-');
            let format = Format {
                align: left.then_some('<'),
                sign: ['+', ' '].into_iter().find(|it| flags.contains(*it)),
                alternate: flags.contains('#'),
                zero: flags.contains('0') && !left,
                width: number(&mut letters).unwrap_or(0),
                precision: letters.next_if_eq(&'.').map(|_| number(&mut letters).unwrap_or(0)),
                code: Some(letters.next().ok_or_else(|| error!(VALUE_ERROR, "incomplete format"))?),
                ..Format::default()
            };
            let value = named.or_else(|| values.next());
            let value = value
                .ok_or_else(|| error!(TYPE_ERROR, "not enough arguments for format string"))?;
            match self.percent_field(format, value)? {
                Some(text) => out += &text,
                None => {
                    let code = format.code.unwrap_or('%');
                    let at = template.chars().count() - letters.count() - 1;
                    raise!(
                        VALUE_ERROR,
                        "unsupported format character '{code}' ({:#x}) at index {at}",
                        u32::from(code)
                    );
                }
            }
        }
        let is_mapping = self.heap.layout(operand) == Layout::Dict
            || matches!(operand.class(), ClassId::LIST | ClassId::RANGE);
        if values.next().is_some() && !is_mapping {
            raise!(TYPE_ERROR, "not all arguments converted during string formatting");
        }
        self.string(&out)
    }

    fn percent_field(&mut self, format: Format, value: Value) -> PyResult<Option<String>> {
        self.spend_on_format(format, value)?;
        let code = format.code.unwrap_or('%');
        let plain = self.heap.plain(value);
        let as_text = Format { zero: false, align: format.align.or(Some('>')), ..format };
        Ok(Some(match (code, plain.as_int(), plain.as_float()) {
            ('s' | 'r' | 'a', ..) => as_text.text(&self.convert_and_format(value, code as u8, "")?),
            ('c', None, _)
                if let Some(text) =
                    self.heap.as_str(value).filter(|it| it.chars().count() == 1) =>
            {
                as_text.text(text)
            }
            ('d' | 'i' | 'u' | 'x' | 'X' | 'o' | 'c', Some(int), _) => format.integer(int)?,
            ('d' | 'i' | 'u', _, Some(float)) => format.integer(float_to_int(float)?)?,
            ('d' | 'i' | 'u', ..) => raise!(
                TYPE_ERROR,
                "%{code} format: a real number is required, not {}",
                self.heap.type_name(value)
            ),
            ('x' | 'X' | 'o', ..) => raise!(
                TYPE_ERROR,
                "%{code} format: an integer is required, not {}",
                self.heap.type_name(value)
            ),
            ('c', ..) => raise!(TYPE_ERROR, "%c requires int or char"),
            ('e' | 'E' | 'f' | 'F' | 'g' | 'G', ..) => format.float(self.real(value)?)?,
            ('*' | 'l' | 'h' | 'L', ..) => {
                return Err(unsupported(&format!("`{code}` in a `%` format")));
            }
            _ => return Ok(None),
        }))
    }

    pub(crate) fn fill_template(&mut self, template: &str, arguments: Arguments) -> PyResult {
        let text = self.fill(template, arguments, &mut Numbering::default())?;
        self.string(&text)
    }

    fn fill(
        &mut self,
        mut rest: &str,
        arguments: Arguments,
        numbering: &mut Numbering,
    ) -> PyResult<String> {
        self.spend(rest.len())?;
        let mut out = String::new();
        while let Some(at) = rest.find(['{', '}']) {
            let brace = &rest[at..=at];
            let after = &rest[at + 1..];
            out += &rest[..at];
            if let Some(after) = after.strip_prefix(brace) {
                out += brace;
                rest = after;
                continue;
            } else if brace == "}" || after.is_empty() {
                raise!(VALUE_ERROR, "Single '{brace}' encountered in format string");
            }
            let mut depth = 1;
            let end = after.find(|letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth == 0
            });
            let end =
                end.ok_or_else(|| error!(VALUE_ERROR, "expected '}}' before end of string"))?;
            let (field, format) = after[..end].split_once(':').unwrap_or((&after[..end], ""));
            let (path, conversion) = match field.split_once('!') {
                Some((path, letter @ ("r" | "s" | "a"))) => (path, letter.as_bytes()[0]),
                Some((_, other)) => raise!(VALUE_ERROR, "Unknown conversion specifier {other}"),
                None => (field, 0),
            };
            let value = self.template_field(path, arguments, numbering)?;
            let format = self.deeper(|vm| vm.fill(format, arguments, numbering))?;
            out += &self.convert_and_format(value, conversion, &format)?;
            rest = &after[end + 1..];
        }
        Ok(out + rest)
    }

    /// The value of `0`, `name`, `name.attribute` or `name[key]`.
    fn template_field(
        &mut self,
        path: &str,
        arguments: Arguments,
        numbering: &mut Numbering,
    ) -> PyResult {
        let head_of = |path: &str| path.find(['.', '[']).unwrap_or(path.len());
        let (head, mut rest) = path.split_at(head_of(path));
        let index = match head.parse::<u32>() {
            Ok(_) if numbering.next > 0 => raise!(
                VALUE_ERROR,
                "cannot switch from automatic field numbering to manual field specification"
            ),
            Ok(index) => {
                numbering.by_hand = true;
                Some(index as usize)
            }
            Err(_) if !head.is_empty() => None,
            Err(_) if numbering.by_hand => raise!(
                VALUE_ERROR,
                "cannot switch from manual field specification to automatic field numbering"
            ),
            Err(_) => {
                numbering.next += 1;
                Some(numbering.next - 1)
            }
        };
        self.spend(arguments.named.len())?;
        let mut value = match index {
            Some(index) if index < arguments.values.len() => arguments[index],
            Some(index) => raise!(
                INDEX_ERROR,
                "Replacement index {index} out of range for positional args tuple"
            ),
            None => arguments.keyword(self.heap, head),
        };
        if !value.is_set() {
            let key = self.string(head)?;
            return Err(self.exception(ClassId::KEY_ERROR, &[key]));
        }
        while !rest.is_empty() {
            (value, rest) = if let Some(after) = rest.strip_prefix('.') {
                let name = self.symbol(&after[..head_of(after)])?;
                (self.attribute(value, name)?, &after[head_of(after)..])
            } else if let Some((key, after)) =
                rest.strip_prefix('[').and_then(|it| it.split_once(']'))
            {
                let key = key
                    .parse::<u32>()
                    .map_or_else(|_| self.string(key), |index| Ok(Value::Int(index.into())))?;
                (self.item(value, key)?, after)
            } else {
                raise!(VALUE_ERROR, "Only '.' or '[' may follow ']' in format field specifier");
            };
        }
        Ok(value)
    }
}
