//! The right answer to a `value` question, and whether a typed answer is that.

use super::typed::{self, Item, NO, NONE, Token, YES};
use crate::text::joined;
use hustings_python::Data;

/// A number that is not whole must be right to two decimals, and within this share of its size.
const RELATIVE_ERROR: f64 = 0.05;
const ABSOLUTE_ERROR: f64 = 0.005 + 1e-9;

/// A single value is one list of one item.
pub struct Expected {
    /// None of them is empty.
    lists: Vec<List>,
    is_ordered: bool,
    /// As the feedback gives it. Equal values have equal texts.
    pub text: String,
}

struct List {
    items: Vec<Item>,
    is_ordered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Same,
    /// It has the right items, in another order.
    Reordered,
    /// It has the right items among words that only a person can read.
    AmongWords,
    Different,
}

fn items_of(tokens: &[Token]) -> Vec<Item> {
    let item = |token: &Token| match token {
        Token::Item(item) => Some(item.clone()),
        _ => None,
    };
    tokens.iter().filter_map(item).collect()
}

/// The items of a value that holds no others.
fn single(value: &Data) -> Option<Vec<Item>> {
    let word = |word: &str| vec![Item::Word(word.into())];
    Some(match value {
        Data::None => word(NONE),
        Data::Bool(is_so) => word(if *is_so { YES } else { NO }),
        Data::Int(number) => vec![Item::Number(*number as f64)],
        Data::Float(number) => vec![Item::Number(*number)],
        Data::Text(text) => items_of(&typed::tokens(text)),
        Data::Tuple(_) | Data::List(_) | Data::Set(_) | Data::Dict(_) => return None,
    })
}

/// What a list, a set or a dict holds. An entry of a dict is a list of its key and its value.
fn members(value: &Data) -> Vec<Data> {
    let entry = |(key, value): &(Data, Data)| Data::List(vec![key.clone(), value.clone()]);
    match value {
        Data::Tuple(members) | Data::List(members) | Data::Set(members) => members.clone(),
        Data::Dict(entries) => entries.iter().map(entry).collect(),
        other => vec![other.clone()],
    }
}

fn is_ordered(value: &Data) -> bool {
    !matches!(value, Data::Set(_) | Data::Dict(_))
}

fn flat(value: &Data) -> Option<List> {
    let items: Vec<Vec<Item>> = members(value).iter().map(single).collect::<Option<_>>()?;
    Some(List { items: items.concat(), is_ordered: is_ordered(value) })
}

fn written(value: &Data) -> String {
    let mut parts = match value {
        Data::None => return NONE.into(),
        Data::Bool(is_so) => return if *is_so { YES } else { NO }.into(),
        Data::Int(number) => return number.to_string(),
        Data::Float(number) => return ((number * 1e4).round() / 1e4).to_string(),
        Data::Text(text) => return text.clone(),
        Data::Tuple(members) | Data::List(members) | Data::Set(members) => {
            Vec::from_iter(members.iter().map(written))
        }
        Data::Dict(entries) => {
            let entry =
                |(key, value): &(Data, Data)| format!("{}: {}", written(key), written(value));
            entries.iter().map(entry).collect()
        }
    };
    if is_ordered(value) {
        return format!("[{}]", joined(parts, ", "));
    }
    // The shorter number is the smaller.
    parts.sort_by_key(|part| (part.len(), part.clone()));
    format!("{{{}}}", joined(parts, ", "))
}

fn is_same_item(expected: &Item, given: &Item) -> bool {
    match (expected, given) {
        (&Item::Number(expected), &Item::Number(given)) if expected.fract() != 0.0 => {
            (expected - given).abs() <= ABSOLUTE_ERROR.min(RELATIVE_ERROR * expected.abs())
        }
        _ => expected == given,
    }
}

/// Whether each of `expected` has a partner of its own in `given`, and none is left over.
fn pair_up<A, B>(
    expected: &[A],
    given: &[B],
    in_order: bool,
    is_same: impl Fn(&A, &B) -> bool,
) -> bool {
    let mut left = Vec::from_iter(given);
    expected.len() == given.len()
        && expected.iter().all(|wanted| {
            let candidates = if in_order { &left[..1] } else { &left[..] };
            let partner = candidates.iter().position(|other| is_same(wanted, other));
            partner.map(|at| left.remove(at)).is_some()
        })
}

impl Expected {
    /// `None` if it is nested too deeply to be typed on a line.
    pub fn of(value: &Data) -> Option<Self> {
        let mut lists = match flat(value) {
            Some(list) => vec![list],
            None => members(value).iter().map(flat).collect::<Option<_>>()?,
        };
        lists.retain(|list| !list.items.is_empty());
        Some(Self { lists, is_ordered: is_ordered(value), text: written(value) })
    }

    /// Whether an answer with the right items can be wrong.
    #[cfg(feature = "web")]
    pub fn needs_order(&self) -> bool {
        self.text.starts_with('[') && self.is_ordered && self.items().count() > 1
    }

    fn items(&self) -> impl Iterator<Item = &Item> {
        self.lists.iter().flat_map(|list| &list.items)
    }

    /// The answer's tokens, without the words that only stand around the value.
    fn read(&self, answer: &str) -> Vec<Token> {
        let mut tokens = match Vec::from_iter(self.items())[..] {
            [Item::Number(number)] => {
                typed::tokens(&typed::as_one_number(answer, number.fract() == 0.0))
            }
            _ => typed::tokens(answer),
        };
        tokens.retain(|token| match token {
            Token::Item(item @ Item::Word(word)) if typed::is_filler(word) => {
                self.items().any(|expected| expected == item)
            }
            _ => true,
        });
        tokens
    }

    /// The ways in which tokens can stand for as many lists as are expected.
    fn groupings(&self, tokens: &[Token]) -> Vec<Vec<Vec<Item>>> {
        let all = items_of(tokens);
        if self.lists.len() == 1 {
            return vec![vec![all]];
        }
        let split = |ends_list: fn(&Token) -> bool| {
            Vec::from_iter(tokens.split(ends_list).map(items_of).filter(|list| !list.is_empty()))
        };
        let marked = split(|token| *token == Token::EndOfList);
        if marked.len() > 1 {
            return vec![marked];
        }
        let length = self.lists[0].items.len();
        let mut groupings = vec![split(|token| *token == Token::Comma)];
        if self.lists.iter().all(|list| list.items.len() == length) {
            groupings.push(all.chunks(length).map(Vec::from).collect());
        }
        groupings
    }

    pub fn compare(&self, answer: &str) -> Likeness {
        let tokens = self.read(answer);
        let given = items_of(&tokens);
        let none = [Item::Word(NONE.into())];
        if self.lists.is_empty() || self.items().eq(&none) {
            let is_empty_list = given.is_empty() && tokens.contains(&Token::EndOfList);
            if is_empty_list || given == none {
                return Likeness::Same;
            } else if self.lists.is_empty() {
                return Likeness::Different;
            }
        }
        let is_same_list = |list: &List, given: &Vec<Item>| {
            pair_up(&list.items, given, list.is_ordered, is_same_item)
        };
        let is_same = |lists: &Vec<_>| pair_up(&self.lists, lists, self.is_ordered, is_same_list);
        let expected = Vec::from_iter(self.items().cloned());
        // As in "P3 (label 3)".
        let is_repeated = matches!(&expected[..], [only] if given.len() > 1 && given.iter().all(|item| item == only));
        if is_repeated || self.groupings(&tokens).iter().any(is_same) {
            return Likeness::Same;
        }
        let is_all_words = expected.iter().all(|item| matches!(item, Item::Word(_)));
        let is_foreign = |item: &Item| match item {
            Item::Word(word) => ![YES, NO, NONE].contains(&&word[..]) && !expected.contains(item),
            Item::Number(_) => is_all_words,
        };
        let is_given = |wanted: &Item| given.iter().any(|item| is_same_item(wanted, item));
        let is_sentence = given.iter().any(is_foreign) || typed::is_sentence(answer);
        if pair_up(&expected, &given, false, is_same_item) {
            Likeness::Reordered
        } else if is_sentence && expected.iter().all(is_given) {
            Likeness::AmongWords
        } else {
            Likeness::Different
        }
    }
}
