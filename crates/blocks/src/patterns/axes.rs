//! Directions in which to change a player's weights, each of which alters its play about as much as
//! any other, and none as another does. Patterns overlap, so their own weights would make poor ones.

use super::decisions::Sensitivity;

/// Keeps a pattern that hardly ever decides a move from being given a wild weight.
const DAMPING: f64 = 0.005;
const OWN_DAMPING: f64 = 1e-4;

/// Gram-Schmidt on the patterns' sensitivities: axis n mixes the first n + 1 weights.
pub struct Axes {
    sensitivities: Vec<Sensitivity>,
    axes: Vec<Vec<f64>>,
    damping: f64,
}

impl Axes {
    pub fn new(sensitivities: Vec<Sensitivity>) -> Self {
        let typical =
            sensitivities.iter().map(|sensitivity| dot(sensitivity, sensitivity)).sum::<f64>()
                / sensitivities.len() as f64;
        let damping = (DAMPING * typical).max(1e-12);
        let mut axes = Self { sensitivities: Vec::new(), axes: Vec::new(), damping };
        sensitivities.into_iter().for_each(|sensitivity| axes.add(sensitivity));
        axes
    }

    pub fn add(&mut self, sensitivity: Sensitivity) {
        let (novelty, mut axis) = self.apart(&sensitivity);
        let length =
            (novelty + self.damping + OWN_DAMPING * dot(&sensitivity, &sensitivity)).sqrt();
        axis.iter_mut().for_each(|part| *part /= length);
        self.axes.push(axis);
        self.sensitivities.push(sensitivity);
    }

    /// How much a pattern could do that the others cannot; nothing if that is next to none of it.
    pub fn novelty(&self, sensitivity: &Sensitivity) -> Option<f64> {
        Some(self.apart(sensitivity).0)
            .filter(|&novelty| novelty > 10.0 * OWN_DAMPING * dot(sensitivity, sensitivity))
    }

    /// The square of what is left of a sensitivity when the others' parts are taken out, and that mix.
    fn apart(&self, sensitivity: &Sensitivity) -> (f64, Vec<f64>) {
        let overlaps: Vec<_> =
            self.sensitivities.iter().map(|other| dot(other, sensitivity)).collect();
        let (mut left, mut mix) = (dot(sensitivity, sensitivity), vec![0.0; overlaps.len()]);
        for axis in &self.axes {
            let along: f64 = axis.iter().zip(&overlaps).map(|(a, b)| a * b).sum();
            left -= along * along;
            add_scaled(&mut mix, -along, axis);
        }
        mix.push(1.0);
        (left.max(0.0), mix)
    }

    /// A change of the weights that goes so far along each axis.
    pub fn change(&self, mut distance: impl FnMut(&[f64]) -> f64) -> Vec<f64> {
        let mut change = vec![0.0; self.axes.len()];
        self.axes.iter().for_each(|axis| add_scaled(&mut change, distance(axis), axis));
        change
    }

    /// Of the changes that raise one weight by 1, that which alters play least; and by how much it does.
    pub fn gentlest_change(&self, place: usize) -> (Vec<f64>, f64) {
        let mut change = self.change(|axis| axis.get(place).copied().unwrap_or(0.0));
        let own = change[place];
        change.iter_mut().for_each(|part| *part /= own);
        (change, own.recip())
    }

    pub fn without(mut self, place: usize) -> Self {
        self.sensitivities.remove(place);
        Self::new(self.sensitivities)
    }
}

fn add_scaled(sum: &mut [f64], factor: f64, addend: &[f64]) {
    sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += factor * addend);
}

/// Eight sums side by side, which the compiler may not make of one.
fn dot(a: &[f32], b: &[f32]) -> f64 {
    let mut sums = [0.0; 8];
    for (a, b) in a.chunks(8).zip(b.chunks(8)) {
        sums.iter_mut().zip(a.iter().zip(b)).for_each(|(sum, (a, b))| *sum += a * b);
    }
    sums.into_iter().map(f64::from).sum()
}
