//! Channels within a device, and links between two.

use warpmesh_machine::{Channel, ChannelId, CoreEvent, Event, FindingKind, Interest, Observer, Stall};

use super::*;

impl Bench {
    fn channel(&mut self, depth: u32, io: Option<&str>) -> ChannelId {
        self.board.device(self.device).add_channel(Channel::new("pairs", 8, depth, io)).unwrap()
    }

    /// Launches a kernel that has `buffer` for both of its own.
    fn plug(&mut self, kernel: &str, range: [u32; 2], buffer: Buffer, count: u32, channel: ChannelId) {
        let mut launch = self.prepare(kernel, range, [buffer; 2], count);
        launch.channels.push((1, channel));
        self.start(launch);
    }
}

#[test]
fn items_use_a_channel_in_order_of_id() {
    for (clusters, depth, seed) in [(1, 0, None), (1, 16, None), (1, 3, Some(1)), (2, 4, None)] {
        for (sender, receiver) in [([120, 20], [1, 1]), ([1, 1], [180, 60]), ([360, 120], [72, 9])] {
            let mut bench = Bench::new(&clustered(clusters));
            seed.into_iter().for_each(|seed| bench.board.device(0).shuffle(seed));
            let (input, out, channel) = (bench.filled(1..=360), bench.empty(360), bench.channel(depth, None));
            bench.plug("send", sender, input, 360 / sender[0], channel);
            bench.succeed(0);
            bench.plug("receive", receiver, out, 360 / receiver[0], channel);
            bench.succeed(2);
            assert_eq!(bench.read(out), bench.read(input));
        }
    }
}

#[test]
fn a_channel_holds_its_depth_from_launch_to_launch() {
    let mut bench = Bench::new(&Config::default());
    let (out, channel) = (bench.empty(12), bench.channel(5, None));
    bench.plug("try_send", [12, 12], out, 0, channel);
    bench.succeed(1);
    assert_eq!(bench.read(out), [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0]);
    bench.plug("try_receive", [12, 3], out, 0, channel);
    bench.succeed(1);
    assert_eq!(bench.read(out), [100, 101, 102, 103, 104, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn items_at_a_barrier_give_up_their_turn() {
    let mut bench = Bench::new(&Config::default());
    let (out, channel) = (bench.empty(12), bench.channel(1, None));
    bench.plug("send_header", [10, 10], out, 0, channel);
    bench.plug("receive", [1, 1], out, 12, channel);
    bench.succeed(2);
    assert_eq!(bench.read(out), [99, 99, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn a_kernel_that_is_blocked_for_good_is_a_deadlock_that_names_the_channel() {
    for (kernel, words) in [
        ("send", "write to the channel `pairs`, which is full"),
        ("receive", "read from the channel `pairs`, which is empty"),
    ] {
        let mut bench = Bench::new(&Config::default());
        let (buffer, channel) = (bench.filled(0..256), bench.channel(2, None));
        bench.plug(kernel, [256, 256], buffer, 1, channel);
        bench.launch("copy", [8, 8], [buffer; 2], 0);
        bench.succeed(0);
        let stuck_at = bench.board.now();
        bench.succeed(0);
        let findings: Vec<_> = bench.board.deadlock().into_iter().filter_map(|it| it.finding).collect();
        assert!(
            bench.board.now() == stuck_at && findings[0].kind == FindingKind::Deadlock && names(&findings[0], kernel)
        );
        assert!(findings[0].message.contains(words), "{}", findings[0]);
        assert!(findings[1].message.contains("`copy` waits for good for warps"), "{}", findings[1]);
        bench.launch("copy", [256, 256], [buffer; 2], 0);
        bench.succeed(1);
    }
}

#[test]
fn a_link_has_its_latency_and_its_bandwidth() {
    let cycles = |clusters, elements, link| {
        let mut bench = Bench::linked(&clustered(clusters), 2, link);
        let (input, channel) = (bench.filled(1..=elements), bench.channel(64, Some("kernel_output_ch0")));
        bench.plug("send", [64, 64], input, elements / 64, channel);
        bench.device = 1;
        let (out, channel) = (bench.empty(elements), bench.channel(64, Some("kernel_input_ch0")));
        bench.plug("receive", [64, 64], out, elements / 64, channel);
        let end = bench.succeed(2)[1].end;
        assert_eq!(bench.read(out), Vec::from_iter(1..=elements));
        end
    };
    let (near, far) = (cycles(1, 64, Link::new(10_000, 32)), cycles(1, 64, Link::new(15_000, 32)));
    assert_eq!(far - near, 5000);
    let (short, long) = (cycles(1, 1024, Link::new(500, 1)), cycles(1, 2048, Link::new(500, 1)));
    // The receiver then writes back 128 more lines, 32 at a time.
    assert!((long - short).abs_diff(1024 * 8 + 4 * 100) < 200, "{short}, {long}");
    assert!(cycles(2, 1024, Link::new(1, 32)) > 1024);
}

#[test]
fn an_end_of_a_link_has_one_direction() {
    let mut bench = Bench::linked(&Config::default(), 2, Link::default());
    assert!(bench.board.device(0).add_channel(Channel::new("c", 4, 1, Some("eth0"))).is_err());
    let (input, channel) = (bench.filled([1]), bench.channel(1, Some("kernel_input_ch0")));
    bench.plug("send", [1, 1], input, 1, channel);
    let finding = bench.run().remove(0).finding.unwrap();
    assert!(finding.message.starts_with("the channel `pairs` is an input, so") && names(&finding, "send"), "{finding}");
}

/// Adds up each warp's issues and stalls, as a timeline does, and insists that they leave no gap.
#[derive(Default)]
struct Timeline {
    ends: [u64; 32],
    at_channels: u64,
}

impl Observer for Timeline {
    fn observe(&mut self, cycle: u64, event: &Event<'_>) -> std::io::Result<()> {
        let (core, warp, from, until) = match *event {
            Event::Core(CoreEvent::Issue { core, warp, .. }) => (core, warp, cycle, cycle + 1),
            Event::Core(CoreEvent::Stall { core, warp, cause, from, until }) => {
                self.at_channels += if cause == Stall::Channel { until - from } else { 0 };
                (core, warp, from, until)
            }
            _ => return Ok(()),
        };
        assert_eq!(std::mem::replace(&mut self.ends[(8 * core + warp) as usize], until), from);
        Ok(())
    }

    fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        interest.stalls = true;
        interest
    }
}

#[test]
fn watching_every_cycle_changes_nothing_and_misses_none() {
    let story = |mut timeline: Option<&mut Timeline>| {
        let mut bench = Bench::new(&Config::default());
        let (input, out, channel) = (bench.filled(0..128), bench.empty(128), bench.channel(2, None));
        bench.plug("send", [128, 64], input, 1, channel);
        bench.plug("receive", [90, 30], out, 1, channel);
        bench.launch("reverse", [128, 32], [out, input], 1);
        bench.launch("copy", [64, 64], [Buffer::default(), input], 0);
        let mut console = sink();
        let options = timeline.iter_mut().fold(RunOptions::new(&mut console), |options, it| options.observer(*it));
        let options = &mut [options];
        while !matches!(bench.board.run(u64::MAX, options).unwrap(), Pause::Stuck) {}
        assert_eq!(bench.board.deadlock().len(), 1);
        bench.board.conclude(options).unwrap().remove(0)
    };
    let mut timeline = Timeline::default();
    let outcome = story(Some(&mut timeline));
    assert_eq!((&outcome, timeline.ends, outcome.findings.len()), (&story(None), [outcome.cycles; 32], 2));
    let mut stalls = outcome.clusters[0].warp_cycles.stalls();
    assert!(timeline.at_channels > 0 && stalls.any(|it| it == (Stall::Channel, timeline.at_channels)));
}
