//! Names the growth of measured counts, and finds a closed form that equals them. Both are
//! evidence about the sizes that were measured, and no proof.

use super::formula::Formula;
use super::rings::harmonic;

/// A count on `n` nodes.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub n: u32,
    pub value: f64,
    /// The standard error of the value.
    pub error: f64,
}

/// An order of growth.
#[derive(Debug, PartialEq)]
pub struct Class {
    /// As the API names it.
    pub name: &'static str,
    /// The term that a constant multiplies.
    pub term: &'static str,
    /// The lower terms that usually come with it.
    lower: &'static [&'static str],
    /// Few algorithms have it, so it needs much better evidence.
    is_rare: bool,
}

const fn class(name: &'static str, term: &'static str, lower: &'static [&'static str]) -> Class {
    Class { name, term, lower, is_rare: false }
}

const fn rare(name: &'static str, term: &'static str, lower: &'static [&'static str]) -> Class {
    Class { name, term, lower, is_rare: true }
}

/// From the slowest.
const CLASSES: [Class; 11] = [
    class("1", "1", &[]),
    rare("log n", "lg n", &["1"]),
    rare("sqrt n", "√n", &["1"]),
    class("n", "n", &["1"]),
    class("n log n", "n lg n", &["n", "1"]),
    rare("n log^2 n", "n lg² n", &["n"]),
    rare("n^1.5", "n√n", &["n"]),
    class("n^2", "n²", &["n", "1"]),
    rare("n^2 log n", "n² lg n", &["n²"]),
    class("n^3", "n³", &["n²", "n"]),
    class("n^4", "n^4", &["n³", "n²"]),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Growth {
    pub class: &'static Class,
    pub constant: f64,
}

/// The smallest networks are special cases, and say little about growth.
const LEAST_NODES: u32 = 4;
const LEAST_SAMPLES: usize = 4;
/// The largest size must be so many times the smallest.
const LEAST_SPAN: u32 = 4;
/// A class fits if the counts are typically within this share of it. Counts that double at each
/// power of two are about a tenth off any smooth curve.
const MOST_DEVIATION: f64 = 0.15;
/// A faster class must leave no more than this share of a slower one's deviation.
const GAIN: f64 = 0.8;
const RARE_GAIN: f64 = 0.3;
/// At the largest size, the leading term must be this share of the count.
const LEAST_LEAD: f64 = 0.25;
/// Counts that are this close to a curve can bear a third term, which sharpens the constant.
const SMOOTH: f64 = 0.03;
/// How far any count is taken to be from its curve, as a share, on top of its own error.
const LEAST_ERROR: f64 = 0.004;
/// The same for a curve that misses the counts by no more than so many of their errors. The exact
/// counts then decide the constant, and the sampled ones confirm it.
const CLOSE_ERROR: f64 = 0.0001;
const MOST_SCATTER: f64 = 1.4;

/// The value of one of this file's terms.
fn column(term: &str, samples: &[Sample]) -> Vec<f64> {
    let formula = Formula::read(term, &["n", "Hₙ"]).expect("the terms are formulas");
    let at = |n: u32| formula.value(&|name| if name == "n" { n.into() } else { harmonic(n) });
    samples.iter().map(|sample| at(sample.n)).collect()
}

struct Fit {
    factors: Vec<f64>,
    /// The typical miss, as a share of the counts.
    deviation: f64,
    /// The root mean square of the weighted misses.
    scatter: f64,
}

/// Weighted least squares, by the normal equations. `None` if the columns are not independent.
fn least_squares(columns: &[&[f64]], samples: &[Sample], weights: &[f64]) -> Option<Fit> {
    const SINGULAR: f64 = 1e-11;
    let values = Vec::from_iter(samples.iter().map(|sample| sample.value));
    let dot = |a: &[f64], b: &[f64]| -> f64 {
        a.iter().zip(b).zip(weights).map(|((a, b), weight)| a * b * weight * weight).sum()
    };
    let size = columns.len();
    let row = |own: &&[f64]| columns.iter().chain([&&values[..]]).map(|it| dot(own, it)).collect();
    let mut rows: Vec<Vec<f64>> = columns.iter().map(row).collect();
    for at in 0..size {
        let pivot = rows[at].clone();
        if pivot[at] <= SINGULAR * dot(columns[at], columns[at]) {
            return None;
        }
        for (_, other) in rows.iter_mut().enumerate().filter(|&(index, _)| index != at) {
            let factor = other[at] / pivot[at];
            other.iter_mut().zip(&pivot).for_each(|(cell, own)| *cell -= factor * own);
        }
    }
    let factors = Vec::from_iter((0..size).map(|at| rows[at][size] / rows[at][at]));
    let misses = Vec::from_iter((0..values.len()).map(|at| {
        values[at] - columns.iter().zip(&factors).map(|(it, factor)| it[at] * factor).sum::<f64>()
    }));
    let squares = dot(&misses, &misses);
    Some(Fit {
        factors,
        deviation: (squares / dot(&values, &values)).sqrt(),
        scatter: (squares / values.len() as f64).sqrt(),
    })
}

/// Fits the class's term and the first `lower` of its lower terms.
fn fit_class(class: &Class, lower: usize, samples: &[Sample], weights: &[f64]) -> Option<Fit> {
    let terms = [class.term].into_iter().chain(class.lower.iter().copied().take(lower));
    let columns = Vec::from_iter(terms.map(|term| column(term, samples)));
    let fit = least_squares(&Vec::from_iter(columns.iter().map(Vec::as_slice)), samples, weights)?;
    let lead = fit.factors[0] * columns[0].last()? / samples.last()?.value;
    (lead >= LEAST_LEAD).then_some(fit)
}

/// Whether the sizes are enough to tell one growth from another.
pub fn can_tell_growth(samples: &[Sample]) -> bool {
    let telling = Vec::from_iter(samples.iter().filter(|sample| sample.n >= LEAST_NODES));
    telling.len() >= LEAST_SAMPLES && telling[telling.len() - 1].n >= LEAST_SPAN * telling[0].n
}

/// The slowest growth that fits well. The samples go from the smallest size.
pub fn growth(all: &[Sample]) -> Option<Growth> {
    if !can_tell_growth(all) {
        return None;
    }
    let samples = &all[all.partition_point(|sample| sample.n < LEAST_NODES)..];
    // Misses count as shares, and each doubling of n counts the same, however many sizes it has.
    let weight = |at: usize| {
        let before = samples[at.saturating_sub(1)].n;
        let after = samples[(at + 1).min(samples.len() - 1)].n;
        libm::log(f64::from(after) / f64::from(before)).sqrt() / samples[at].value.max(1.0)
    };
    let weights = Vec::from_iter((0..samples.len()).map(weight));
    let mut chosen: Option<(&Class, Fit)> = None;
    for is_rare in [false, true] {
        let gain = if is_rare { RARE_GAIN } else { GAIN };
        for class in CLASSES.iter().filter(|class| class.is_rare == is_rare) {
            let Some(fit) = fit_class(class, 1, samples, &weights) else { continue };
            let is_better = |(old, known): &(&Class, Fit)| {
                let gain = if old.is_rare { GAIN } else { gain };
                fit.deviation < gain * known.deviation && known.deviation > LEAST_ERROR
            };
            if chosen.as_ref().is_none_or(is_better) {
                chosen = Some((class, fit));
            }
        }
    }
    let (class, fit) = chosen.filter(|(_, fit)| fit.deviation <= MOST_DEVIATION)?;
    let mut constant = fit.factors[0];
    if fit.deviation <= SMOOTH {
        let refit = |least_error: f64| {
            let precision = |it: &Sample| 1.0 / (it.error + least_error * it.value.max(1.0));
            fit_class(class, 2, samples, &Vec::from_iter(samples.iter().map(precision)))
        };
        let close = refit(CLOSE_ERROR).filter(|fit| fit.scatter <= MOST_SCATTER);
        constant = close.or_else(|| refit(LEAST_ERROR)).map_or(constant, |fit| fit.factors[0]);
    }
    Some(Growth { class, constant })
}

/// A term of a closed form.
struct Term {
    text: &'static str,
    /// The same without its factor n, if it has one.
    per_node: Option<&'static str>,
    /// The name of its class. It is empty if the term does not settle on a constant.
    class: &'static str,
    /// The term is about so many times its class's own.
    scale: f64,
}

const fn term(text: &'static str, per_node: Option<&'static str>, class: &'static str) -> Term {
    Term { text, per_node, class, scale: 1.0 }
}

/// From the fastest, which is the order in which they are written. Of two that are equal on the
/// sizes that were measured, the earlier is used.
const TERMS: [Term; 20] = [
    term("n^4", Some("n³"), "n^4"),
    term("n³", Some("n²"), "n^3"),
    term("n²", Some("n"), "n^2"),
    Term { scale: 0.5, ..term("n⌊n/2⌋", Some("⌊n/2⌋"), "n^2") },
    term("n√n", Some("√n"), "n^1.5"),
    term("n lg² n", Some("lg² n"), "n log^2 n"),
    term("n lg n", Some("lg n"), "n log n"),
    term("n⌊lg n⌋", Some("⌊lg n⌋"), "n log n"),
    term("n⌈lg n⌉", Some("⌈lg n⌉"), "n log n"),
    Term { scale: std::f64::consts::LN_2, ..term("nHₙ", Some("Hₙ"), "n log n") },
    term("n", Some("1"), "n"),
    term("⌊n/2⌋", None, ""),
    term("2^⌈lg n⌉", None, ""),
    term("2^⌊lg n⌋", None, ""),
    term("n^⅔", None, ""),
    term("√n", None, "sqrt n"),
    term("lg n", None, "log n"),
    term("⌊lg n⌋", None, "log n"),
    term("⌈lg n⌉", None, "log n"),
    term("1", None, "1"),
];
/// Factors are whole numbers of twelfths.
const PARTS: i64 = 12;
const MOST_TERMS: usize = 3;
/// Any three counts fit three terms, so a form needs so many more counts than it has terms.
const SPARE_SAMPLES: usize = 3;
/// How far a formula's value may be from a count that it equals.
const ROUNDING: f64 = 1e-6;

/// A formula that equals every count.
#[derive(Debug, Clone, PartialEq)]
pub struct ClosedForm {
    pub text: String,
    /// That of its leading term, unless other terms may be as large.
    pub growth: Option<Growth>,
}

/// A term, with its factor in twelfths.
struct Multiple {
    term: &'static Term,
    parts: i64,
}

/// The closed form with the fewest terms.
pub fn closed_form(samples: &[Sample]) -> Option<ClosedForm> {
    let columns = TERMS.each_ref().map(|term| column(term.text, samples));
    let most = MOST_TERMS.min(samples.len().saturating_sub(SPARE_SAMPLES));
    let mut choices: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in 0..most {
        let longer = |chosen: &Vec<usize>| {
            let next = chosen.last().map_or(0, |last| last + 1)..TERMS.len();
            Vec::from_iter(next.map(|next| [&chosen[..], &[next]].concat()))
        };
        choices = choices.iter().flat_map(longer).collect();
        if let Some(sum) = choices.iter().find_map(|chosen| equal_sum(chosen, &columns, samples)) {
            return Some(ClosedForm { text: written(&sum), growth: leading(&sum) });
        }
    }
    None
}

/// The multiples of the chosen terms whose sum equals every count, if there are any.
fn equal_sum(chosen: &[usize], columns: &[Vec<f64>], samples: &[Sample]) -> Option<Vec<Multiple>> {
    let columns = Vec::from_iter(chosen.iter().map(|&at| &columns[at][..]));
    let weights = Vec::from_iter(samples.iter().map(|sample| 1.0 / sample.value.max(1.0)));
    let fit = least_squares(&columns, samples, &weights)?;
    let parts = Vec::from_iter(fit.factors.iter().map(|it| (it * PARTS as f64).round() as i64));
    let equals = |(at, sample): (usize, &Sample)| {
        let sum: f64 = columns.iter().zip(&parts).map(|(it, &parts)| it[at] * parts as f64).sum();
        (sum / PARTS as f64 - sample.value).abs() < ROUNDING
    };
    let multiple = |(&at, &parts): (&usize, &i64)| Multiple { term: &TERMS[at], parts };
    let is_equal = parts[0] > 0 && samples.iter().enumerate().all(equals);
    is_equal.then(|| chosen.iter().zip(&parts).map(multiple).collect())
}

fn leading(sum: &[Multiple]) -> Option<Growth> {
    let name = sum[0].term.class;
    if name == "n" && sum.iter().any(|it| it.term.class.is_empty()) {
        return None;
    }
    let alike = sum.iter().filter(|it| it.term.class == name);
    let constant = alike.map(|it| it.term.scale * it.parts as f64 / PARTS as f64).sum();
    let class = CLASSES.iter().find(|class| class.name == name)?;
    (constant > 0.0).then_some(Growth { class, constant })
}

/// As a textbook writes it: `n(n + 1)/2`, but `2n⌊lg n⌋ + n`.
fn written(sum: &[Multiple]) -> String {
    let common = sum[0].parts;
    let shares_a_factor = |it: &Multiple| it.term.per_node.is_some() && it.parts.abs() == common;
    let is_factored = sum.len() > 1 && sum.iter().all(shares_a_factor);
    let mut text = String::new();
    for Multiple { term, parts } in sum {
        if !text.is_empty() {
            text += if *parts < 0 { " − " } else { " + " };
        }
        text += &match term.per_node {
            Some(per_node) if is_factored => per_node.into(),
            _ => scaled(parts.abs(), term.text),
        };
    }
    if is_factored { scaled(common, &format!("n({text})")) } else { text }
}

fn scaled(parts: i64, term: &str) -> String {
    let below = (1..=PARTS).find(|below| parts * below % PARTS == 0).unwrap_or(PARTS);
    let product = times(&(parts * below / PARTS).to_string(), term);
    if below == 1 { product } else { format!("{product}/{below}") }
}

/// A number times a term, such as `2n`, `0.69 n lg n` or `4 · 2^⌈lg n⌉`.
pub fn times(number: &str, term: &str) -> String {
    match term {
        _ if number == "1" => term.into(),
        "1" => number.into(),
        _ if term.starts_with(|c: char| c.is_ascii_digit()) => format!("{number} · {term}"),
        _ if term.starts_with("lg") || number.contains('.') => format!("{number} {term}"),
        _ => format!("{number}{term}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::rng::{Random, Stream};

    fn samples(sizes: impl Iterator<Item = u32>, value: impl Fn(f64) -> f64) -> Vec<Sample> {
        sizes.map(|n| Sample { n, value: value(n.into()), error: 0.0 }).collect()
    }

    fn of(text: &str) -> Vec<Sample> {
        let mut all = samples(2..=64, |_| 0.0);
        let values = column(text, &all);
        all.iter_mut().zip(values).for_each(|(sample, value)| sample.value = value);
        all
    }

    #[test]
    fn a_closed_form_is_written_as_a_textbook_has_it() {
        for text in [
            "n(n + 1)/2",
            "2n − 1",
            "n²",
            "n(n − 1)",
            "2n(⌊lg n⌋ + 1)",
            "2n⌊lg n⌋ + n",
            "nHₙ",
            "5n/2 − 3",
            "n³/6 + n²/2 + n/3",
            "6n + 4 · 2^⌈lg n⌉ − 8",
            "n + 2 lg n",
            "7",
        ] {
            assert_eq!(closed_form(&of(text)).unwrap().text, text);
        }
    }

    #[test]
    fn one_count_that_is_off_or_too_few_counts_leave_no_closed_form() {
        for at in [0, 30, 62] {
            let mut counts = of("n(n + 1)/2");
            counts[at].value += 1.0;
            assert_eq!(closed_form(&counts), None);
        }
        assert_eq!(closed_form(&of("n(n + 1)/2")[..4]), None);
    }

    #[test]
    fn growth_is_named_through_lower_terms_steps_and_noise() {
        let mut random = Random::new(1, Stream::Trials);
        for (text, name, constant) in [
            ("3n + 5", "n", 3.0),
            ("7n + 4√n + 5", "n", 7.4),
            ("6n + 4 · 2^⌈lg n⌉", "n", 11.5),
            ("nHₙ", "n log n", 0.69),
            ("2n⌊lg n⌋ + 2n", "n log n", 2.0),
            ("n⌈1.44 lg n⌉", "n log n", 1.44),
            ("n lg n + 8n", "n log n", 1.0),
            ("n√n + n", "n^1.5", 1.0),
            ("n²/4 + 10n", "n^2", 0.25),
            ("n² + n lg n", "n^2", 1.0),
            ("n^3/2 + 3n²", "n^3", 0.5),
        ] {
            let mut counts = of(text);
            for count in &mut counts {
                count.error = 0.005 * count.value;
                count.value *= 0.992 + f64::from(random.below(1600)) / 100_000.0;
            }
            let found = growth(&counts).unwrap_or_else(|| panic!("{text}"));
            assert_eq!(found.class.name, name, "{text}");
            assert!((found.constant / constant - 1.0).abs() < 0.15, "{text}: {}", found.constant);
        }
    }

    #[test]
    fn no_growth_is_named_for_what_fits_none_or_from_a_few_sizes() {
        assert_eq!(growth(&samples(2..=30, libm::exp2)), None);
        assert_eq!(growth(&samples(2..=64, |n| if n % 2.0 == 0.0 { n } else { n * n })), None);
        assert_eq!(growth(&samples(2..=9, |n| n * n)), None);
    }
}
