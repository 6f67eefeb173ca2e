// Stands in for the host's, which describes glibc. picolibc needs no definitions.
#pragma once
