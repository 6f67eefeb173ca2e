use super::*;

fn resolve(preset: &str, assignments: &[&str]) -> Result<Config, SettingsError> {
    let mut settings = Settings::preset(preset)?;
    assignments.iter().try_for_each(|assignment| settings.set(assignment))?;
    settings.resolve()
}

fn refusal(assignments: &[&str]) -> String {
    resolve("virgo-fp32", assignments).unwrap_err().to_string()
}

#[test]
fn a_preset_resolves_to_itself() {
    for name in Config::PRESETS {
        assert_eq!(resolve(name, &[]).ok(), Config::preset(name));
    }
}

#[test]
fn every_size_and_type_resolves_and_its_toml_loads_back() {
    for name in Config::PRESETS {
        for dim in ["dim=2", "dim=4", "dim=8", "dim=16", "dim=32", "dim=64"] {
            for element in ["element=fp32", "element=fp16", "element=bf16", "element=int8"] {
                for cisc in ["cisc=none", "cisc=v1", "cisc=v2"] {
                    let config = resolve(name, &[dim, element, cisc]).unwrap();
                    assert_eq!(Settings::from_toml(&config.to_toml()).unwrap().resolve(), Ok(config));
                }
            }
        }
    }
}

#[test]
fn the_tile_keeps_its_size_in_elements_while_it_fits() {
    let tile = |preset, assignments| resolve(preset, assignments).unwrap().cisc_tile;
    assert_eq!(tile("virgo-fp32", &["dim=4"]), [16; 3]);
    assert_eq!(tile("virgo-fp32", &["dim=32"]), [2; 3]);
    assert_eq!(tile("virgo-fp32", &["scratchpad_kib=16", "accumulator_kib=4"]), [4; 3]);
    assert_eq!(tile("virgo-fp16", &["element=fp32"]), [4, 2, 4]);
    assert_eq!(tile("virgo-fp16", &["cisc=v1"]), [4; 3]);
}

#[test]
fn memories_grow_to_hold_a_given_tile() {
    let config = resolve("virgo-fp32", &["dim=16", "cisc_tile=8x8x8"]).unwrap();
    assert_eq!((config.scratchpad_kib, config.accumulator_kib), (256, 64));
}

#[test]
fn depth_and_features_follow_the_element_unless_given() {
    let int8 = resolve("virgo-fp16", &["element=int8"]).unwrap();
    assert_eq!((int8.pe_stages, int8.features.full_width_store, int8.features.store_scale), (1, true, true));
    let given = resolve("virgo-fp16", &["pe_stages=3", "store_scale=false", "element=int8"]).unwrap();
    assert_eq!((given.pe_stages, given.features.store_scale), (3, false));
    assert_eq!(resolve("fpga-small", &["element=bf16"]).unwrap().pe_stages, 4);
}

#[test]
fn files_as_editors_save_them_load_alike() {
    let clean = resolve("virgo-fp16", &["element=bf16", "dim=4", "pooling=true", "cisc_tile=2,1,2"]);
    let text = "\u{feff}Base = \"Virgo-FP16\"\r\nelement = 'BF16' # wide\r\ndim = \"4\"\r\npooling = True\r\n\
                cisc_tile = [ 2, 1, 2, ]";
    assert_eq!(Settings::from_toml(text).unwrap().resolve().unwrap(), clean.unwrap());
    assert_eq!(resolve(" FPGA-small", &[" DIM = 0x10 "]).unwrap().dim, 16);
}

#[test]
fn a_misspelling_names_the_nearest_word() {
    for (typed, meant) in [
        ("dims", "dim"),
        ("scratchpad", "scratchpad_kib"),
        ("acc_kib", "accumulator_kib"),
        ("dram-latency", "dram_latency"),
        ("stages", "pe_stages"),
        ("num_cores", "cores"),
    ] {
        assert_eq!(
            refusal(&[&format!("{typed}=4")]),
            format!("there is no setting `{typed}`; did you mean `{meant}`?")
        );
    }
    assert!(Settings::preset("gemini").unwrap_err().to_string().contains("did you mean `gemmini-int8`?"));
}

#[test]
fn malformed_text_is_refused_with_its_cause() {
    assert_eq!(refusal(&["dim"]), "`dim` is not of the form KEY=VALUE, as `dim=16` is");
    assert!(Settings::from_toml("dim = 8\nelement = fp16").unwrap_err().to_string().contains("line 2"));
    assert!(Settings::from_toml("[unit]\ndim = 8").unwrap_err().to_string().contains("no setting `unit`"));
}

#[test]
fn each_refusal_names_its_rule_and_a_value_that_works() {
    let cases: &[(&[&str], &str)] = &[
        (&["dim=12"], "power of two from 2 to 64"),
        (&["dim=4294967295"], "power of two from 2 to 64"),
        (&["dim=-1"], "whole number"),
        (&["dim=8.5"], "whole number"),
        (&["dim="], "whole number"),
        (&["element=fp64"], "fp32, fp16, bf16 or int8"),
        (&["cisc=3"], "none, v1 or v2"),
        (&["pooling=maybe"], "true or false"),
        (&["scratchpad_kib=8192"], "from 1 to 4096"),
        (&["dim=2", "scratchpad_kib=4096"], "at most 262144 rows of 8 bytes"),
        (&["scratchpad_kib=48"], "power of two"),
        (&["dim=32", "scratchpad_kib=8"], "4 blocks of 32 × 32"),
        (&["dim=32", "accumulator_kib=4"], "2 blocks of 32 × 32"),
        (&["accumulator_kib=2048"], "from 1 to 1024"),
        (&["pe_stages=0"], "from 1 to 6"),
        (&["axi_bytes=2"], "from 4 to 128"),
        (&["axi_burst_beats=24"], "power of two from 1 to 256"),
        (&["axi_cache=16"], "from 0 to 15"),
        (&["axi_cache=12"], "AXI reserves"),
        (&["axi_prot=8"], "from 0 to 7"),
        (&["axi_address_bits=65"], "from 32 to 64"),
        (&["axi_address_bits=35", "axi_address_high=8"], "axi_address_high = 8 needs more"),
        (&["load_jobs=13"], "from 2 to 12"),
        (&["execute_jobs=1"], "from 2 to 12"),
        (&["store_jobs=3"], "power of two from 2 to 8"),
        (&["element=int8", "dma_slices=3"], "power of two from 1 to 64"),
        (&["dma_slices=2"], "only with element = int8"),
        (&["element=int8", "dma_slices=16"], "at most dim"),
        (&["element=int8", "normalization=true", "dma_slices=2"], "normalization = false"),
        (&["element=int8", "smem_slices=8"], "from 1 to 4"),
        (&["smem_slices=2"], "must hold a row of 32"),
        (&["cisc_tile=8x8"], "three whole numbers"),
        (&["cisc_tile=0,0,0"], "from 1 to 256 blocks"),
        (&["cisc_tile=8,4,8"], "three equal sides"),
        (&["dim=32", "cisc_tile=256,256,256"], "twice over"),
        (&["element=int8", "full_width_store=false"], "int32"),
        (&["clusters=9"], "from 1 to 8"),
        (&["clusters=8", "warps=32", "lanes=16"], "makes 16384 threads"),
        (&["cores=25"], "from 1 to 24"),
        (&["lanes=64"], "from 1 to 32"),
        (&["warps=32", "lanes=32", "cores=16"], "makes 16384 threads"),
        (&["dram_latency=1001"], "from 1 to 1000"),
        (&["dram_bytes_per_cycle=0"], "from 1 to"),
    ];
    for (assignments, rule) in cases {
        let message = refusal(assignments);
        assert!(message.contains(rule), "{message}");
        let (_, advice) = message.split_once("; try ").unwrap();
        resolve("virgo-fp32", &[&assignments[..assignments.len() - 1], &[advice]].concat()).expect(&message);
    }
}

#[test]
fn a_saved_configuration_follows_a_device_that_is_chosen_later_unless_it_had_figures_of_its_own() {
    let with_hbm = |saved: &[&str]| {
        let mut settings = Settings::from_toml(&resolve("virgo-fp32", saved).unwrap().to_toml()).unwrap();
        ["dram=hbm2", "dram_channels=8"].iter().for_each(|it| settings.set(it).unwrap());
        settings.resolve().map(|it| (it.dram_latency, it.dram_bytes_per_cycle)).unwrap()
    };
    assert_eq!([with_hbm(&[]), with_hbm(&["dram=ddr3-1600"])], [(50, 256); 2]);
    assert_eq!(with_hbm(&["dram_latency=7", "dram_bytes_per_cycle=18"]), (7, 18));
}
