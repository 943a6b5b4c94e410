//! What each view of the page shows, as data.

pub mod board;
pub mod comparison;
pub mod conventions;
pub mod distribution;
pub mod dot;
pub mod form;
pub mod introduction;
pub mod lane;
pub mod measure;
pub mod pace;
pub mod results;
pub mod share;
pub mod splits_chart;
pub mod sweep_chart;
pub mod tables;
pub mod terms_chart;
pub mod tikz;
pub mod watch;
pub mod watch_chart;
