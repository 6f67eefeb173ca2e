//! Device software for warpmesh, and the driver that compiles it.
