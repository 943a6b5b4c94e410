//! What each view of the page shows, as data.

pub mod board;
pub mod comparison;
pub mod conventions;
pub mod cost_chart;
pub mod distribution;
pub mod dot;
mod extremes_chart;
pub mod form;
pub mod introduction;
pub mod lane;
pub mod measure;
mod own_curves;
pub mod pace;
mod results;
pub mod share;
pub mod splits_chart;
pub mod sweep_chart;
pub mod tables;
pub mod terms_chart;
pub mod tikz;
pub mod watch;
pub mod watch_chart;
