//! The models that come with the library. Each is unpacked when it is first used.

use std::sync::{Arc, OnceLock};

use crate::Rules;
use crate::book::Book;
use crate::exact::Solution;
use crate::learning::Network;
use crate::shape::Shape;

struct BuiltIn<T> {
    shape: Shape,
    file: &'static [u8],
    unpacked: OnceLock<Arc<T>>,
}

impl<T> BuiltIn<T> {
    const fn new(rows: u8, cols: u8, file: &'static [u8]) -> Self {
        Self { shape: Shape { rows, cols }, file, unpacked: OnceLock::new() }
    }

    fn find(all: &[Self], shape: Shape, read: fn(&[u8]) -> T) -> Option<Arc<T>> {
        let model = all.iter().find(|model| model.shape == shape)?;
        Some(model.unpacked.get_or_init(|| read(model.file).into()).clone())
    }

    fn is_packed_for(&self, shape: Shape) -> bool {
        shape == self.shape && self.unpacked.get().is_none()
    }

    fn is(&self, model: &Arc<T>) -> bool {
        self.unpacked.get().is_some_and(|own| Arc::ptr_eq(own, model))
    }
}

static NETWORKS: [BuiltIn<Network>; 4] = [
    BuiltIn::new(4, 4, include_bytes!("../../assets/network.bin")),
    BuiltIn::new(3, 4, tilewright_2048_small_networks::THREE_BY_FOUR),
    BuiltIn::new(3, 3, tilewright_2048_small_networks::THREE_BY_THREE),
    BuiltIn::new(2, 4, tilewright_2048_small_networks::TWO_BY_FOUR),
];

static SOLUTIONS: [BuiltIn<Solution>; 2] = [
    BuiltIn::new(2, 4, tilewright_2048_solutions::TWO_BY_FOUR),
    BuiltIn::new(3, 3, tilewright_2048_solutions::THREE_BY_THREE),
];

const WHOLE: &str = "a built-in model is whole";

/// Unpacks what 4×4 needs, which gives the chances whichever model plays. The small boards' models
/// wait, since most servers never use them.
pub fn prepare() {
    network(Shape::STANDARD);
    Book::prepare(Shape::STANDARD);
}

pub fn network(shape: Shape) -> Option<Arc<Network>> {
    BuiltIn::find(&NETWORKS, shape, |file| Network::read(file, usize::MAX).expect(WHOLE))
}

pub fn solution(rules: &Rules) -> Option<Arc<Solution>> {
    let is_standard = rules.four_probability == Rules::STANDARD.four_probability;
    let shape = Shape::new(rules.rows, rules.cols).filter(|_| is_standard)?;
    BuiltIn::find(&SOLUTIONS, shape, |file| Solution::read(file, usize::MAX).expect(WHOLE))
}

/// Whether a model for that size has yet to be unpacked.
pub fn is_packed(shape: Shape) -> bool {
    NETWORKS.iter().any(|own| own.is_packed_for(shape))
        || SOLUTIONS.iter().any(|own| own.is_packed_for(shape))
}

pub fn has_network(network: &Arc<Network>) -> bool {
    NETWORKS.iter().any(|own| own.is(network))
}

pub fn has_solution(solution: &Arc<Solution>) -> bool {
    SOLUTIONS.iter().any(|own| own.is(solution))
}
