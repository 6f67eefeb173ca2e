//! What the platform and its devices say of themselves.

use warpmesh_isa::map::SHARED_LINE_BYTES;

use super::{Call, Info};
use crate::cl::{self, Result, ensure};
use crate::compiler::{CHANNEL_EXTENSIONS, EXTENSIONS, SUB_GROUPS, VERSION};
use crate::devices::{ALIGNMENT, MEMORY, MOST_BUFFER_BYTES};
use crate::queue::launch::PRINT_BYTES;
use crate::wire::Address;

const NAME: &str = "warpmesh";
const OPENCL_VERSION: &str = concat!("OpenCL 1.2 warpmesh ", env!("CARGO_PKG_VERSION"));

/// So that a nanosecond in a profile is a cycle.
const CLOCK_MHZ: u32 = 1000;

/// What is promised. A kernel may have more of both.
const PARAMETER_BYTES: u32 = 4096;
const CONSTANT_ARGUMENTS: u32 = PARAMETER_BYTES / 4;

/// Intel's GPUs all have sub-groups of this size, and libraries that find their extension assume it without asking.
const INTEL_SUB_GROUP_ITEMS: u32 = 8;

impl Call<'_> {
    pub(super) fn platform_ids(&mut self) -> Result<()> {
        self.list_handles(&[self.process.platform], self.three_arguments(0))
    }

    pub(super) fn platform_info(&mut self) -> Result<()> {
        let [platform, name, ..] = self.arguments;
        ensure([0, self.process.platform].contains(&platform), cl::INVALID_PLATFORM)?;
        let text = match name {
            cl::PLATFORM_PROFILE => "FULL_PROFILE",
            cl::PLATFORM_VERSION => OPENCL_VERSION,
            cl::PLATFORM_NAME | cl::PLATFORM_VENDOR => NAME,
            cl::PLATFORM_EXTENSIONS => "cl_khr_icd",
            cl::PLATFORM_ICD_SUFFIX_KHR => "WARPMESH",
            _ => Err(cl::INVALID_VALUE)?,
        };
        self.return_info(Info::text(text), self.three_arguments(2))
    }

    /// The index of the device that has a handle.
    pub(super) fn device(&self, handle: Address) -> Result<usize> {
        Ok((0..self.devices.count).find(|&it| self.process.device_handle(it) == handle).ok_or(cl::INVALID_DEVICE)?)
    }

    pub(super) fn device_handles(&self, devices: &[usize]) -> Vec<Address> {
        devices.iter().map(|&it| self.process.device_handle(it)).collect()
    }

    pub(super) fn devices_of_type(&self, types: u64) -> Result<Vec<usize>> {
        let known = cl::DEVICE_TYPE_DEFAULT
            | cl::DEVICE_TYPE_CPU
            | cl::DEVICE_TYPE_GPU
            | cl::DEVICE_TYPE_ACCELERATOR
            | cl::DEVICE_TYPE_CUSTOM;
        ensure(types & known != 0, cl::INVALID_DEVICE_TYPE)?;
        ensure(types & (cl::DEVICE_TYPE_GPU | cl::DEVICE_TYPE_DEFAULT) != 0, cl::DEVICE_NOT_FOUND)?;
        Ok((0..if types & cl::DEVICE_TYPE_GPU == 0 { 1 } else { self.devices.count }).collect())
    }

    pub(super) fn device_ids(&mut self) -> Result<()> {
        let [platform, types, _, _, count_place, ..] = self.arguments;
        ensure([0, self.process.platform].contains(&platform), cl::INVALID_PLATFORM)?;
        self.host.write(count_place, &[0u32])?;
        self.list_handles(&self.device_handles(&self.devices_of_type(types)?), self.three_arguments(2))
    }

    pub(super) fn device_info(&mut self) -> Result<()> {
        let [device, name, ..] = self.arguments;
        self.device(device)?;
        let (config, group) = (&self.devices.config, u64::from(self.devices.most_group_items()));
        let info = match name {
            cl::DEVICE_NAME => Info::text("warpmesh SIMT cluster"),
            cl::DEVICE_VENDOR => Info::text(NAME),
            cl::DEVICE_PROFILE => Info::text("FULL_PROFILE"),
            cl::DEVICE_VERSION => Info::text(OPENCL_VERSION),
            cl::DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 warpmesh"),
            // Clients key their caches of binaries on this.
            cl::DRIVER_VERSION => Info::text(format!("{} ({})", env!("CARGO_PKG_VERSION"), &VERSION[..12])),
            cl::DEVICE_EXTENSIONS => {
                let mut names = [&["cl_khr_icd"][..], &EXTENSIONS, &CHANNEL_EXTENSIONS].concat();
                names.retain(|&it| it != SUB_GROUPS || config.lanes == INTEL_SUB_GROUP_ITEMS);
                Info::text(names.join(" "))
            }
            cl::DEVICE_BUILT_IN_KERNELS => Info::text(""),
            cl::DEVICE_TYPE => Info::word(cl::DEVICE_TYPE_GPU),
            cl::DEVICE_PLATFORM => Info::word(self.process.platform),

            cl::DEVICE_MAX_COMPUTE_UNITS => Info::uint(config.clusters * config.cores),
            cl::DEVICE_MAX_CLOCK_FREQUENCY => Info::uint(CLOCK_MHZ),
            cl::DEVICE_PROFILING_TIMER_RESOLUTION => Info::word(1u32),
            cl::DEVICE_MAX_WORK_ITEM_DIMENSIONS => Info::uint(3u32),
            cl::DEVICE_MAX_WORK_ITEM_SIZES => Info::list(&[group; 3]),
            cl::DEVICE_MAX_WORK_GROUP_SIZE => Info::word(group),
            cl::DEVICE_EXECUTION_CAPABILITIES => Info::word(cl::EXEC_KERNEL),
            cl::DEVICE_QUEUE_PROPERTIES => Info::word(cl::QUEUE_PROFILING_ENABLE),
            cl::DEVICE_SINGLE_FP_CONFIG => Info::word(
                cl::FP_DENORM
                    | cl::FP_INF_NAN
                    | cl::FP_ROUND_TO_NEAREST
                    | cl::FP_ROUND_TO_ZERO
                    | cl::FP_ROUND_TO_INF
                    | cl::FP_FMA
                    | cl::FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
            ),

            cl::DEVICE_ADDRESS_BITS => Info::uint(u32::BITS),
            cl::DEVICE_GLOBAL_MEM_SIZE => Info::word(MEMORY.end - MEMORY.start),
            cl::DEVICE_MAX_MEM_ALLOC_SIZE | cl::DEVICE_MAX_CONSTANT_BUFFER_SIZE => Info::word(MOST_BUFFER_BYTES),
            cl::DEVICE_MEM_BASE_ADDR_ALIGN => Info::uint(8 * ALIGNMENT),
            cl::DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => Info::uint(ALIGNMENT),
            cl::DEVICE_GLOBAL_MEM_CACHE_TYPE => Info::uint(cl::READ_WRITE_CACHE),
            cl::DEVICE_GLOBAL_MEM_CACHE_SIZE => Info::word(config.timing.l1_kib << 10),
            cl::DEVICE_GLOBAL_MEM_CACHELINE_SIZE => Info::uint(SHARED_LINE_BYTES),
            cl::DEVICE_LOCAL_MEM_TYPE => Info::uint(cl::LOCAL),
            cl::DEVICE_LOCAL_MEM_SIZE => Info::word(config.scratchpad_bytes()),
            cl::DEVICE_MAX_PARAMETER_SIZE => Info::word(PARAMETER_BYTES),
            cl::DEVICE_MAX_CONSTANT_ARGS => Info::uint(CONSTANT_ARGUMENTS),
            cl::DEVICE_PRINTF_BUFFER_SIZE => Info::word(PRINT_BYTES),

            cl::DEVICE_PARTITION_TYPE => Info(Vec::new()),
            cl::DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=cl::DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
            | cl::DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=cl::DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
            | cl::DEVICE_AVAILABLE
            | cl::DEVICE_COMPILER_AVAILABLE
            | cl::DEVICE_ENDIAN_LITTLE
            | cl::DEVICE_LINKER_AVAILABLE
            | cl::DEVICE_PREFERRED_INTEROP_USER_SYNC
            | cl::DEVICE_REFERENCE_COUNT => Info::uint(1u32),

            // What the device lacks.
            cl::DEVICE_ERROR_CORRECTION_SUPPORT
            | cl::DEVICE_HOST_UNIFIED_MEMORY
            | cl::DEVICE_IMAGE_SUPPORT
            | cl::DEVICE_MAX_READ_IMAGE_ARGS
            | cl::DEVICE_MAX_SAMPLERS
            | cl::DEVICE_MAX_WRITE_IMAGE_ARGS
            | cl::DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
            | cl::DEVICE_NATIVE_VECTOR_WIDTH_HALF
            | cl::DEVICE_PARTITION_MAX_SUB_DEVICES
            | cl::DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            | cl::DEVICE_PREFERRED_VECTOR_WIDTH_HALF
            | cl::DEVICE_VENDOR_ID => Info::uint(0u32),
            cl::DEVICE_IMAGE2D_MAX_WIDTH..=cl::DEVICE_IMAGE3D_MAX_DEPTH
            | cl::DEVICE_DOUBLE_FP_CONFIG
            | cl::DEVICE_IMAGE_MAX_ARRAY_SIZE
            | cl::DEVICE_IMAGE_MAX_BUFFER_SIZE
            | cl::DEVICE_PARENT_DEVICE
            | cl::DEVICE_PARTITION_AFFINITY_DOMAIN
            | cl::DEVICE_PARTITION_PROPERTIES => Info::word(0u32),
            _ => Err(cl::INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }
}
