//! An axis: its range, its scale and its labels.

use crate::text::rounded;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub struct Axis {
    pub title: String,
    pub range: Range<f64>,
    pub log: bool,
    /// Only whole numbers are labelled.
    pub whole: bool,
    /// Names for 0, 1, 2 and so on, instead of numbers.
    pub names: Vec<String>,
}

impl Axis {
    pub fn new(title: &str, range: Range<f64>) -> Self {
        let range = if range.end > range.start { range } else { range.start..range.start + 1.0 };
        Self { title: title.into(), range, whole: true, ..Self::default() }
    }

    /// An axis with room around `values`, from zero unless it is logarithmic.
    pub fn around(title: &str, values: impl Iterator<Item = f64>, log: bool) -> Self {
        let shown = values.filter(|value| value.is_finite() && *value > 0.0);
        let (low, high) =
            shown.fold((f64::MAX, 0.0f64), |(low, high), v| (low.min(v), high.max(v)));
        let range = match high {
            0.0 => f64::from(u8::from(log))..10.0,
            _ if log => low / 1.2..high * 1.2,
            _ => 0.0..high * 1.04,
        };
        Self { log, whole: false, ..Self::new(title, range) }
    }

    /// Where a value lies on the page's even scale.
    fn place(&self, value: f64) -> f64 {
        if self.log { libm::log10(value.max(1e-300)) } else { value }
    }

    fn placed_range(&self) -> Range<f64> {
        self.place(self.range.start)..self.place(self.range.end)
    }

    /// How far along the axis a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let Range { start, end } = self.placed_range();
        (self.place(value) - start) / (end - start)
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.range.start..=self.range.end).contains(&value)
    }

    pub fn text(&self, value: f64) -> String {
        self.names.get(value.round() as usize).cloned().unwrap_or_else(|| rounded(value))
    }

    /// At most about `most` round values, with their labels.
    pub fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let mut values: Vec<f64> = if !self.names.is_empty() {
            (0..self.names.len()).map(|at| at as f64).collect()
        } else if self.log {
            let Range { start, end } = self.placed_range();
            // Under two decades may hold only one power of ten, which gives no scale.
            let has_room = 3.0 * (end - start) <= most as f64 || end - start < 2.0;
            let multiples: &[f64] = if has_room { &[1.0, 2.0, 5.0] } else { &[1.0] };
            let powers = (start.floor() as i32..=end as i32)
                .step_by(((end - start) as usize / most.max(1)) + 1);
            powers
                .flat_map(|power| multiples.iter().map(move |m| m * libm::pow(10.0, power.into())))
                .collect()
        } else {
            RangedCoordf64::from(self.range.clone()).key_points(most.max(3))
        };
        values.retain(|&value| {
            self.contains(value) && (!self.whole || (value - value.round()).abs() < 1e-6)
        });
        let label = |value: f64| match value {
            _ if !self.names.is_empty() || self.range.end - self.range.start < value / 50.0 => {
                self.text(value)
            }
            1e9.. => format!("{}G", rounded(value / 1e9)),
            1e6.. => format!("{}M", rounded(value / 1e6)),
            1e3.. if self.range.end >= 1e4 => format!("{}k", rounded(value / 1e3)),
            1e-300..1e-4 => format!("{value:.0e}"),
            _ => rounded(value),
        };
        values.into_iter().map(|value| (value, label(value))).collect()
    }
}
