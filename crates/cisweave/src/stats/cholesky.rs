//! Solves the small symmetric systems of a regression.
//!
//! Linear algebra crates choose their kernels by processor, which would change the last bits of a result.

/// The factor `L` of a positive definite matrix `L Lᵀ`.
#[derive(Debug, Clone)]
pub struct Cholesky {
    /// Row `i` holds `i + 1` values.
    rows: Vec<Vec<f64>>,
}

/// As far as the shorter reaches. The rows are too short to gain from vectors.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

impl Cholesky {
    /// Factors the matrix whose lower triangle is `entry(row, column)`. A column that rounding has
    /// made dependent on earlier ones gets a tiny pivot in place of a failure.
    pub fn new(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut rows: Vec<Vec<f64>> = Vec::with_capacity(size);
        for index in 0..size {
            let mut row = Vec::with_capacity(index + 1);
            for (column, earlier) in rows.iter().enumerate() {
                row.push((entry(index, column) - dot(&row, earlier)) / earlier[column]);
            }
            let diagonal = entry(index, index);
            row.push((diagonal - dot(&row, &row)).max(1e-12 * diagonal).max(1e-300).sqrt());
            rows.push(row);
        }
        Self { rows }
    }

    fn solve_lower(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = Vec::with_capacity(self.rows.len());
        for (index, row) in self.rows.iter().enumerate() {
            solution.push((right[index] - dot(&solution, row)) / row[index]);
        }
        solution
    }

    /// `A⁻¹ right`.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut solution = self.solve_lower(right);
        for (index, row) in self.rows.iter().enumerate().rev() {
            let value = solution[index] / row[index];
            solution[index] = value;
            solution[..index].iter_mut().zip(row).for_each(|(earlier, factor)| *earlier -= factor * value);
        }
        solution
    }

    /// `vectorᵀ A⁻¹ vector`.
    pub fn inverse_form(&self, vector: &[f64]) -> f64 {
        let half = self.solve_lower(vector);
        dot(&half, &half)
    }

    /// What is left of the last diagonal entry once the other columns are accounted for.
    pub fn last_pivot(&self) -> f64 {
        self.rows.last().and_then(|row| row.last()).map_or(1.0, |root| root * root)
    }

    /// The logarithm of the determinant.
    pub fn ln_determinant(&self) -> f64 {
        self.rows.iter().enumerate().map(|(index, row)| 2.0 * libm::log(row[index])).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_system_with_a_known_answer() {
        let matrix = [[4.0, 12.0, -16.0], [12.0, 37.0, -43.0], [-16.0, -43.0, 98.0]];
        let factor = Cholesky::new(3, |row, column| matrix[row][column]);
        let right = matrix.map(|row| dot(&row, &[1.0, -2.0, 3.0]));
        assert_eq!(factor.solve(&right), [1.0, -2.0, 3.0]);
        assert_eq!(factor.inverse_form(&right), dot(&right, &[1.0, -2.0, 3.0]));
        assert!((factor.ln_determinant() - 36f64.ln()).abs() < 1e-12);
    }
}
