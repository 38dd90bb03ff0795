//! Shuffled rounds, and figures with their spread.

use std::time::Instant;

/// One value for each round.
#[derive(Clone, Default)]
pub struct Samples(pub Vec<f64>);

pub type Contender<'a> = &'a mut dyn FnMut() -> f64;

/// Each round measures every contender once, in a new order, so that a noisy moment favours nobody.
pub fn shuffled<const N: usize>(rounds: usize, contenders: [Contender; N]) -> [Samples; N] {
    let mut samples: [Samples; N] = std::array::from_fn(|_| Samples::default());
    let mut order: Vec<_> = (0..N).collect();
    for _ in 0..rounds {
        fastrand::shuffle(&mut order);
        for &index in &order {
            samples[index].0.push(contenders[index]());
        }
    }
    samples
}

pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let made = work();
    let took = start.elapsed();
    drop(made);
    took.as_secs_f64() * 1000.0
}

pub fn repeated(times: usize, measure: impl FnMut() -> f64) -> Samples {
    Samples(std::iter::repeat_with(measure).take(times).collect())
}

impl Samples {
    fn quantile(&self, share: f64) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[((sorted.len() - 1) as f64 * share).round() as usize]
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// Paired by round.
    pub fn over(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours / theirs).collect())
    }

    /// The median, then the 10th and 90th percentiles.
    pub fn show(&self, what: &str, unit: &str) {
        let spread = format!(" ({:.2} to {:.2})", self.quantile(0.1), self.quantile(0.9));
        println!(
            "  {what:<58} {:>9.2} {unit}{}",
            self.median(),
            if self.0.len() > 1 { &spread } else { "" }
        );
    }
}

pub fn show(what: &str, value: f64, unit: &str) {
    Samples(vec![value]).show(what, unit);
}
