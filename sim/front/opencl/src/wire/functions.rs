//! The dispatch table of an installable client driver, slot by slot, up to OpenCL 3.0. The loader calls a slot whatever
//! version the platform has, so each is filled.

/// How a function tells of failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    Status,
    /// A pointer, with the status stored through the last argument.
    Object,
    /// A pointer or nothing, with no status.
    Pointer,
}

pub struct Function {
    pub name: &'static str,
    /// `i` for each of 32 bits, and `w` for each of 64.
    pub arguments: &'static str,
    pub returns: Returns,
}

macro_rules! functions {
    ($($name:ident($($arguments:ident)?) $returns:ident)*) => {
        &[$(Function { name: stringify!($name), arguments: stringify!($($arguments)?), returns: Returns::$returns }),*]
    };
}

pub const FUNCTIONS: &[Function] = functions! {
    clGetPlatformIDs(iww) Status
    clGetPlatformInfo(wiwww) Status
    clGetDeviceIDs(wwiww) Status
    clGetDeviceInfo(wiwww) Status
    clCreateContext(wiwwww) Object
    clCreateContextFromType(wwwww) Object
    clRetainContext(w) Status
    clReleaseContext(w) Status
    clGetContextInfo(wiwww) Status
    clCreateCommandQueue(wwww) Object
    clRetainCommandQueue(w) Status
    clReleaseCommandQueue(w) Status
    clGetCommandQueueInfo(wiwww) Status
    clSetCommandQueueProperty(wwiw) Status
    clCreateBuffer(wwwww) Object
    clCreateImage2D(wwwwwwww) Object
    clCreateImage3D(wwwwwwwwww) Object
    clRetainMemObject(w) Status
    clReleaseMemObject(w) Status
    clGetSupportedImageFormats(wwiiww) Status
    clGetMemObjectInfo(wiwww) Status
    clGetImageInfo(wiwww) Status
    clCreateSampler(wiiiw) Object
    clRetainSampler(w) Status
    clReleaseSampler(w) Status
    clGetSamplerInfo(wiwww) Status
    clCreateProgramWithSource(wiwww) Object
    clCreateProgramWithBinary(wiwwwww) Object
    clRetainProgram(w) Status
    clReleaseProgram(w) Status
    clBuildProgram(wiwwww) Status
    clUnloadCompiler() Status
    clGetProgramInfo(wiwww) Status
    clGetProgramBuildInfo(wwiwww) Status
    clCreateKernel(www) Object
    clCreateKernelsInProgram(wiww) Status
    clRetainKernel(w) Status
    clReleaseKernel(w) Status
    clSetKernelArg(wiww) Status
    clGetKernelInfo(wiwww) Status
    clGetKernelWorkGroupInfo(wwiwww) Status
    clWaitForEvents(iw) Status
    clGetEventInfo(wiwww) Status
    clRetainEvent(w) Status
    clReleaseEvent(w) Status
    clGetEventProfilingInfo(wiwww) Status
    clFlush(w) Status
    clFinish(w) Status
    clEnqueueReadBuffer(wwiwwwiww) Status
    clEnqueueWriteBuffer(wwiwwwiww) Status
    clEnqueueCopyBuffer(wwwwwwiww) Status
    clEnqueueReadImage(wwiwwwwwiww) Status
    clEnqueueWriteImage(wwiwwwwwiww) Status
    clEnqueueCopyImage(wwwwwwiww) Status
    clEnqueueCopyImageToBuffer(wwwwwwiww) Status
    clEnqueueCopyBufferToImage(wwwwwwiww) Status
    clEnqueueMapBuffer(wwiwwwiwww) Object
    clEnqueueMapImage(wwiwwwwwiwww) Object
    clEnqueueUnmapMemObject(wwwiww) Status
    clEnqueueNDRangeKernel(wwiwwwiww) Status
    clEnqueueTask(wwiww) Status
    clEnqueueNativeKernel(wwwwiwwiww) Status
    clEnqueueMarker(ww) Status
    clEnqueueWaitForEvents(wiw) Status
    clEnqueueBarrier(w) Status
    clGetExtensionFunctionAddress(w) Pointer
    clCreateFromGLBuffer(wwiw) Object
    clCreateFromGLTexture2D(wwiiiw) Object
    clCreateFromGLTexture3D(wwiiiw) Object
    clCreateFromGLRenderbuffer(wwiw) Object
    clGetGLObjectInfo(www) Status
    clGetGLTextureInfo(wiwww) Status
    clEnqueueAcquireGLObjects(wiwiww) Status
    clEnqueueReleaseGLObjects(wiwiww) Status
    clGetGLContextInfoKHR(wiwww) Status
    clGetDeviceIDsFromD3D10KHR(wiwiiww) Status
    clCreateFromD3D10BufferKHR(wwww) Object
    clCreateFromD3D10Texture2DKHR(wwwiw) Object
    clCreateFromD3D10Texture3DKHR(wwwiw) Object
    clEnqueueAcquireD3D10ObjectsKHR(wiwiww) Status
    clEnqueueReleaseD3D10ObjectsKHR(wiwiww) Status
    clSetEventCallback(wiww) Status
    clCreateSubBuffer(wwiww) Object
    clSetMemObjectDestructorCallback(www) Status
    clCreateUserEvent(ww) Object
    clSetUserEventStatus(wi) Status
    clEnqueueReadBufferRect(wwiwwwwwwwwiww) Status
    clEnqueueWriteBufferRect(wwiwwwwwwwwiww) Status
    clEnqueueCopyBufferRect(wwwwwwwwwwiww) Status
    clCreateSubDevicesEXT(wwiww) Status
    clRetainDeviceEXT(w) Status
    clReleaseDeviceEXT(w) Status
    clCreateEventFromGLsyncKHR(www) Object
    clCreateSubDevices(wwiww) Status
    clRetainDevice(w) Status
    clReleaseDevice(w) Status
    clCreateImage(wwwwww) Object
    clCreateProgramWithBuiltInKernels(wiwww) Object
    clCompileProgram(wiwwiwwww) Status
    clLinkProgram(wiwwiwwww) Object
    clUnloadPlatformCompiler(w) Status
    clGetKernelArgInfo(wiiwww) Status
    clEnqueueFillBuffer(wwwwwwiww) Status
    clEnqueueFillImage(wwwwwiww) Status
    clEnqueueMigrateMemObjects(wiwwiww) Status
    clEnqueueMarkerWithWaitList(wiww) Status
    clEnqueueBarrierWithWaitList(wiww) Status
    clGetExtensionFunctionAddressForPlatform(ww) Pointer
    clCreateFromGLTexture(wwiiiw) Object
    clGetDeviceIDsFromD3D11KHR(wiwiiww) Status
    clCreateFromD3D11BufferKHR(wwww) Object
    clCreateFromD3D11Texture2DKHR(wwwiw) Object
    clCreateFromD3D11Texture3DKHR(wwwiw) Object
    clCreateFromDX9MediaSurfaceKHR(wwiwiw) Object
    clEnqueueAcquireD3D11ObjectsKHR(wiwiww) Status
    clEnqueueReleaseD3D11ObjectsKHR(wiwiww) Status
    clGetDeviceIDsFromDX9MediaAdapterKHR(wiwwiiww) Status
    clEnqueueAcquireDX9MediaSurfacesKHR(wiwiww) Status
    clEnqueueReleaseDX9MediaSurfacesKHR(wiwiww) Status
    clCreateFromEGLImageKHR(wwwwww) Object
    clEnqueueAcquireEGLObjectsKHR(wiwiww) Status
    clEnqueueReleaseEGLObjectsKHR(wiwiww) Status
    clCreateEventFromEGLSyncKHR(wwww) Object
    clCreateCommandQueueWithProperties(wwww) Object
    clCreatePipe(wwiiww) Object
    clGetPipeInfo(wiwww) Status
    clSVMAlloc(wwwi) Pointer
    clSVMFree(ww) Pointer
    clEnqueueSVMFree(wiwwwiww) Status
    clEnqueueSVMMemcpy(wiwwwiww) Status
    clEnqueueSVMMemFill(wwwwwiww) Status
    clEnqueueSVMMap(wiwwwiww) Status
    clEnqueueSVMUnmap(wwiww) Status
    clCreateSamplerWithProperties(www) Object
    clSetKernelArgSVMPointer(wiw) Status
    clSetKernelExecInfo(wiww) Status
    clGetKernelSubGroupInfoKHR(wwiwwwww) Status
    clCloneKernel(ww) Object
    clCreateProgramWithIL(wwww) Object
    clEnqueueSVMMigrateMem(wiwwwiww) Status
    clGetDeviceAndHostTimer(www) Status
    clGetHostTimer(ww) Status
    clGetKernelSubGroupInfo(wwiwwwww) Status
    clSetDefaultDeviceCommandQueue(www) Status
    clSetProgramReleaseCallback(www) Status
    clSetProgramSpecializationConstant(wiww) Status
    clCreateBufferWithProperties(wwwwww) Object
    clCreateImageWithProperties(wwwwwww) Object
    clSetContextDestructorCallback(www) Status
};
