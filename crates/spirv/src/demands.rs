//! The rules for capabilities that the grammar cannot state, because they depend on types, operands or the stage.

use halfshade_ir::spv::image_operand::{BIAS, LOD, MAKE_AVAILABLE, MAKE_VISIBLE};
use halfshade_ir::spv::scope;
use halfshade_ir::spv::{BuiltIn, Capability, Dim, ExecutionModel, ImageFormat, Op, StorageClass};
use halfshade_ir::{
    Flags, Image, Instruction, Member, Operand, OperandKind, Scalar, ScalarSet, SpirvVersion, Type, TypeKind, Value,
};

use crate::context::Context;
use crate::grammar;
use crate::memory::Place;
use crate::needs::{BYTES, HALF_WORDS};

const SCOPED_TEXEL: u32 = MAKE_AVAILABLE | MAKE_VISIBLE;
/// Scopes.
const DEVICE: u64 = scope::DEVICE as u64;
const QUEUE_FAMILY: u64 = scope::QUEUE_FAMILY as u64;
/// `OutputMemory`, `MakeAvailable`, `MakeVisible` and `Volatile`.
const VULKAN_SEMANTICS: u64 = 0xf000;

/// The blocked and interleaved layouts of cooperative matrices.
const ARM_LAYOUTS: [i128; 2] = [4202, 4203];

fn literal(operand: &Operand) -> Option<u32> {
    if let OperandKind::Literal(word) = operand.kind() { Some(word) } else { None }
}

impl Context<'_> {
    pub fn model(&self) -> ExecutionModel {
        self.module.entry_points.first().map_or(ExecutionModel::GLCompute, |entry| entry.model)
    }

    /// What an operation needs because of the types that it computes with.
    #[inline(always)]
    pub fn demand_arithmetic(&mut self, value: Value) {
        if !self.b.needs.limited.is_empty() {
            self.demand_limited(value);
        }
        let instruction = &self.module[value];
        if (Op::ConvertFToU..=Op::FConvert).contains(&instruction.op) && !instruction.ty.is_numeric() {
            self.demand_change_of_use(value);
        }
    }

    /// Any conversion of a cooperative matrix may also change its use.
    fn demand_change_of_use(&mut self, value: Value) {
        let module = self.module;
        let usage = |value: Value| match module.types.kind(module[value].ty) {
            TypeKind::CooperativeMatrix(matrix) => matrix.usage,
            _ => None,
        };
        if module.operands(value).first().and_then(|source| source.as_value()).and_then(usage) != usage(value) {
            self.b.needs.op(Op::CooperativeMatrixConvertUseEXT);
        }
    }

    /// 8- and 16-bit values need their arithmetic capability for anything but a copy or a change of width.
    fn demand_limited(&mut self, value: Value) {
        let (module, limited) = (self.module, self.b.needs.limited);
        let instruction = &module[value];
        if instruction.class().is_none() {
            self.demand_whole(instruction.ty);
        }
        if matches!(instruction.op, Op::FConvert | Op::SConvert | Op::UConvert | Op::CopyObject) {
            return;
        }
        // An operand of any other type was counted where it was made.
        let mut count = |one: &Instruction| {
            if let Some(scalar) =
                module.types.component(one.ty).filter(|&scalar| limited.has(scalar) && one.class().is_none())
            {
                self.b.needs.compute_with(ScalarSet::one(scalar));
            }
        };
        count(instruction);
        module.operands(value).iter().filter_map(|operand| operand.as_value()).for_each(|one| count(&module[one]));
    }

    /// The storage capabilities only let scalars, vectors and matrices be loaded and stored.
    #[inline]
    pub fn demand_whole(&mut self, ty: Type) {
        let is_vector = || matches!(self.module.types.kind(ty), TypeKind::LongVector { length, cooperative: false, .. } if self.module[length].is_constant());
        if !ty.is_numeric() && !is_vector() {
            self.b.needs.compute_with(self.module.types.contents(ty).scalars);
        }
    }

    /// What it takes to have a `ty` in memory of this class.
    pub fn demand_storage(&mut self, class: StorageClass, ty: Type) {
        use Capability as C;
        let scalars = self.module.types.contents(ty).scalars;
        let (bytes, half_words) = match class {
            // Of the two extensions, only that for 16 bits counts a `BufferBlock` as a storage buffer.
            StorageClass::StorageBuffer if self.class(class) != class => {
                (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess))
            }
            StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
                (Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess))
            }
            StorageClass::Uniform => {
                (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::UniformAndStorageBuffer16BitAccess))
            }
            StorageClass::PushConstant => (Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)),
            StorageClass::Input | StorageClass::Output => (None, Some(C::StorageInputOutput16)),
            StorageClass::Workgroup if self.is_block(ty) => {
                self.b.needs.require(C::WorkgroupMemoryExplicitLayoutKHR);
                (
                    Some(C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
                    Some(C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
                )
            }
            _ => (None, None),
        };
        for (small, capability) in [(scalars.and(BYTES), bytes), (scalars.and(HALF_WORDS), half_words)] {
            match capability {
                Some(capability) if !small.is_empty() => self.b.needs.require(capability),
                _ => self.b.needs.compute_with(small),
            }
        }
        if matches!(class, StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer)
            && matches!(self.module.types.as_array(ty), Some((_, None)))
        {
            self.b.needs.require(C::RuntimeDescriptorArray);
        }
    }

    /// What it takes for `chain` to index a place by a value that is not constant, if the place holds descriptors.
    pub fn demand_indexing(&mut self, place: Place, chain: Value, index: Value) {
        use Capability as C;
        let module = self.module;
        let Some((element, _)) = module.types.as_array(place.ty).filter(|array| !array.0.is_numeric()) else { return };
        let (dynamic, non_uniform) = match module.types.kind(module.types.without_arrays(element)) {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => match (image.dim, image.storage) {
                (Dim::SubpassData, _) => {
                    (Some(C::InputAttachmentArrayDynamicIndexing), C::InputAttachmentArrayNonUniformIndexing)
                }
                (Dim::Buffer, true) => {
                    (Some(C::StorageTexelBufferArrayDynamicIndexing), C::StorageTexelBufferArrayNonUniformIndexing)
                }
                (Dim::Buffer, false) => {
                    (Some(C::UniformTexelBufferArrayDynamicIndexing), C::UniformTexelBufferArrayNonUniformIndexing)
                }
                (_, true) => (None, C::StorageImageArrayNonUniformIndexing),
                (_, false) => (None, C::SampledImageArrayNonUniformIndexing),
            },
            _ if !self.is_block(element) => return,
            _ if place.class == StorageClass::StorageBuffer => (None, C::StorageBufferArrayNonUniformIndexing),
            _ if place.class == StorageClass::Uniform => (None, C::UniformBufferArrayNonUniformIndexing),
            _ => return,
        };
        // A chain into a block may owe its flag to an index inside the block.
        let flagged = |value: Value| module[value].flags.contains(Flags::NON_UNIFORM);
        if flagged(index) || (place.class == StorageClass::UniformConstant && flagged(chain)) {
            self.b.needs.require(non_uniform);
        } else if let Some(dynamic) = dynamic {
            self.b.needs.require(dynamic);
        }
    }

    /// An access chain selects this member of a stage's input or output.
    pub fn demand_member(&mut self, member: &Member) {
        for &annotation in self.module.types.annotations(member) {
            if let Some(built_in) = self.built_in(annotation) {
                self.demand_built_in(built_in, true);
            }
        }
    }

    /// Every `gl_PerVertex` declares the point size and the distances, so only their use counts.
    pub fn demand_built_in(&mut self, built_in: BuiltIn, used: bool) {
        use ExecutionModel as M;
        let (model, core_layers) = (self.model(), !self.before(SpirvVersion::V1_5));
        let tessellates = matches!(model, M::TessellationControl | M::TessellationEvaluation);
        let before_geometry = tessellates || model == M::Vertex;
        let capability = match built_in {
            BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance if !used => return,
            BuiltIn::PointSize if model == M::Geometry => Capability::GeometryPointSize,
            BuiltIn::PointSize if tessellates => Capability::TessellationPointSize,
            BuiltIn::Layer if before_geometry && core_layers => Capability::ShaderLayer,
            BuiltIn::ViewportIndex if before_geometry && core_layers => Capability::ShaderViewportIndex,
            BuiltIn::Layer | BuiltIn::ViewportIndex if before_geometry => Capability::ShaderViewportIndexLayerEXT,
            BuiltIn::ViewportIndex if model == M::Geometry => Capability::MultiViewport,
            _ => return self.b.needs.item(&grammar::BUILT_INS, built_in.0, &built_in),
        };
        self.b.needs.require(capability);
    }

    pub fn demand_image_type(&mut self, image: Image) {
        use Capability as C;
        let needs = &mut self.b.needs;
        let by_use = |sampled, storage| if image.storage { storage } else { sampled };
        match image.dim {
            Dim::Dim1D => needs.require(by_use(C::Sampled1D, C::Image1D)),
            Dim::Buffer => needs.require(by_use(C::SampledBuffer, C::ImageBuffer)),
            Dim::Rect => needs.require(by_use(C::SampledRect, C::ImageRect)),
            Dim::Cube if image.arrayed => needs.require(by_use(C::SampledCubeArray, C::ImageCubeArray)),
            Dim::SubpassData => needs.require(C::InputAttachment),
            Dim::TileImageDataEXT => needs.require(C::TileImageColorReadAccessEXT),
            _ => {}
        }
        if image.multisampled && image.storage && !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT) {
            needs.require(C::StorageImageMultisample);
            if image.arrayed {
                needs.require(C::ImageMSArray);
            }
        }
        match image.sampled_type {
            Scalar::I64 | Scalar::U64 => needs.require(C::Int64ImageEXT),
            Scalar::F16 => needs.require(C::Float16ImageAMD),
            _ => {}
        }
        needs.item(&grammar::IMAGE_FORMATS, image.format.0, &image.format);
    }

    fn constant_operand(&self, operand: Option<&Operand>) -> Option<u64> {
        self.module.bits(operand?.as_value()?)
    }

    pub fn demand_scope(&mut self, scope: Option<&Operand>) {
        match self.constant_operand(scope) {
            Some(DEVICE) => self.b.needs.device_scope = true,
            Some(QUEUE_FAMILY) => self.b.needs.require(Capability::VulkanMemoryModel),
            _ => {}
        }
    }

    /// `operands` start with a memory scope and memory semantics.
    fn demand_ordering(&mut self, operands: &[Operand]) {
        self.demand_scope(operands.first());
        if self.constant_operand(operands.get(1)).is_some_and(|semantics| semantics & VULKAN_SEMANTICS != 0) {
            self.b.needs.require(Capability::VulkanMemoryModel);
        }
    }

    /// What an instruction needs. Those of GL_EXT_spirv_intrinsics may have any operands.
    pub fn demand_operation(&mut self, value: Value, operands: &[Operand]) {
        let module = self.module;
        let op = module[value].op;
        let first = operands.first().and_then(|operand| operand.as_value()).map_or(Type::VOID, |one| module[one].ty);
        let after_first = operands.get(1..).unwrap_or_default();
        let within = |low: Op, high: Op| (low..=high).contains(&op);
        // On vectors, the NV extension stands in for the one that the grammar names.
        if op != Op::AtomicFAddEXT || !module[value].ty.is_vector() {
            self.b.needs.op(op);
        }
        match op {
            Op::MemoryBarrier => self.demand_ordering(operands),
            Op::ControlBarrier | Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => {
                self.demand_ordering(after_first);
            }
            Op::Dot if module.types.component(first) == Some(Scalar::BF16) => {
                self.b.needs.require(Capability::BFloat16DotProductKHR);
            }
            Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE => self.b.needs.require(match first.scalar() {
                Some(Scalar::BF16) => Capability::DotProductBFloat16AccVALVE,
                _ if op == Op::FDot2MixAcc32VALVE => Capability::DotProductFloat16AccFloat32VALVE,
                _ => Capability::DotProductFloat16AccFloat16VALVE,
            }),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
                let layout = operands.get(if op == Op::CooperativeMatrixLoadKHR { 1 } else { 2 });
                let layout = layout.and_then(|layout| module.default_integer(layout.as_value()?));
                if layout.is_some_and(|layout| ARM_LAYOUTS.contains(&layout)) {
                    self.b.needs.require(Capability::CooperativeMatrixLayoutsARM);
                }
            }
            Op::CooperativeMatrixLoadTensorNV | Op::CooperativeMatrixStoreTensorNV => {
                let mask = operands.iter().rev().find_map(literal).unwrap_or(0);
                self.b.needs.mask(&grammar::TENSOR_ADDRESSING, mask, "tensor addressing operand");
            }
            _ if within(Op::SDot, Op::SUDotAccSat) => self.b.needs.require(match first.scalar() {
                _ if first.is_scalar() => Capability::DotProductInput4x8BitPacked,
                Some(Scalar::I8 | Scalar::U8) if first.rows() == 4 => Capability::DotProductInput4x8Bit,
                _ => Capability::DotProductInputAll,
            }),
            _ if within(Op::GroupNonUniformIAdd, Op::GroupNonUniformLogicalXor) => {
                self.b.needs.require(match after_first.first().and_then(|&one| module.literal_word(one)) {
                    Some(3) => Capability::GroupNonUniformClustered,
                    Some(6..=8) => Capability::GroupNonUniformPartitionedEXT,
                    _ => Capability::GroupNonUniformArithmetic,
                });
            }
            _ if within(Op::AtomicLoad, Op::AtomicXor)
                || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT) =>
            {
                self.demand_ordering(after_first);
                self.demand_atomic(op, first);
            }
            _ => {
                if let TypeKind::Image(image) | TypeKind::SampledImage(image) = module.types.kind(first) {
                    self.demand_image_operation(op, image, operands);
                }
            }
        }
    }

    fn demand_atomic(&mut self, op: Op, ty: Type) {
        use Capability as C;
        let by_kind = |add, min_max| match op {
            Op::AtomicFAddEXT => Some(add),
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => Some(min_max),
            _ => None,
        };
        let capability = match ty.scalar() {
            Some(Scalar::I64 | Scalar::U64) => Some(C::Int64Atomics),
            Some(Scalar::F16) if ty.is_vector() => Some(C::AtomicFloat16VectorNV),
            Some(Scalar::F16) => by_kind(C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT),
            Some(Scalar::F32) => by_kind(C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT),
            Some(Scalar::F64) => by_kind(C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT),
            _ => None,
        };
        capability.into_iter().for_each(|capability| self.b.needs.require(capability));
    }

    fn demand_image_operation(&mut self, op: Op, image: Image, operands: &[Operand]) {
        let mask = operands.iter().find_map(literal).unwrap_or(0);
        if mask & SCOPED_TEXEL != 0 {
            self.demand_scope(operands.last());
        }
        let needs = &mut self.b.needs;
        needs.mask(&grammar::IMAGE_OPERANDS, mask, "image operand");
        match op {
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => {
                if image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData {
                    let (read, write) =
                        (Capability::StorageImageReadWithoutFormat, Capability::StorageImageWriteWithoutFormat);
                    needs.require(if op == Op::ImageWrite { write } else { read });
                }
                if mask & LOD != 0 {
                    needs.require(Capability::ImageReadWriteLodAMD);
                }
            }
            Op::ImageGather | Op::ImageSparseGather if mask & (BIAS | LOD) != 0 => {
                needs.require(Capability::ImageGatherBiasLodAMD);
            }
            _ => {}
        }
    }
}
