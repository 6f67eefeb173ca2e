//! What the platform and its devices say of themselves.

use warpmesh_isa::map::SHARED_LINE_BYTES;

use super::{Call, Info};
use crate::cl::*;
use crate::compiler::{CHANNEL_EXTENSIONS, EXTENSIONS, SUB_GROUPS, VERSION};
use crate::devices::{ALIGNMENT, MEMORY, MOST_BUFFER_BYTES};
use crate::queue::launch::PRINT_BYTES;
use crate::wire::Address;

const NAME: &str = "warpmesh";
const OPENCL_VERSION: &str = concat!("OpenCL 1.2 warpmesh ", env!("CARGO_PKG_VERSION"));

/// What is promised. A kernel may have more of both.
const PARAMETER_BYTES: u32 = 4096;
const CONSTANT_ARGUMENTS: u32 = PARAMETER_BYTES / 4;

/// Intel's GPUs all have sub-groups of this size, and libraries that find their extension assume it without asking.
const INTEL_SUB_GROUP_ITEMS: u32 = 8;

const ROUNDINGS: u64 =
    CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;

impl Call<'_> {
    pub(super) fn platform_ids(&mut self) -> Result<()> {
        self.list_handles(&[self.process.platform], self.three_arguments(0))
    }

    pub(super) fn platform_info(&mut self) -> Result<()> {
        let [platform, name, ..] = self.arguments;
        ensure([0, self.process.platform].contains(&platform), CL_INVALID_PLATFORM)?;
        let text = match name as u32 {
            CL_PLATFORM_PROFILE => "FULL_PROFILE",
            CL_PLATFORM_VERSION => OPENCL_VERSION,
            CL_PLATFORM_NAME | CL_PLATFORM_VENDOR => NAME,
            CL_PLATFORM_EXTENSIONS => "cl_khr_icd",
            CL_PLATFORM_ICD_SUFFIX_KHR => "WARPMESH",
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(Info::text(text), self.three_arguments(2))
    }

    /// The index of the device that has a handle.
    pub(super) fn device(&self, handle: Address) -> Result<usize> {
        Ok((0..self.devices.count).find(|&it| self.process.device_handle(it) == handle).ok_or(CL_INVALID_DEVICE)?)
    }

    pub(super) fn device_handles(&self, devices: &[usize]) -> Vec<Address> {
        devices.iter().map(|&it| self.process.device_handle(it)).collect()
    }

    pub(super) fn devices_of_type(&self, types: u64) -> Result<Vec<usize>> {
        let others = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
        let own = CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT;
        ensure(types & (own | others) != 0, CL_INVALID_DEVICE_TYPE)?;
        ensure(types & own != 0, CL_DEVICE_NOT_FOUND)?;
        Ok((0..if types & CL_DEVICE_TYPE_GPU == 0 { 1 } else { self.devices.count }).collect())
    }

    pub(super) fn device_ids(&mut self) -> Result<()> {
        let [platform, types, _, _, count_place, ..] = self.arguments;
        ensure([0, self.process.platform].contains(&platform), CL_INVALID_PLATFORM)?;
        self.host.write(count_place, &[0u32])?;
        self.list_handles(&self.device_handles(&self.devices_of_type(types)?), self.three_arguments(2))
    }

    pub(super) fn device_info(&mut self) -> Result<()> {
        let [device, name, ..] = self.arguments;
        self.device(device)?;
        let (config, group) = (&self.devices.config, u64::from(self.devices.most_group_items()));
        let info = match name as u32 {
            CL_DEVICE_NAME => Info::text("warpmesh SIMT cluster"),
            CL_DEVICE_VENDOR => Info::text(NAME),
            CL_DEVICE_PROFILE => Info::text("FULL_PROFILE"),
            CL_DEVICE_VERSION => Info::text(OPENCL_VERSION),
            CL_DEVICE_OPENCL_C_VERSION => Info::text("OpenCL C 1.2 warpmesh"),
            // Clients key their caches of binaries on this.
            CL_DRIVER_VERSION => Info::text(format!("{} ({})", env!("CARGO_PKG_VERSION"), &VERSION[..12])),
            CL_DEVICE_EXTENSIONS => {
                let mut names = [&["cl_khr_icd"][..], &EXTENSIONS, &CHANNEL_EXTENSIONS].concat();
                names.retain(|&it| it != SUB_GROUPS || config.lanes == INTEL_SUB_GROUP_ITEMS);
                Info::text(names.join(" "))
            }
            CL_DEVICE_BUILT_IN_KERNELS => Info::text(""),
            CL_DEVICE_TYPE => Info::word(CL_DEVICE_TYPE_GPU),
            CL_DEVICE_PLATFORM => Info::word(self.process.platform),

            CL_DEVICE_MAX_COMPUTE_UNITS => Info::uint(config.clusters * config.cores),
            CL_DEVICE_MAX_CLOCK_FREQUENCY => Info::uint(self.devices.config.memory.clock_mhz),
            CL_DEVICE_PROFILING_TIMER_RESOLUTION => Info::word(self.devices.nanoseconds(1)),
            CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS => Info::uint(3u32),
            CL_DEVICE_MAX_WORK_ITEM_SIZES => Info::list(&[group; 3]),
            CL_DEVICE_MAX_WORK_GROUP_SIZE => Info::word(group),
            CL_DEVICE_EXECUTION_CAPABILITIES => Info::word(CL_EXEC_KERNEL),
            CL_DEVICE_QUEUE_PROPERTIES => Info::word(CL_QUEUE_PROFILING_ENABLE),
            CL_DEVICE_SINGLE_FP_CONFIG => Info::word(CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_FMA | ROUNDINGS),

            CL_DEVICE_ADDRESS_BITS => Info::uint(u32::BITS),
            CL_DEVICE_GLOBAL_MEM_SIZE => Info::word(MEMORY.end - MEMORY.start),
            CL_DEVICE_MAX_MEM_ALLOC_SIZE | CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE => Info::word(MOST_BUFFER_BYTES),
            CL_DEVICE_MEM_BASE_ADDR_ALIGN => Info::uint(8 * ALIGNMENT),
            CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE => Info::uint(ALIGNMENT),
            CL_DEVICE_GLOBAL_MEM_CACHE_TYPE => Info::uint(CL_READ_WRITE_CACHE),
            CL_DEVICE_GLOBAL_MEM_CACHE_SIZE => Info::word(config.timing.l1_kib << 10),
            CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE => Info::uint(SHARED_LINE_BYTES),
            CL_DEVICE_LOCAL_MEM_TYPE => Info::uint(CL_LOCAL),
            CL_DEVICE_LOCAL_MEM_SIZE => Info::word(config.group_memory_bytes()),
            CL_DEVICE_MAX_PARAMETER_SIZE => Info::word(PARAMETER_BYTES),
            CL_DEVICE_MAX_CONSTANT_ARGS => Info::uint(CONSTANT_ARGUMENTS),
            CL_DEVICE_PRINTF_BUFFER_SIZE => Info::word(PRINT_BYTES),

            CL_DEVICE_PARTITION_TYPE => Info(Vec::new()),
            CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR..=CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT
            | CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR..=CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
            | CL_DEVICE_AVAILABLE
            | CL_DEVICE_COMPILER_AVAILABLE
            | CL_DEVICE_ENDIAN_LITTLE
            | CL_DEVICE_LINKER_AVAILABLE
            | CL_DEVICE_PREFERRED_INTEROP_USER_SYNC
            | CL_DEVICE_REFERENCE_COUNT => Info::uint(1u32),

            // What the device lacks.
            CL_DEVICE_ERROR_CORRECTION_SUPPORT
            | CL_DEVICE_HOST_UNIFIED_MEMORY
            | CL_DEVICE_IMAGE_SUPPORT
            | CL_DEVICE_MAX_READ_IMAGE_ARGS
            | CL_DEVICE_MAX_SAMPLERS
            | CL_DEVICE_MAX_WRITE_IMAGE_ARGS
            | CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE
            | CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF
            | CL_DEVICE_PARTITION_MAX_SUB_DEVICES
            | CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
            | CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
            | CL_DEVICE_VENDOR_ID => Info::uint(0u32),
            CL_DEVICE_IMAGE2D_MAX_WIDTH..=CL_DEVICE_IMAGE3D_MAX_DEPTH
            | CL_DEVICE_DOUBLE_FP_CONFIG
            | CL_DEVICE_IMAGE_MAX_ARRAY_SIZE
            | CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
            | CL_DEVICE_PARENT_DEVICE
            | CL_DEVICE_PARTITION_AFFINITY_DOMAIN
            | CL_DEVICE_PARTITION_PROPERTIES => Info::word(0u32),
            _ => Err(CL_INVALID_VALUE)?,
        };
        self.return_info(info, self.three_arguments(2))
    }
}
