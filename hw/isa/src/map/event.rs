//! What a counter can be bound to: kinds of cycle, and with [`crate::fields::counter::LEVEL`], levels. Others read 0.

constants! {
    /// Cycles in which only the load engine works.
    ONLY_LOAD = 1;
    /// Cycles in which only the store engine works.
    ONLY_STORE = 2;
    /// Cycles in which only the array works.
    ONLY_EXECUTE = 3;
    /// Cycles in which both DMA engines work and the array does not.
    LOAD_AND_STORE = 4;
    /// Cycles in which all but the store engine work.
    LOAD_AND_EXECUTE = 5;
    /// Cycles in which all but the load engine work.
    STORE_AND_EXECUTE = 6;
    /// Cycles in which all three work.
    ALL_THREE = 7;
    /// Cycles in which the load engine works.
    LOAD_ACTIVE = 9;
    /// Cycles in which the store engine works.
    STORE_ACTIVE = 12;
    /// Cycles in which the array works.
    EXECUTE_ACTIVE = 24;
    /// Level: jobs in the load queue.
    LOADS_QUEUED = 1;
    /// Level: jobs in the store queue.
    STORES_QUEUED = 2;
    /// Level: jobs in the execute queue.
    EXECUTES_QUEUED = 3;
    /// Level: bytes loaded from main memory.
    BYTES_READ = 4;
    /// Level: bytes stored to main memory.
    BYTES_WRITTEN = 5;
    /// Level: cycles that read bursts were outstanding, summed over bursts.
    READ_LATENCY = 6;
    /// Level: cycles that write bursts were outstanding, summed over bursts.
    WRITE_LATENCY = 7;
}
