//! What a search is asked for.

use tilewright_core::{Budget, OnDepth, SearchControl};

use super::MoveValues;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub four_probability: f64,
    pub budget: Budget,
    pub control: &'a dyn SearchControl,
    pub on_depth: OnDepth<'a, MoveValues>,
}

impl<'a> Request<'a> {
    pub fn new(four_probability: f64, budget: Budget, control: &'a dyn SearchControl) -> Self {
        Self { four_probability, budget, control, on_depth: None }
    }
}
