//! The algorithms, and the one registry from which the page and the tests are built.

mod complete {
    pub mod bully;
}
mod general {
    pub mod echo_extinction;
    pub mod floodmax;
    pub mod yo_yo;
}
mod hypercube {
    pub mod hyperelect;
    pub mod phases;
    pub mod refai;
    pub mod refai_resilient;
}
mod ring {
    pub mod chang_roberts;
    pub mod franklin;
    pub mod hirschberg_sinclair;
    pub mod itai_rodeh;
    pub mod korach_rotem_santoro;
    pub mod lelann;
    pub mod peterson;
    pub mod peterson_improved;
}
mod torus {
    pub mod laps;
    pub mod refai_2d;
    pub mod refai_3d;
}
mod shared {
    pub mod acknowledged;
    pub mod announcement;
    pub mod sleepers;
}

use crate::engine::Algorithm;
use shared::acknowledged::Couriered;
use shared::announcement::announceable;

pub static ALGORITHMS: &[Algorithm] = &[
    announceable::<ring::chang_roberts::ChangRoberts>(),
    announceable::<ring::korach_rotem_santoro::KorachRotemSantoro>(),
    announceable::<ring::lelann::LeLann>(),
    announceable::<ring::hirschberg_sinclair::HirschbergSinclair>(),
    announceable::<ring::franklin::Franklin>(),
    announceable::<ring::peterson::Peterson>(),
    announceable::<ring::peterson_improved::PetersonImproved>(),
    announceable::<ring::itai_rodeh::ItaiRodeh>(),
    Algorithm::of::<Couriered<hypercube::refai::Plain>>(),
    Algorithm::of::<Couriered<hypercube::refai_resilient::Resilient>>(),
    Algorithm::of::<hypercube::hyperelect::Hyperelect>(),
    Algorithm::of::<Couriered<torus::refai_2d::Torus2>>(),
    Algorithm::of::<Couriered<torus::refai_3d::Torus3>>(),
    Algorithm::of::<complete::bully::Bully>(),
    Algorithm::of::<general::floodmax::FloodMax>(),
    Algorithm::of::<general::echo_extinction::EchoExtinction>(),
    Algorithm::of::<general::yo_yo::YoYo>(),
];

pub fn find(id: &str) -> Option<&'static Algorithm> {
    ALGORITHMS.iter().find(|algorithm| algorithm.spec.id == id)
}

#[cfg(test)]
pub mod tests;
