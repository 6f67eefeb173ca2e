pub fn execute() -> anyhow::Result<crate::Status> {
    anyhow::bail!("the command `doctor` is not implemented")
}
