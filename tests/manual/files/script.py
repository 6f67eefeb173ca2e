"""The manual's host program. Whichever Python runs it, it needs only the ICD loader."""

import ctypes
import sys

count = ctypes.c_uint()
status = ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(count))
sys.exit(status != 0 or count.value != 1)
