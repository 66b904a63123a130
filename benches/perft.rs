//! Checks and times the two longest published counts, on one thread: `cargo bench --bench perft`.

use std::process::Command;

use serde_json::Value;

fn main() {
    for (queue, nodes) in [("IOLJSZ", 67_002_200_u64), ("IOLJSZT", 2_647_076_135)] {
        let mut perft = Command::new(env!("CARGO_BIN_EXE_tilewright"));
        let output =
            perft.args(["perft", "blocks", queue, "--threads", "1", "--json"]).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["nodes"], nodes, "{queue}");
        println!(
            "{queue:<8}{nodes:>12}{:>8.0} M a second",
            report["nodes_per_second"].as_f64().unwrap() / 1e6
        );
    }
}
