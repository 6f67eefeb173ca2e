//! Finds the code for a slot of the dispatch table, and turns its outcome into what the function returns.

use std::io;

use super::kernel::Kernel;
use super::{Call, Reply, Wait};
use crate::cl::*;
use crate::objects::{Buffer, Context, Program};
use crate::queue::{Event, Queue};
use crate::wire::functions::{FUNCTIONS, Returns};
use crate::wire::{Address, protocol};

/// What a host calls while it only waits.
const IDLE_FUNCTIONS: [&str; 2] = ["clGetEventInfo", "clFlush"];

impl Call<'_> {
    /// Also returns whether the call shows that the host is at work.
    pub fn answer(mut self, slot: u64) -> io::Result<(Reply, bool)> {
        if slot == protocol::AWAIT_CALLBACKS {
            return Ok((Reply::Later(Wait::Callbacks), false));
        }
        if slot == protocol::GOODBYE {
            return Ok((Reply::Later(Wait::Exit(self.process.drain_at_exit(self.devices))), true));
        }
        let function = FUNCTIONS.get(slot as usize).ok_or(io::ErrorKind::InvalidData)?;
        let (reply, status) = match self.perform(function.name) {
            Ok(reply) => (reply, CL_SUCCESS),
            Err(Failure::Status(status)) if function.returns == Returns::Status => (Reply::Now(status as u64), status),
            Err(Failure::Status(status)) => (Reply::Now(0), status),
            Err(Failure::WithObject(handle, status)) => (Reply::Now(handle), status),
            Err(Failure::Lost(cause)) => return Err(cause),
        };
        if function.returns == Returns::Object {
            self.host.write(self.arguments[function.arguments.len() - 1], &[status])?;
        }
        Ok((reply, !IDLE_FUNCTIONS.contains(&function.name)))
    }

    fn perform(&mut self, name: &str) -> Result<Reply> {
        let [first, second, ..] = self.arguments;
        Ok(match name {
            "clGetPlatformIDs" => self.platform_ids()?.into(),
            "clGetPlatformInfo" => self.platform_info()?.into(),
            "clGetExtensionFunctionAddress" => self.function_address(first)?.into(),
            "clGetExtensionFunctionAddressForPlatform" => self.function_address(second)?.into(),
            "clGetDeviceIDs" => self.device_ids()?.into(),
            "clGetDeviceInfo" => self.device_info()?.into(),
            "clRetainDevice" | "clReleaseDevice" => self.device(first).map(drop)?.into(),
            "clUnloadCompiler" | "clUnloadPlatformCompiler" => ().into(),

            "clCreateContext" => self.create_context()?.into(),
            "clCreateContextFromType" => self.create_context_from_type()?.into(),
            "clRetainContext" => self.process.retain::<Context>(first)?.into(),
            "clReleaseContext" => self.process.release::<Context>(first)?.into(),
            "clGetContextInfo" => self.context_info()?.into(),

            "clCreateCommandQueue" => self.create_queue(self.arguments[2])?.into(),
            "clCreateCommandQueueWithProperties" => self.create_queue_with_properties()?.into(),
            "clRetainCommandQueue" => self.process.retain::<Queue>(first)?.into(),
            "clReleaseCommandQueue" => self.process.release::<Queue>(first)?.into(),
            "clGetCommandQueueInfo" => self.queue_info()?.into(),
            "clFlush" => self.get::<Queue>(first).map(drop)?.into(),
            "clFinish" => self.mark(CL_COMMAND_MARKER, [0; 3], true)?,
            "clEnqueueMarker" => ensure(second != 0, CL_INVALID_VALUE)
                .and_then(|()| self.mark(CL_COMMAND_MARKER, [0, 0, second], false))?,
            "clEnqueueBarrier" => self.mark(CL_COMMAND_BARRIER, [0; 3], false)?,
            "clEnqueueWaitForEvents" if second as u32 == 0 => Err(CL_INVALID_VALUE)?,
            "clEnqueueWaitForEvents" => self.mark(CL_COMMAND_BARRIER, [second, self.arguments[2], 0], false)?,
            "clEnqueueMarkerWithWaitList" => self.mark(CL_COMMAND_MARKER, self.three_arguments(1), false)?,
            "clEnqueueBarrierWithWaitList" => self.mark(CL_COMMAND_BARRIER, self.three_arguments(1), false)?,

            "clCreateBuffer" => self.create_buffer()?.into(),
            "clCreateSubBuffer" => self.create_sub_buffer()?.into(),
            "clRetainMemObject" => self.process.retain::<Buffer>(first)?.into(),
            "clReleaseMemObject" => self.process.release::<Buffer>(first)?.into(),
            "clGetMemObjectInfo" => self.buffer_info()?.into(),
            "clSetMemObjectDestructorCallback" => self.set_destructor()?.into(),
            "clEnqueueReadBuffer" => self.read_or_write(CL_COMMAND_READ_BUFFER)?,
            "clEnqueueWriteBuffer" => self.read_or_write(CL_COMMAND_WRITE_BUFFER)?,
            "clEnqueueReadBufferRect" => self.read_or_write_rect(CL_COMMAND_READ_BUFFER_RECT)?,
            "clEnqueueWriteBufferRect" => self.read_or_write_rect(CL_COMMAND_WRITE_BUFFER_RECT)?,
            "clEnqueueCopyBuffer" => self.copy()?,
            "clEnqueueCopyBufferRect" => self.copy_rect()?,
            "clEnqueueFillBuffer" => self.fill()?,
            "clEnqueueMapBuffer" => self.map()?,
            "clEnqueueUnmapMemObject" => self.unmap()?,
            "clEnqueueMigrateMemObjects" => self.migrate()?,

            "clCreateProgramWithSource" => self.create_program_with_source()?.into(),
            "clCreateProgramWithBinary" => self.create_program_with_binary()?.into(),
            "clRetainProgram" => self.process.retain::<Program>(first)?.into(),
            "clReleaseProgram" => self.process.release::<Program>(first)?.into(),
            "clBuildProgram" => self.build_program()?.into(),
            "clCompileProgram" => self.compile_program()?.into(),
            "clLinkProgram" => self.link_program()?.into(),
            "clGetProgramInfo" => self.program_info()?.into(),
            "clGetProgramBuildInfo" => self.build_info()?.into(),

            "clCreateKernel" => self.create_kernel()?.into(),
            "clCreateKernelsInProgram" => self.create_kernels()?.into(),
            "clRetainKernel" => self.process.retain::<Kernel>(first)?.into(),
            "clReleaseKernel" => self.process.release::<Kernel>(first)?.into(),
            "clSetKernelArg" => self.set_argument()?.into(),
            "clGetKernelInfo" => self.kernel_info()?.into(),
            "clGetKernelArgInfo" => self.argument_info()?.into(),
            "clGetKernelWorkGroupInfo" => self.group_info()?.into(),
            "clGetKernelSubGroupInfoKHR" => self.sub_group_info()?.into(),
            "clEnqueueNDRangeKernel" => self.enqueue_range()?,
            "clEnqueueTask" => self.enqueue_task()?,

            "clCreateUserEvent" => self.create_user_event()?.into(),
            "clSetUserEventStatus" => self.set_user_event()?.into(),
            "clRetainEvent" => self.process.retain::<Event>(first)?.into(),
            "clReleaseEvent" => self.process.release::<Event>(first)?.into(),
            "clWaitForEvents" => self.wait_for_events()?,
            "clGetEventInfo" => self.event_info()?,
            "clGetEventProfilingInfo" => self.profiling_info()?.into(),
            "clSetEventCallback" => self.set_callback()?.into(),

            "clGetSupportedImageFormats" => {
                self.get::<Context>(first).and_then(|_| Ok(self.host.write(self.arguments[5], &[0u32])?))?.into()
            }
            "clRetainSampler" | "clReleaseSampler" | "clGetSamplerInfo" => Err(CL_INVALID_SAMPLER)?,
            "clGetImageInfo" => Err(CL_INVALID_MEM_OBJECT)?,
            "clCreateSubDevices" | "clCreateProgramWithBuiltInKernels" => Err(CL_INVALID_VALUE)?,
            // Images, samplers, native kernels, sharing with graphics, and all of OpenCL 2.0 and later.
            _ => Err(CL_INVALID_OPERATION)?,
        })
    }

    fn function_address(&mut self, name: Address) -> Result<Address> {
        let name = match &self.host.read_string(name)?[..] {
            b"clIcdGetPlatformIDsKHR" => "clGetPlatformIDs",
            b"clGetPlatformInfo" => "clGetPlatformInfo",
            b"clGetKernelSubGroupInfoKHR" => "clGetKernelSubGroupInfoKHR",
            _ => return Ok(0),
        };
        let slot = FUNCTIONS.iter().position(|it| it.name == name).expect("it is in the table");
        Ok(self.host.read(self.process.dispatch_table + (slot * size_of::<Address>()) as u64)?)
    }
}
