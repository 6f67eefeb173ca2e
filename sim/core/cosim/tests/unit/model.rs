//! The Verilated model itself.

use object::{Object, ObjectSymbol, SymbolKind};
use warpmesh_cosim::{Builder, Options, Rtl};
use warpmesh_engine::{Engine, MainMemory, Requests, SharedAccess};
use warpmesh_isa::Config;

/// Sharing is easily lost to a change of flags or of Verilator, and then nothing breaks: builds just take several times
/// longer, and runs half as long again.
#[test]
fn the_processing_elements_share_their_code() {
    let config = Config::default();
    let hints = warpmesh_unit::export(&config).hints;
    assert_eq!((hints.gated.len(), hints.apart.len()), (5, 1), "a block that is marked has been renamed");
    let library = Builder::default().build(&hints.apart[0].design).unwrap();
    let file = std::fs::read(library.path()).unwrap();
    let file = object::File::parse(&*file).unwrap();

    // The functions that run at a clock edge.
    let is_clocked = |name: &str| name.contains("Vtop_warpmesh_pe_") && name.contains("nba_");
    let functions = file.symbols().filter(|it| it.kind() == SymbolKind::Text && it.name().is_ok_and(is_clocked));
    let sizes: Vec<u64> = functions.map(|function| function.size()).collect();
    let (largest, total) = (*sizes.iter().max().expect("the elements were inlined"), sizes.iter().sum::<u64>());

    // Elements at the edges of the array, whose outputs go unused, have copies of their own.
    let elements = u64::from(config.dim * config.dim);
    assert!(total <= largest * elements / 4, "{total} bytes of code for {elements} elements of about {largest}");
}

#[test]
fn shared_memory_starts_as_asked_and_takes_strobed_writes() {
    let line_after_write = |random_state| {
        let mut options = Options::default();
        options.random_state = random_state;
        let mut unit = Rtl::new(&Config::default(), &options, &mut |_| ()).unwrap();
        let memory = &mut MainMemory::default();
        let mut tick = |shared| unit.tick(&Requests { shared, ..Requests::default() }, memory);
        let data = std::array::from_fn(|index| index as u8 + 1);
        assert!(tick(Some(SharedAccess { line: 5, strobe: 0x8000_0001, data })).shared_taken);
        let read = tick(Some(SharedAccess { line: 5, strobe: 0, data }));
        assert!(read.shared_taken);
        let line = read.shared_data.or_else(|| (0..10).find_map(|_| tick(None).shared_data)).unwrap();
        assert_eq!((line[0], line[31]), (1, 32));
        line[1..31].to_vec()
    };
    assert_eq!(line_after_write(None), [0u8; 30]);
    assert_ne!(line_after_write(Some(1)), line_after_write(Some(2)));
}
