//! Replays every stream in `tests/streams`.

use warpmesh_cosim::Options;
use warpmesh_regress::check;

use crate::*;

#[test]
fn the_saved_streams_pass() {
    let folder = warpmesh_testing::repository().join("tests/streams");
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let stream: Stream = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        let result = check(&build(&stream.config), &stream, Options::default()).unwrap();
        assert_eq!(result.err(), None, "{}", path.display());
    }
}
