"""Checks the AXI rules on m_axi in every cycle, and that each burst is as config.toml says."""

import tomllib
from collections import deque
from pathlib import Path
from typing import Any

from cocotb.triggers import RisingEdge

SETTINGS = tomllib.loads((Path(__file__).parent.parent / "config.toml").read_text())

ADDRESS = ("addr", "len", "cache", "prot")
PAYLOADS = {"ar": ADDRESS, "aw": ADDRESS, "w": ("data", "strb", "last"), "r": ("last",), "b": ()}


class Rules:
    def __init__(self, dut: Any) -> None:
        self.dut = dut
        self.transfers = dict.fromkeys(PAYLOADS, 0)
        self._waiting: dict[str, dict[str, int] | None] = {}
        self._beats_to_read = 0
        # What WLAST must be by AW, and what it was. Either channel may run ahead.
        self._due: deque[bool] = deque()
        self._seen: deque[bool] = deque()

    @property
    def is_quiet(self) -> bool:
        """No burst is on offer or has begun without ending."""
        is_open = self._beats_to_read or self._due or self._seen or any(self._waiting.values())
        return not is_open and self.transfers["aw"] == self.transfers["b"]

    async def watch(self) -> None:
        while True:
            await RisingEdge(self.dut.aclk)
            for channel, names in PAYLOADS.items():
                offer = {name: self._get(channel, name) for name in names} if self._get(channel, "valid") else None
                assert self._waiting.pop(channel, None) in (None, offer), f"{channel} changed before it was taken"
                if offer is not None and self._get(channel, "ready"):
                    self._transfer(channel, offer)
                else:
                    self._waiting[channel] = offer

    def _get(self, channel: str, name: str) -> int:
        return int(getattr(self.dut, f"m_axi_{channel}{name}").value)

    def _transfer(self, channel: str, payload: dict[str, int]) -> None:
        self.transfers[channel] += 1
        if channel in ("ar", "aw"):
            beats = payload["len"] + 1
            assert beats <= SETTINGS["axi_burst_beats"], f"a burst has {beats} beats"
            assert payload["addr"] % 4096 + beats * SETTINGS["axi_bytes"] <= 4096, "a burst crosses 4 KiB"
            found = payload["addr"] >> 32, payload["cache"], payload["prot"]
            assert found == tuple(SETTINGS[f"axi_{name}"] for name in ("address_high", "cache", "prot"))
            if channel == "ar":
                self._beats_to_read += beats
            else:
                self._due.extend(beat == beats - 1 for beat in range(beats))
        elif channel == "w":
            self._seen.append(bool(payload["last"]))
        elif channel == "r":
            self._beats_to_read -= 1
        while self._due and self._seen:
            assert self._due.popleft() == self._seen.popleft(), "WLAST does not mark the last beat"
