//! The predictors of a regression, laid out for vector arithmetic.

use fearless_simd::{dispatch, f64x8, prelude::*};
use fearless_simd_macros::simd;

use crate::runtime::simd;

const LANES: usize = 8;
/// A few hundred rows of every panel stay in cache.
const CACHED_ROWS: usize = 256;
type Lanes = [f64; LANES];
/// Predictors are counts and shares, so single precision holds them. All sums are in double precision.
type Stored = [f32; LANES];

/// A matrix with a row for each observation.
#[derive(Debug, Clone)]
pub struct Design {
    rows: usize,
    columns: usize,
    /// Each panel holds eight neighbouring columns of every row, padded with zeros.
    panels: Vec<Vec<Stored>>,
}

impl Design {
    /// Copies columns of `rows` values each.
    pub fn new<Column: AsRef<[f64]>>(rows: usize, columns: &[Column]) -> Self {
        let panel = |columns: &[Column]| {
            let mut panel = vec![[0.0; LANES]; rows];
            for (start, part) in (0..).step_by(CACHED_ROWS).zip(panel.chunks_mut(CACHED_ROWS)) {
                for (lane, column) in columns.iter().enumerate() {
                    let values = &column.as_ref()[start..rows];
                    part.iter_mut().zip(values).for_each(|(row, &value)| row[lane] = value as f32);
                }
            }
            panel
        };
        Self { rows, columns: columns.len(), panels: columns.chunks(LANES).map(panel).collect() }
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// `X coefficients`.
    pub fn times(&self, coefficients: &[f64]) -> Vec<f64> {
        let padded = |own: &[f64]| std::array::from_fn(|lane| own.get(lane).copied().unwrap_or(0.0));
        let (coefficients, mut product): (Vec<Lanes>, _) =
            (coefficients.chunks(LANES).map(padded).collect(), vec![0.0; self.rows]);
        dispatch!(simd::level(), simd => multiply(simd, &self.panels, &coefficients, &mut product));
        product
    }

    /// The sum of the given rows, each times its weight.
    pub fn sum_rows(&self, weighted_rows: impl Iterator<Item = (usize, f64)> + Clone) -> Vec<f64> {
        let sum = |panel| dispatch!(simd::level(), simd => sum_rows(simd, panel, weighted_rows.clone()));
        self.panels.iter().flat_map(|panel| sum(panel)).take(self.columns).collect()
    }

    /// `Xᵀ diag(weights) X`, as a function of a row and a column no later than that row.
    pub fn gram(&self, weights: &[f64]) -> impl Fn(usize, usize) -> f64 + use<> {
        let count = self.panels.len();
        let mut blocks = vec![[[0.0; LANES]; LANES]; count * count];
        dispatch!(simd::level(), simd => add_outer_products(simd, &self.panels, weights, &mut blocks));
        move |row, column| blocks[row / LANES * count + column / LANES][row % LANES][column % LANES]
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Stored) -> f64x8<S> {
    f64x8::from_fn(
        simd,
        #[inline(always)]
        |lane| f64::from(row[lane]),
    )
}

#[simd]
fn multiply<S: Simd>(simd: S, panels: &[Vec<Stored>], coefficients: &[Lanes], products: &mut [f64]) {
    for (start, products) in (0..).step_by(CACHED_ROWS).zip(products.chunks_mut(CACHED_ROWS)) {
        let mut sums = [f64x8::splat(simd, 0.0); CACHED_ROWS];
        for (panel, coefficients) in panels.iter().zip(coefficients) {
            let coefficients = f64x8::load_array_ref(simd, coefficients);
            for (sum, row) in sums.iter_mut().zip(&panel[start..]) {
                *sum += load(simd, row) * coefficients;
            }
        }
        for (product, sum) in products.iter_mut().zip(&sums) {
            let [a, b, c, d, e, f, g, h] = sum.to_array();
            *product = ((a + e) + (c + g)) + ((b + f) + (d + h));
        }
    }
}

#[simd]
fn sum_rows<S: Simd>(simd: S, panel: &[Stored], weighted_rows: impl Iterator<Item = (usize, f64)>) -> Lanes {
    let mut sum = f64x8::splat(simd, 0.0);
    for (row, weight) in weighted_rows {
        sum += load(simd, &panel[row]) * weight;
    }
    sum.to_array()
}

/// Each pair of panels meets in its block, the later panel by row.
#[simd]
fn add_outer_products<S: Simd>(
    simd: S,
    panels: &[Vec<Stored>],
    weights: &[f64],
    blocks: &mut [[Lanes; LANES]],
) {
    let mut weighted = [[0.0; LANES]; CACHED_ROWS];
    for (start, weights) in (0..).step_by(CACHED_ROWS).zip(weights.chunks(CACHED_ROWS)) {
        for (later, blocks) in blocks.chunks_mut(panels.len().max(1)).enumerate() {
            for ((weighted, row), &weight) in weighted.iter_mut().zip(&panels[later][start..]).zip(weights) {
                (load(simd, row) * weight).store_array(weighted);
            }
            for (panel, block) in panels[..=later].iter().zip(blocks) {
                let mut sums = [f64x8::splat(simd, 0.0); LANES];
                for (weighted, row) in weighted.iter().zip(&panel[start..]) {
                    let row = load(simd, row);
                    for (sum, &value) in sums.iter_mut().zip(weighted) {
                        *sum += row * value;
                    }
                }
                for (row, sum) in block.iter_mut().zip(sums) {
                    (f64x8::load_array_ref(simd, row) + sum).store_array(row);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_equal_plain_loops() {
        let (rows, width) = (300, 11);
        let value = |row: usize, column: usize| ((row * 7 + column * column * 3) % 13) as f64 - 6.0;
        let columns: Vec<Vec<f64>> =
            (0..width).map(|column| (0..rows).map(|row| value(row, column)).collect()).collect();
        let design = Design::new(rows, &columns);
        let weights: Vec<f64> = (0..rows).map(|row| (row % 5) as f64).collect();
        let (gram, sums) = (design.gram(&weights), design.sum_rows(weights.iter().copied().enumerate()));
        for (first, &sum) in sums.iter().enumerate() {
            let weighted = |row: usize| weights[row] * value(row, first);
            assert_eq!(sum, (0..rows).map(weighted).sum::<f64>());
            for second in 0..=first {
                assert_eq!(
                    gram(first, second),
                    (0..rows).map(|row| weighted(row) * value(row, second)).sum::<f64>()
                );
            }
        }
        let expected: f64 = (0..width).map(|column| value(299, column) * weights[column]).sum();
        assert_eq!(design.times(&weights[..width])[299], expected);
    }
}
