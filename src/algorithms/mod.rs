//! The algorithms, and the one catalogue from which the page and the tests are built.

mod complete {
    pub mod bully;
    pub mod humblet;
    pub mod omega;
    pub mod raft;
    pub mod ring_list;
}
mod general {
    pub mod echo_extinction;
    pub mod floodmax;
    pub mod ghs;
    pub mod saturation;
    pub mod yo_yo;
}
mod hypercube {
    pub mod hyperelect;
    pub mod refai;
    pub mod refai_resilient;
}
mod ring {
    pub mod chang_roberts;
    pub mod dkr_b;
    pub mod franklin;
    pub mod higham_przytycka;
    pub mod hirschberg_sinclair;
    pub mod itai_rodeh;
    pub mod korach_rotem_santoro;
    pub mod lelann;
    pub mod minmax;
    pub mod peterson;
    pub mod peterson_improved;
    pub mod time_slice;
    pub mod variable_speeds;
}
mod torus {
    pub mod laps;
    pub mod refai_2d;
    pub mod refai_3d;
}
mod shared {
    pub mod acknowledged;
    pub mod announcement;
    pub mod assumptions;
    pub mod best_known;
    pub mod in_round;
    pub mod k_best;
    pub mod sleepers;
}

use crate::author::Algorithm;
use shared::announcement::announceable;
use std::sync::{Arc, LazyLock};

static CATALOGUE: LazyLock<Vec<Arc<Algorithm>>> = LazyLock::new(|| {
    let algorithms = [
        announceable(ring::chang_roberts::ChangRoberts::new),
        announceable(ring::korach_rotem_santoro::KorachRotemSantoro::new),
        announceable(|_| ring::lelann::LeLann),
        announceable(|_| ring::hirschberg_sinclair::HirschbergSinclair),
        announceable(|_| ring::franklin::Franklin),
        announceable(|_| ring::peterson::Peterson),
        announceable(|_| ring::peterson_improved::PetersonImproved),
        announceable(|_| ring::dkr_b::DkrB),
        announceable(|_| ring::minmax::MinMax),
        announceable(|_| ring::higham_przytycka::HighamPrzytycka),
        announceable(ring::itai_rodeh::ItaiRodeh::new),
        Algorithm::of(|_| ring::time_slice::TimeSlice).electing_min(),
        announceable(|_| ring::variable_speeds::VariableSpeeds).electing_min(),
        Algorithm::of(|_| hypercube::refai::RefaiHypercube),
        Algorithm::of(|_| hypercube::refai_resilient::RefaiResilient),
        Algorithm::of(|_| hypercube::hyperelect::Hyperelect),
        Algorithm::of(|_| torus::refai_2d::RefaiTorus2),
        Algorithm::of(|_| torus::refai_3d::RefaiTorus3),
        Algorithm::of(complete::bully::Bully::new),
        Algorithm::of(|_| complete::ring_list::RingList),
        Algorithm::of(complete::raft::Raft::new),
        Algorithm::of(complete::omega::Omega::new),
        Algorithm::of(|_| complete::humblet::Humblet),
        Algorithm::of(general::floodmax::FloodMax::new),
        Algorithm::of(general::echo_extinction::EchoExtinction::new),
        Algorithm::of(|_| general::yo_yo::YoYo),
        Algorithm::of(|_| general::saturation::Saturation),
        Algorithm::of(|_| general::ghs::Ghs),
    ];
    algorithms.into_iter().map(Arc::new).collect()
});

/// The built-in algorithms. The first is the default.
pub fn catalogue() -> &'static [Arc<Algorithm>] {
    &CATALOGUE
}

pub fn find(id: &str) -> Option<&'static Arc<Algorithm>> {
    catalogue().iter().find(|algorithm| algorithm.spec.id == id)
}

pub(crate) use shared::k_best::K;

/// Whether a key means the same to every algorithm that has it. `timeout`, for one, does not.
pub fn is_shared(key: &str) -> bool {
    key == shared::k_best::K.key || key == shared::sleepers::SLEEPERS.key
}

#[cfg(test)]
pub mod tests;
