//! The timed simulator.

pub mod contenders;
pub mod context;
pub mod counts;
pub mod delays;
pub mod delivery_order;
pub mod event;
pub mod event_loop;
pub mod links;
pub mod mode;
pub mod planned_events;
pub mod run;
pub mod simulator;
pub mod state;
pub mod timed_loop;
pub mod timed_queue;
pub mod timers;
pub mod timing_wheel;
pub mod unit_loop;
