pub fn execute(_: &crate::arguments::Verilog) -> anyhow::Result<crate::Status> {
    anyhow::bail!("the command `verilog` is not implemented")
}
