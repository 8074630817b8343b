//! Where the types of these extensions cannot be stored.

use halfshade_ir::spv::Op;
use halfshade_ir::{Map, Module, Scalar, ScalarSet, Type, TypeKind};

use crate::extension::Ext::*;
use crate::extension::ExtSet;
use crate::parse::{Parser, Storage, TokenId};

const RESTRICTED: ExtSet =
    ExtSet::of(&[EXT_long_vector, EXT_float_e2m1, EXT_float_e2m3, EXT_float_e3m2, NV_cooperative_matrix2]);
const SUB_BYTE: ScalarSet = ScalarSet::of(&[Scalar::E2M1, Scalar::E2M3, Scalar::E3M2]);

/// Checks a variable that has a storage qualifier, or a member of a block.
#[inline]
pub fn check_storage(parser: &mut Parser, storage: Storage, ty: Type, is_member: bool, name: TokenId) {
    if parser.dialect.extensions.intersects(RESTRICTED)
        && let Some(fault) = fault(&parser.ir, storage, ty, is_member)
    {
        parser.error_about(name, fault);
    }
}

fn fault(module: &Module, storage: Storage, ty: Type, is_member: bool) -> Option<&'static str> {
    if !module.types.contents(ty).scalars.and(SUB_BYTE).is_empty() {
        return Some("cannot hold a type of less than 8 bits: store integers, and unpack them");
    }
    let (mut pending, mut seen) = (vec![ty], Map::default());
    while let Some(ty) = pending.pop() {
        match module.types.kind(module.types.without_arrays(ty)) {
            TypeKind::Struct(id) if seen.insert(id, ()).is_none() => {
                pending.extend(module.types.members(id).iter().map(|member| member.ty));
            }
            TypeKind::LongVector { length, .. } => match module.bits(length) {
                Some(5..) if storage.is_stage_io() => {
                    return Some("passes between stages, so its vectors have a limit of four components");
                }
                None if is_member && !storage.is_stage_io() => {
                    return Some("lies in a block, so the length of its vectors cannot be specialized");
                }
                _ => {}
            },
            TypeKind::Opaque { op: Op::TypeTensorLayoutNV | Op::TypeTensorViewNV, .. } => {
                return Some("holds a tensor layout or view, so it can have no storage qualifier");
            }
            _ => {}
        }
    }
    None
}
