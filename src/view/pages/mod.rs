//! What each view of the page shows, as data.

pub mod conventions;
pub mod distribution;
pub mod form;
pub mod lane;
pub mod measure;
pub mod results;
pub mod share;
pub mod sweep_chart;
pub mod tables;
pub mod watch;
pub mod watch_chart;
