//! Finds the one layout that HLSL's packing rules make and Vulkan forbids: a member in the padding after the last
//! column of a matrix.

use halfshade_ir::layout::Layout;
use halfshade_ir::{Map, StructId};

use super::{Parser, TokenId};

impl Parser {
    pub(super) fn check_hlsl_offsets(&mut self) {
        let types = &self.ir.types;
        let variables = self.interface.declared.iter().map(|&id| self.variable(id));
        let blocks = variables
            .filter_map(|one| Some((types.as_struct(types.without_arrays(self.ir[one.value].ty))?, one.token)));
        let with_layout = |(id, token)| Some((id, Layout::new(types.get_struct(id).block?.rule?), token));
        let mut pending: Vec<(StructId, Layout, TokenId)> =
            blocks.chain(self.interface.references.iter().copied()).filter_map(with_layout).collect();
        let mut seen = Map::default();
        while let Some((id, layout, token)) = pending.pop() {
            if seen.insert((id, layout), ()).is_some() {
                continue;
            }
            for index in 0..self.ir.types.members(id).len() {
                let member = self.ir.types.members(id)[index];
                let (inner, own) = (self.ir.types.without_arrays(member.ty), layout.of_member(&member));
                pending.extend(self.ir.types.as_struct(inner).map(|id| (id, own, token)));
                if !inner.is_matrix() || own.row_major {
                    continue;
                }
                let size = self.layouts.extent(&self.ir, member.ty, own).size;
                let offsets = self.layouts.offsets(&self.ir, id, layout);
                if offsets.iter().any(|&other| other > offsets[index] && other - offsets[index] < size) {
                    let name = self.ir.text(member.name);
                    let message = format!(
                        "HLSL's rules put a member in the padding of the matrix `{name}`, which Vulkan forbids"
                    );
                    self.error_with_hint(
                        token,
                        message,
                        "put that member before the matrix, or give it an `offset` behind it",
                    );
                }
            }
        }
    }
}
