//! The rows of four components that Direct3D packs a stage's inputs or outputs into.

pub(super) const MAX_ROWS: usize = 32;

/// What the parameters in one row must agree on: the interpolation qualifiers, and whether they have 16 bits.
pub(super) type Sharing = ([bool; 4], bool);

#[derive(Default)]
pub(super) struct Rows {
    /// Who may share each row, if any may, and how many of its components are taken.
    rows: [(Option<Sharing>, u8); MAX_ROWS],
    count: usize,
}

impl Rows {
    /// Puts a parameter into the first row that can take it, as DXC does. Returns whether there is one.
    pub(super) fn add(&mut self, sharing: Option<Sharing>, size: u32) -> bool {
        let size = size as u8;
        let fits = |row: &(Option<Sharing>, u8)| sharing.is_some() && row.0 == sharing && row.1 + size <= 4;
        let index = self.rows[..self.count].iter().position(fits).unwrap_or(self.count);
        let Some(row) = self.rows.get_mut(index) else { return false };
        *row = (sharing, row.1 + size);
        self.count = self.count.max(index + 1);
        true
    }
}
