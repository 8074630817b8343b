//! The capabilities and extensions that follow from a module's contents.

use halfshade_ir::spv::{BuiltIn, Capability as C, Dim, ImageFormat};
use halfshade_ir::{CooperativeMatrix, Flags, Image, TypeKind};

use crate::*;

const HALF: Type = Type::of(Scalar::F16);

#[test]
fn storing_and_converting_needs_no_arithmetic() {
    let b = &mut Builder::default();
    let data = buffer(b, &[HALF]);
    let half = load_part(b, data, 0);
    let wide = b.convert(half, Scalar::F32);
    let narrow = b.convert(wide, Scalar::F16);
    store_part(b, data, 0, narrow);
    let code = b.code.clone();
    assert_eq!(write(b, 0).capabilities(), [C::StorageBuffer16BitAccess]);
    assert_eq!(write(b, 0).extensions(), ["SPV_KHR_16bit_storage"]);
    assert!(write(b, 1).extensions().is_empty());

    (b.code, b.entry_points) = (code, Vec::new());
    b.emit(Op::FOrdEqual, Type::BOOL, &[half.into(); 2]);
    assert_eq!(write(b, 1).capabilities(), [C::Float16, C::StorageBuffer16BitAccess]);
}

#[test]
fn small_types_depend_on_where_they_are() {
    let (byte, short) = (Type::of(Scalar::U8), Type::of(Scalar::I16));
    for (class, ty, minor, expected) in [
        (StorageClass::StorageBuffer, byte, 0, C::UniformAndStorageBuffer8BitAccess),
        (StorageClass::StorageBuffer, byte, 1, C::StorageBuffer8BitAccess),
        (StorageClass::Uniform, short, 1, C::UniformAndStorageBuffer16BitAccess),
        (StorageClass::PushConstant, HALF, 1, C::StoragePushConstant16),
        (StorageClass::Private, short, 1, C::Int16),
        (StorageClass::StorageBuffer, Type::of(Scalar::BF16), 3, C::BFloat16TypeKHR),
        (StorageClass::Private, Type::of(Scalar::BF16), 3, C::BFloat16TypeKHR),
        (StorageClass::StorageBuffer, Type::of(Scalar::E4M3), 3, C::Float8EXT),
        (StorageClass::Private, Type::of(Scalar::E5M2), 3, C::Float8EXT),
    ] {
        let b = &mut Builder::default();
        let variable = block(b, class, Rule::Std140, &[ty]);
        load_part(b, variable, 0);
        assert_eq!(write(b, minor).capabilities(), [expected]);
    }
}

#[test]
fn a_type_that_nothing_stores_needs_arithmetic() {
    let b = &mut Builder::default();
    let one = b.number(Scalar::F32, 1.0);
    b.emit(Op::FConvert, HALF, &[one.into()]);
    assert_eq!(write(b, 0).capabilities(), [C::Float16]);
}

#[test]
fn group_operations_choose_their_capability() {
    let b = &mut Builder::default();
    let (subgroup, two) = (b.u32(3), b.u32(2));
    b.emit(Op::GroupNonUniformIAdd, Type::U32, &[subgroup.into(), Operand::literal(3), two.into(), two.into()]);
    assert_eq!(write(b, 1).capabilities(), [C::GroupNonUniformClustered]);
    assert!(refusal(b, 0).contains("needs SPIR-V 1.3"));
}

#[test]
fn atomics_depend_on_type_and_scope() {
    for (op, ty, expected) in [
        (Op::AtomicFAddEXT, Type::F32, C::AtomicFloat32AddEXT),
        (Op::AtomicFMinEXT, HALF, C::AtomicFloat16MinMaxEXT),
        (Op::AtomicExchange, Type::vector(Scalar::F16, 2), C::AtomicFloat16VectorNV),
        (Op::AtomicIAdd, Type::of(Scalar::U64), C::Int64Atomics),
    ] {
        let b = &mut Builder::default();
        b.vulkan_memory_model = true;
        let data = buffer(b, &[ty]);
        let operands = [part(b, data, 0), b.u32(1), b.u32(0), b.null(ty)].map(Operand::from);
        b.emit(op, ty, &operands);
        let found = write(b, 2).capabilities();
        assert!(found.contains(&expected) && found.contains(&C::VulkanMemoryModelDeviceScope), "{found:?}");
    }
}

#[test]
fn built_in_members_count_when_selected() {
    let b = &mut Builder::default();
    let distances = array(b, Type::F32, 1);
    let ty = structure(b, Some(Block::default()), &[Type::vector(Scalar::F32, 4), distances, distances]);
    for (index, built_in) in [BuiltIn::Position, BuiltIn::ClipDistance, BuiltIn::CullDistance].into_iter().enumerate() {
        let (id, annotation) =
            (b.types.as_struct(ty).unwrap(), b.annotation(Decoration::BuiltIn, &[built_in.0.into()]));
        b.types.annotate_member(id, index, annotation);
    }
    let output = resource(b, StorageClass::Output, ty);
    part(b, output, 2);
    entry_point(b, ExecutionModel::Vertex);
    assert_eq!(write(b, 0).capabilities(), [C::CullDistance]);
}

#[test]
fn built_ins_depend_on_stage_and_version() {
    let (vertex, fragment) = (ExecutionModel::Vertex, ExecutionModel::Fragment);
    for (built_in, model, minor, expected) in [
        (BuiltIn::Layer, vertex, 1, C::ShaderViewportIndexLayerEXT),
        (BuiltIn::Layer, vertex, 2, C::ShaderLayer),
        (BuiltIn::Layer, fragment, 2, C::Geometry),
        (BuiltIn::ViewportIndex, fragment, 2, C::MultiViewport),
        (BuiltIn::PrimitiveId, fragment, 0, C::Geometry),
        (BuiltIn::SubgroupSize, fragment, 0, C::SubgroupBallotKHR),
        (BuiltIn::SubgroupSize, fragment, 1, C::GroupNonUniform),
    ] {
        let b = &mut Builder::default();
        let variable = resource(b, if model == vertex { StorageClass::Output } else { StorageClass::Input }, Type::I32);
        b.decorate(variable, Decoration::BuiltIn, &[built_in.0.into()]);
        if model == fragment {
            b.decorate(variable, Decoration::Flat, &[]);
        }
        entry_point(b, model);
        assert_eq!(write(b, minor).capabilities(), [expected]);
    }
}

#[test]
fn images_depend_on_shape_format_and_indexing() {
    let b = &mut Builder::default();
    let (sampled_type, dim, format) = (Scalar::F32, Dim::Dim1D, ImageFormat::Unknown);
    let image = Image { sampled_type, dim, depth: false, arrayed: false, multisampled: false, storage: true, format };
    let ty = b.types.intern(TypeKind::Image(image));
    let (images, zero) = (array(b, ty, 2), b.i32(0));
    let variable = resource(b, StorageClass::UniformConstant, images);
    let index = b.emit(Op::CopyObject, Type::I32, &[zero.into()]);
    b[index].flags = Flags::NON_UNIFORM;
    let pointer = b.pointer(Op::AccessChain, StorageClass::UniformConstant, ty, &[variable.into(), index.into()]);
    let loaded = load(b, pointer);
    b.emit(Op::ImageRead, Type::vector(Scalar::F32, 4), &[loaded.into(), zero.into()]);
    b.emit(Op::ImageQuerySize, Type::I32, &[loaded.into()]);
    let indexing = [C::ShaderNonUniform, C::StorageImageArrayNonUniformIndexing];
    let expected = [&[C::Image1D, C::ImageQuery, C::StorageImageReadWithoutFormat][..], &indexing].concat();
    assert_eq!(write(b, 0).capabilities(), expected);
    assert_eq!(write(b, 0).extensions(), ["SPV_EXT_descriptor_indexing"]);
}

#[test]
fn types_that_spirv_does_not_tell_apart_are_one() {
    let b = &mut Builder::default();
    let [plain, shadow] = [false, true].map(|comparison| b.types.intern(TypeKind::Sampler { comparison }));
    for ty in [plain, shadow, b.types.opaque(Op::TypeSampler, &[])] {
        resource(b, StorageClass::UniformConstant, ty);
    }
    assert_eq!(write(b, 0).count(Op::TypeSampler), 1);
}

#[test]
fn an_instruction_set_is_imported_once() {
    let b = &mut Builder::default();
    for text in ["first", "second"] {
        let (set, text) = (b.string("NonSemantic.DebugPrintf"), b.string(text));
        b.effect(Op::ExtInst, &[set.into(), Operand::literal(1), text.into()]);
    }
    let module = write(b, 2);
    assert_eq!((module.count(Op::ExtInstImport), module.count(Op::String)), (1, 2));
    assert_eq!(module.extensions(), ["SPV_KHR_non_semantic_info"]);
    assert!(write(b, 3).extensions().is_empty());
}

#[test]
fn precise_marks_only_arithmetic() {
    let b = &mut Builder::default();
    b.flags = Flags::PRECISE | Flags::RELAXED;
    let variable = b.local_variable(Type::F32);
    let value = load(b, variable);
    b.emit(Op::FMul, Type::F32, &[value.into(); 2]);
    let module = write(b, 0);
    assert_eq!(module.decorations(Decoration::NoContraction).len(), 1);
    assert_eq!(module.decorations(Decoration::RelaxedPrecision).len(), 2);
}

#[test]
fn a_capability_from_an_extension_is_declared_though_implied() {
    let b = &mut Builder::default();
    b.require(C::RayTraversalPrimitiveCullingKHR);
    entry_point(b, ExecutionModel::RayGenerationKHR);
    let module = write(b, 2);
    assert_eq!(module.capabilities(), [C::RayTraversalPrimitiveCullingKHR, C::RayTracingKHR]);
    assert_eq!(module.extensions(), ["SPV_KHR_ray_tracing"]);
}

#[test]
fn a_cooperative_matrix_needs_the_vulkan_memory_model() {
    let b = &mut Builder::default();
    let (scope, size, zero) = (b.u32(3), b.specialization_constant(Scalar::U32, 16), b.u32(0));
    let matrix = CooperativeMatrix { component: Scalar::F16, scope, rows: size, columns: size, usage: Some(zero) };
    let (ty, words) = (b.types.intern(TypeKind::CooperativeMatrix(matrix)), b.array(Type::U32, None));
    let data = buffer(b, &[words]);
    let words = part(b, data, 0);
    let operands = [part(b, words, 0), zero, size].map(Operand::from);
    b.emit(Op::CooperativeMatrixLoadKHR, ty, &operands);
    assert_eq!(write(b, 3).capabilities(), [C::Float16, C::VulkanMemoryModel, C::CooperativeMatrixKHR]);
    b.decorate(data, Decoration::Coherent, &[]);
    assert!(refusal(b, 3).contains("use_vulkan_memory_model"));
}
