//! A book as a file. `docs/reference/formats.md` has the format.

use std::io::{self, Read, Write};

use tilewright_core::{Invalid, ModelKind, read_array};

use super::goal::Goal;
use super::risk::PackedRisk;
use super::table::{Entry, GoalTable};

const KIND: ModelKind = ModelKind { name: "2048-book", version: 1 };
const ZSTD_LEVEL: i32 = 16;
const BOARD_BYTES: usize = 5;
const RISK_BYTES: usize = 2;
/// Several times what any table has.
const MAX_ENTRIES: usize = 1 << 23;

pub fn write(file: impl Write, tables: &[GoalTable]) -> io::Result<()> {
    KIND.write(file, ZSTD_LEVEL, |out| {
        out.write_all(&[tables.len() as u8])?;
        for table in tables {
            let mut entries: Vec<_> = table.entries().collect();
            entries.sort_unstable();
            out.write_all(&(entries.len() as u32).to_le_bytes())?;
            let boards = entries.iter().map(|entry| entry.free_cells());
            let gaps = boards.clone().zip([0].into_iter().chain(boards)).map(|(a, b)| a - b);
            write_planes(out, BOARD_BYTES, gaps)?;
            write_planes(out, RISK_BYTES, entries.iter().map(|entry| entry.risk().0.into()))?;
        }
        Ok(())
    })
}

/// A file has the tables of the first few goals, in order.
pub fn read(file: impl Read) -> Result<Vec<GoalTable>, Invalid> {
    KIND.read(file, |file| {
        let [count] = read_array(file)?;
        let goals = Goal::ALL.get(..count.into());
        let goals = goals.ok_or_else(|| io::Error::other("it has too many tables"))?;
        goals.iter().map(|&goal| read_table(file, goal)).collect()
    })
}

fn read_table(file: &mut dyn Read, goal: Goal) -> io::Result<GoalTable> {
    let count = u32::from_le_bytes(read_array(file)?) as usize;
    if count > MAX_ENTRIES {
        return Err(io::Error::other("a table has too many boards"));
    }
    let (gaps, risks) =
        (read_planes(file, BOARD_BYTES, count)?, read_planes(file, RISK_BYTES, count)?);
    if gaps.contains(&0) || gaps.iter().sum::<u64>() >> (8 * BOARD_BYTES) != 0 {
        return Err(io::Error::other("its boards are out of order"));
    }
    let mut board = 0;
    let entry = |(gap, risk)| {
        board += gap;
        Entry::new(board, PackedRisk(risk as u16))
    };
    Ok(GoalTable::new(goal, gaps.into_iter().zip(risks).map(entry)))
}

/// All the numbers' lowest bytes, then all their next ones, which compresses well.
fn write_planes(
    out: &mut dyn Write,
    bytes: usize,
    numbers: impl Iterator<Item = u64> + Clone,
) -> io::Result<()> {
    let plane = |byte: usize| numbers.clone().map(move |number| number.to_le_bytes()[byte]);
    out.write_all(&(0..bytes).flat_map(plane).collect::<Vec<_>>())
}

fn read_planes(file: &mut dyn Read, bytes: usize, count: usize) -> io::Result<Vec<u64>> {
    let (mut numbers, mut plane) = (vec![0; count], vec![0; count]);
    for byte in 0..bytes {
        file.read_exact(&mut plane)?;
        for (number, &part) in numbers.iter_mut().zip(&plane) {
            *number |= u64::from(part) << (8 * byte);
        }
    }
    Ok(numbers)
}
