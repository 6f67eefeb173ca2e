//! The speed of the bare Verilated mesh: `cargo bench -p warpmesh-cosim [-- PRESET...]`.

use std::error::Error;
use std::time::Duration;

use warpmesh_cosim::BareMesh;
use warpmesh_isa::Config;

fn main() -> Result<(), Box<dyn Error>> {
    let mut presets: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if presets.is_empty() {
        presets.push(Config::default().base);
    }
    for preset in presets {
        let config = Config::preset(&preset).ok_or_else(|| format!("there is no preset `{preset}`"))?;
        let mut mesh = BareMesh::new(&config)?;
        let best = (0..5).map(|_| mesh.cycles_per_second(Duration::from_millis(300))).fold(0.0, f64::max);
        println!("{preset}: {best:.0} cycles per CPU second");
    }
    Ok(())
}
