/// The mean of some measurements, and how well it is known.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The arithmetic mean.
    pub mean: f64,
    /// Half the width of the mean's 95% interval, by the normal approximation.
    /// One measurement gives none.
    pub ci95: Option<f64>,
}

impl Sample {
    /// Nothing if there are no values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let ci95 = (values.len() > 1).then(|| 1.96 * (squares / (count - 1.0) / count).sqrt());
        (!values.is_empty()).then_some(Self { mean, ci95 })
    }
}

/// Wilson's 95% interval for a share of so many trials, which holds near 0 and 1 too.
pub fn share_interval(share: f64, trials: u64) -> [f64; 2] {
    let (trials, square) = (trials as f64, 1.96_f64.powi(2));
    let reach = (square * (share * (1.0 - share) * trials + square / 4.0)).sqrt();
    [-reach, reach]
        .map(|end| ((share * trials + square / 2.0 + end) / (trials + square)).clamp(0.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_wilsons_interval() {
        let in_percent =
            |share, trials| share_interval(share, trials).map(|end| (end * 1e4).round() / 1e2);
        assert_eq!([in_percent(0.5, 100), in_percent(1.0, 10)], [[40.38, 59.62], [72.25, 100.0]]);
    }

    #[test]
    fn gives_the_mean_and_its_interval() {
        let sample = Sample::of(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0]).unwrap();
        assert_eq!(sample.mean, 5.0);
        assert!((sample.ci95.unwrap() - 1.481_62).abs() < 1e-5);
    }

    #[test]
    fn too_few_values_give_no_figure() {
        assert!(Sample::of(&[]).is_none());
        assert!(Sample::of(&[3.0]).unwrap().ci95.is_none());
    }
}
