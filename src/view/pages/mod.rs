//! What each view of the page shows, as data.

pub mod distribution;
pub mod form;
pub mod measure;
pub mod share;
pub mod watch;
pub mod watch_chart;
