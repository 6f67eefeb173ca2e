"""The API as PyOpenCL uses it, and the extensions that the oracle lacks. It needs two devices."""

import unittest
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.scan
from common import CHANNELS, CONTEXT, OTHER, QUEUE, TWICE, buffer, build, numbers, read
from numpy.testing import assert_array_equal

STATUS = cl.command_execution_status


class Buffers(unittest.TestCase):
    def test_two_devices_work_on_halves_of_one_buffer(self) -> None:
        whole, twice = buffer(numbers()), build(TWICE).twice
        halves = [whole.get_sub_region(start, 512) for start in [0, 512]]
        events = [twice(queue, [128], None, half) for queue, half in zip([QUEUE, OTHER], halves, strict=True)]
        twice(OTHER, [256], None, whole, wait_for=events).wait()
        self.assertEqual(events[0].profile.start, events[1].profile.start)
        assert_array_equal(read(whole), 4 * numbers())

    def test_two_devices_keep_each_others_writes_to_one_buffer(self) -> None:
        source = """
            kernel void every_other(global char *it, int first, int delay) {
              for (volatile int i = 0; i < delay; i++);
              it[2 * get_global_id(0) + first] = first;
            }
            kernel void idle(global char *it) { for (volatile int i = 0; i < 2000; i++); }
            kernel void cast(global const int *it) { *(global int *)it = 7; }"""
        program, it = build(source), buffer(-numbers())
        for first, queue in enumerate([QUEUE, OTHER]):
            program.every_other(queue, [512], None, it, np.int32(first), np.int32(50 * first))
        program.idle(cl.CommandQueue(CONTEXT, QUEUE.device), [1], None, it).wait()
        OTHER.finish()
        assert_array_equal(read(it).view(np.int8), [0, 1] * 512)
        program.cast(OTHER, [1], None, it).wait()
        self.assertEqual(read(it)[0], 7)

    def test_a_new_buffer_gets_nothing_that_one_device_left(self) -> None:
        alone = cl.Context([QUEUE.device])
        cl.Buffer(alone, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers(1 << 20)).release()
        it = cl.Buffer(CONTEXT, cl.mem_flags.READ_WRITE, 4 << 20)
        clear = build("kernel void k(global int *it) { it[1024 * get_global_id(0) + 1] = 0; }").k
        clear(OTHER, [1024], None, it).wait()
        assert_array_equal(read(it)[1::1024], 0)

    def test_maps_agree_with_kernels(self) -> None:
        for flag in [cl.mem_flags.COPY_HOST_PTR, cl.mem_flags.USE_HOST_PTR]:
            host = numbers()
            it = buffer(host, flag)
            build(TWICE).twice(QUEUE, [256], None, it)
            view, _ = cl.enqueue_map_buffer(QUEUE, it, cl.map_flags.READ | cl.map_flags.WRITE, 40, [5], np.int32)
            assert_array_equal(view, [20, 22, 24, 26, 28])
            self.assertEqual(np.shares_memory(view, host), flag == cl.mem_flags.USE_HOST_PTR)
            view[1] = -1
            view.base.release(QUEUE)
            assert_array_equal(read(it)[9:13], [18, 20, -1, 24])

    def test_copies_and_fills(self) -> None:
        source, target, expected = buffer(numbers(600_000)), buffer(numbers(600_000)), numbers(600_000)
        cl.enqueue_fill_buffer(QUEUE, target, np.array([7, 8], np.int32), 8, 2_000_000)
        cl.enqueue_copy(QUEUE, target, source, byte_count=1_200_000, src_offset=4, dst_offset=40)
        expected[2:500_002] = [7, 8] * 250_000
        expected[10:300_010] = numbers(300_001)[1:]
        assert_array_equal(read(target), expected)

    def test_boxes(self) -> None:
        cube, box, small = buffer(numbers(512)), buffer(np.zeros(24, np.int32)), np.zeros((2, 3, 4), np.int32)
        sides: dict[str, Any] = {"region": (16, 3, 2)}
        cl.enqueue_copy(QUEUE, box, cube, src_origin=(4, 2, 3), dst_origin=(0, 0, 0), src_pitches=(32, 256), **sides)
        sides |= {"host_origin": (0, 0, 0), "buffer_origin": (16, 5, 6), "buffer_pitches": (32, 256)}
        cl.enqueue_copy(QUEUE, cube, read(box), **sides)
        cl.enqueue_copy(QUEUE, small, cube, **sides)
        assert_array_equal(small, numbers(512).reshape(8, 8, 8)[3:5, 2:5, 1:5])
        assert_array_equal(small, read(cube).reshape(8, 8, 8)[6:, 5:, 4:])

    def test_arrays_reductions_and_scans(self) -> None:
        array = cl.array.to_device(QUEUE, numbers(1000))
        self.assertEqual(cl.array.sum(3 * array + array).get(), 4 * numbers(1000).sum())
        assert_array_equal(cl.array.cumsum(array).get(), numbers(1000).cumsum())


class Events(unittest.TestCase):
    def test_nothing_blocks_until_the_host_waits(self) -> None:
        gate, it, values = cl.UserEvent(CONTEXT), buffer(numbers()), numbers()
        build(TWICE).twice(QUEUE, [256], None, it, wait_for=[gate])
        copy = cl.enqueue_copy(QUEUE, values, it, is_blocking=False)
        QUEUE.flush()
        self.assertEqual((copy.command_execution_status, values[1]), (STATUS.SUBMITTED, 1))
        gate.set_status(STATUS.COMPLETE)
        while copy.command_execution_status != STATUS.COMPLETE:
            pass
        assert_array_equal(values, 2 * numbers())

    def test_a_failed_event_fails_what_waits_for_it(self) -> None:
        gate, it = cl.UserEvent(CONTEXT), buffer(numbers())
        event = build(TWICE).twice(QUEUE, [256], None, it, wait_for=[gate])
        gate.set_status(-1)
        self.assertRaisesRegex(cl.Error, "EVENTS_IN_WAIT_LIST", event.wait)
        assert_array_equal(read(it), numbers())

    def test_profiles_are_in_cycles(self) -> None:
        loop = build("kernel void loop(int n) { for (volatile int i = 0; i < n; i++); }").loop
        events = [loop(QUEUE, [1], None, np.int32(count)) for count in [1, 100, 200, 300]]
        QUEUE.finish()
        a, b, c = (it.profile.end - it.profile.start for it in events[1:])
        self.assertTrue(c - b == b - a > 100, (a, b, c))
        self.assertTrue(events[0].profile.queued == events[3].profile.queued < events[3].profile.start)
        self.assertEqual(events[2].profile.end, events[3].profile.start)


class Extensions(unittest.TestCase):
    def test_sub_groups(self) -> None:
        x, lane = numbers(24).reshape(3, 8) ** 2 % 31, numbers(8)
        cases = {
            "get_sub_group_id() * 100 + get_sub_group_local_id()": numbers(3)[:, None] * 100 + lane,
            "get_num_sub_groups() * get_sub_group_size()": 24 + 0 * x,
            "intel_sub_group_shuffle((float4)(0, 1, x, 3), x % 8).z": np.take_along_axis(x, x % 8, 1),
            "intel_sub_group_shuffle_xor((long)x << 32, 5) >> 32": x[:, lane ^ 5],
            "intel_sub_group_shuffle_down(x, -x, 3)": np.hstack([x, -x])[:, 3:11],
            "intel_sub_group_shuffle_up(-x, x, 3)": np.hstack([-x, x])[:, 5:13],
            "sub_group_broadcast(x, 2)": x[:, [2] * 8],
            "sub_group_scan_exclusive_add(x)": x.cumsum(1) - x,
            "sub_group_scan_inclusive_max((float)x)": np.maximum.accumulate(x, 1),
            "sub_group_reduce_min(x) + sub_group_any(x == 0) - sub_group_all(x > 1)": (x.min(1) + [1, -1, -1])[:, None]
            + 0 * x,
            "intel_sub_group_block_read2((global uint *)in).y": x[[1] * 3],
        }
        body = "".join(f"out[{24 * row} + get_global_id(0)] = {text};" for row, text in enumerate(cases))
        kernel = build(f"kernel void k(global int *out, global int *in) {{ int x = in[get_global_id(0)]; {body} }}").k
        out, given = buffer(numbers(24 * len(cases))), buffer(x)
        kernel(QUEUE, [24], [24], out, given)
        for (text, expected), found in zip(cases.items(), read(out).reshape(-1, 3, 8), strict=True):
            assert_array_equal(found, expected, text)

    def test_channels_within_a_device(self) -> None:
        source = """
            channel int lanes[2] __attribute__((depth(3)));
            kernel void send(global int *in) { write_channel_intel(lanes[1], in[get_global_id(0)]); }
            kernel void receive(global int *out) { out[get_global_id(0)] = read_channel_intel(lanes[1]); }
            kernel void stuff(global int *out) {
              for (int i = 0; i < 4; i++) out[i] = write_channel_nb_intel(lanes[0], 10 + i);
            }
            kernel void drain(global int *out) {
              for (int i = 0; i < 4; i++) {
                bool valid;
                int x = read_channel_nb_intel(lanes[0], &valid);
                out[i] = valid ? x : -1;
              }
            }"""
        program, given, out = build(CHANNELS + source), buffer(numbers()), buffer(0 * numbers())
        program.send(cl.CommandQueue(CONTEXT, QUEUE.device), [256], [32], given)
        program.receive(QUEUE, [256], None, out)
        assert_array_equal(read(out), numbers())
        for kernel, expected in [(program.stuff, [1, 1, 1, 0]), (program.drain, [10, 11, 12, -1])]:
            kernel(QUEUE, [1], None, out)
            assert_array_equal(read(out)[:4], expected)


unittest.main()
