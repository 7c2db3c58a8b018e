"""Tablets, dashboards and shoes that drive a real server over loopback, all on one event loop."""

import asyncio
import time
import uuid
from contextlib import suppress
from random import Random

import aiohttp
import orjson

from hardware.simulators import BeeTekShoe
from service.games.cards import DECK

ACTIONS_A_ROUND = 37  # 25 cards dealt, about 6 drawn, and about 6 taps


class Screen:
    """A Socket.IO client over a websocket, cut down to cost the shared cores as little as it can."""

    def __init__(self, http, token, event, message):
        self.http, self.token, self.watch = http, token, [event, message]
        self.latest, self.heard, self.messages = None, asyncio.Event(), 0

    async def connect(self, *, read=True):
        self.socket = await self.http.ws_connect("/socket.io/?EIO=4&transport=websocket")
        await self.socket.receive()
        await self.socket.send_str("40" + orjson.dumps({"token": self.token}).decode())
        assert (await self.socket.receive()).data.startswith("40"), "the socket was refused"
        await self.socket.send_str("42" + orjson.dumps(self.watch).decode())
        if read:
            self.heard.clear()
            self.reader = asyncio.create_task(self._read(self.socket))
            await self.heard.wait()
        return self

    async def _read(self, socket):
        async for message in socket:
            if message.data == "2":
                await socket.send_str("3")
            elif message.type == aiohttp.WSMsgType.TEXT and message.data.startswith("42"):
                self.heard_s, self.latest = time.perf_counter(), orjson.loads(message.data[2:])[1]
                self.messages += 1
                self.heard.set()

    async def close(self):
        await self.socket.close()


class Tablet(Screen):
    """A dealer at a full table. Each tap or card is timed until its effect arrives on this tablet's socket."""

    def __init__(self, http, token, table, port):
        super().__init__(http, token, "watch", {"table": table})
        self.table, self.port, self.rng = table, port, Random(table)
        self.pause_s, self.reconnect_chance, self.times_ms, self.reconnections = 1.0, 0.0, [], 0
        self.abandoned, self.is_hurrying = [], True

    async def _timed(self, act):
        await asyncio.sleep(self.rng.expovariate(1 / self.pause_s))
        if self.rng.random() < self.reconnect_chance:
            await self._reconnect()
        seq, began_s = self.latest["seq"], time.perf_counter()
        await act()
        async with asyncio.timeout(60):
            while self.latest["seq"] <= seq:
                self.heard.clear()
                await self.heard.wait()
        self.times_ms.append((self.heard_s - began_s) * 1000)

    async def _reconnect(self):
        """Half the time the old line just falls silent, as when Wi-Fi drops."""
        self.reader.cancel()
        for socket in self.abandoned:
            with suppress(aiohttp.ClientError):
                await socket.close()
        if self.rng.random() < 0.5:
            self.abandoned = [self.socket]
        else:
            await self.close()
        self.reconnections += 1
        await self.connect()

    async def tap(self, kind, **fields):
        async def post():
            body = {"id": uuid.uuid4().hex, "type": kind} | fields
            headers = {"Authorization": f"Bearer {self.token}"}
            async with self.http.post(f"/api/tables/{self.table}/commands", json=body, headers=headers) as reply:
                assert reply.status == 200, await reply.text()
                await reply.read()

        await self._timed(post)

    async def pull(self, card):
        async def write():
            self.port.write(BeeTekShoe().pull(card))

        await self._timed(write)

    async def play(self):
        # Tables start at different points of their first round, as on a real floor.
        pause_s, hurry = self.pause_s, self.rng.randrange(ACTIONS_A_ROUND + 7)
        async for _ in self._actions():
            self.pause_s = self.pause_s if hurry < 0 else pause_s if hurry == 0 else 0.2
            hurry -= 1
            self.is_hurrying = hurry >= 0

    async def _actions(self):
        yield
        for seat in range(1, 8):
            yield await self.tap("wager", seat=seat, ante=1000, first3=500)
        while True:
            deck = self.rng.sample(DECK, 32)
            for card in deck[:25]:
                yield await self.pull(card)
            for seat in range(1, 8):
                if self.rng.random() < 0.84:
                    yield await self.pull(deck[24 + seat])
                else:
                    yield await self.tap("decide", seat=seat, decision=self.rng.choice(("fold", "stand")))
            yield await self.tap("reveal")
            for seat in self.latest["seats"]:
                if seat["question"]:
                    yield await self.tap("discard", seat=seat["seat"], card=self.rng.choice(seat["choices"]))
            yield await self.tap("finish")
            yield await self.tap("repeat_wagers")


def session(url):
    return aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar())
