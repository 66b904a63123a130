//! The file of a trained network. `docs/reference/formats.md` has the format.

use std::io::{self, Read, Write};

use tilewright_core::{ModelKind, read_array};

use super::sparse;
use crate::Rules;
use crate::shape::Shape;

pub const KIND: ModelKind = ModelKind { name: "2048-network", version: 2 };
pub const FIRST_VERSION: ModelKind = ModelKind { version: 1, ..KIND };
const ZSTD_LEVEL: i32 = 16;

/// The game that a network is trained for. A model and a checkpoint both begin with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variant {
    pub shape: Shape,
    pub four_probability: f64,
}

impl Variant {
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&[self.shape.rows, self.shape.cols])?;
        out.write_all(&self.four_probability.to_le_bytes())
    }

    pub fn read(file: &mut dyn Read) -> io::Result<Self> {
        let [rows, cols] = read_array(file)?;
        let shape = Shape::new(rows.into(), cols.into())
            .ok_or_else(|| io::Error::other("its board is not from 2×2 to 4×4"))?;
        let four_probability = f64::from_le_bytes(read_array(file)?);
        if !(0.0..=1.0).contains(&four_probability) {
            return Err(io::Error::other("its odds of a 4 are not from 0 to 1"));
        }
        Ok(Self { shape, four_probability })
    }

    pub fn rules(self) -> Rules {
        let Self { shape: Shape { rows, cols }, four_probability } = self;
        Rules { rows: rows.into(), cols: cols.into(), four_probability, ..Rules::STANDARD }
    }
}

/// `weights` has indices, ascending, and their weights.
pub fn to_bytes(variant: Variant, weights: &[(u32, i16)]) -> Vec<u8> {
    let mut file = Vec::new();
    let body = |out: &mut dyn Write| variant.write(out).and_then(|()| sparse::write(out, weights));
    KIND.write(&mut file, ZSTD_LEVEL, body).expect("memory takes every write");
    file
}
