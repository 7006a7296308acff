#!/usr/bin/env python3
"""A PowerPC target that speaks GDB's remote protocol as other stubs do.

Usage: dialect_target.py SOCKET [HABIT...]

It runs $FLIPSIM_PROGRAM on flipsim's own server, and rewrites the packets. The habits:

  described   target.xml, in two files. As in QEMU, `g` has only the core, and the rest need `p`.
  wide        With `described`: the core's registers have 64 bits, and GDB's historic names.
  reversed    With `described`: the core's registers are numbered from xer down to r0.
  core-only   No description, and `g` has only the core.
  short-g     No description, and `g` ends after r31.
  no-P        Registers can only be written with `G`.
  terse       Memory and descriptions come a few bytes at a time.
  empty-O     An empty `O` comes before each stop.
  file-io     The console is written with `Fwrite`.
  call=TEXT   Sends `FTEXT` before it first runs, and appends the answer to calls.txt. What the
              debugger has then stored at BUFFER is appended too.
  xml=TEXT    target.xml is this text.
"""

import contextlib
import os
import re
import socket
import subprocess
import sys

HABITS = sys.argv[2:]
BUFFER = 0xB0000000
CORE = [f"r{number}" for number in range(32)] + ["pc", "msr", "cr", "lr", "ctr", "xer"]
FLOATS = [f"f{number}" for number in range(32)] + ["fpscr"]
DEFAULT = CORE[:32] + FLOATS[:32] + CORE[32:] + ["fpscr"]
HISTORIC = {"msr": "ps", "cr": "cnd", "ctr": "cnt"} if "wide" in HABITS else {}

NUMBERS = {name: number for number, name in enumerate(DEFAULT)}
IN_G = CORE[:32] if "short-g" in HABITS else CORE if "core-only" in HABITS else DEFAULT
if "described" in HABITS:
    NUMBERS.update({name: 71 + number for number, name in enumerate(FLOATS)})
    if "reversed" in HABITS:
        NUMBERS.update({name: number for number, name in enumerate(reversed(CORE))})
    IN_G = sorted(CORE, key=NUMBERS.get)
NAMES = {number: name for name, number in NUMBERS.items()}


def values_of(key):
    return [habit[len(key) :] for habit in HABITS if habit.startswith(key)]


def own_digits(name):
    return 16 if name in FLOATS[:32] else 8


def digits(name):
    return 16 if "wide" in HABITS and name in CORE else own_digits(name)


def feature(title, names):
    text, following = f'<feature name="org.gnu.gdb.power.{title}"><!-- $#}}* -->', 0
    for name in names:
        regnum = "" if NUMBERS[name] == following else f' regnum="{NUMBERS[name]}"'
        text += f'<reg name="{HISTORIC.get(name, name)}" bitsize="{4 * digits(name)}"{regnum}/>'
        following = NUMBERS[name] + 1
    return text + "</feature>"


FILES = dict(("target.xml", text) for text in values_of("xml="))
if "described" in HABITS:
    FILES = {
        "target.xml": '<?xml version="1.0"?><!DOCTYPE target SYSTEM "gdb-target.dtd"><target>'
        f'<xi:include href="core.xml"/>{feature("fpu", FLOATS)}</target>',
        "core.xml": feature("core", CORE),
    }


class Link:
    def __init__(self, connection):
        self.connection, self.pending = connection, ""

    def send(self, payload):
        self.connection.sendall(f"+${payload}#{sum(payload.encode()) % 256:02x}".encode())

    def receive(self):
        while not (packet := re.search(r"\$([^#]*)#..", self.pending)):
            piece = self.connection.recv(65536)
            if not piece:
                raise ConnectionError
            self.pending += piece.decode()
        self.pending = self.pending[packet.end() :]
        return packet[1]

    def ask(self, payload):
        self.send(payload)
        return self.receive()


def read_register(name):
    return server.ask(f"p{DEFAULT.index(name):x}").zfill(digits(name))


def write_register(name, value):
    return server.ask(f"P{DEFAULT.index(name):x}={value[-own_digits(name) :]}")


def read_file(name, offset, length):
    if name not in FILES:
        return "E00"
    part = FILES[name][offset : offset + min(length, 61 if "terse" in HABITS else length)]
    mark = "m" if offset + len(part) < len(FILES[name]) else "l"
    return mark + re.sub(r"[$#}*]", lambda special: "}" + chr(ord(special[0]) ^ 0x20), part)


def call(request, data=""):
    """Gives the answer, and the digits of what is then at BUFFER."""
    packet = client.ask("F" + request)
    while not packet.startswith("F"):
        address, length, *value = re.split("[,:]", packet[1:])
        start = 2 * (int(address, 16) - BUFFER)
        if start < 0:
            packet = client.ask("E0e")
        elif value:
            data = data[:start] + value[0]
            packet = client.ask("OK")
        else:
            packet = client.ask(data[start : start + 2 * int(length, 16)])
    return packet, data


def resume(packet):
    while calls:
        with open("calls.txt", "a") as log:
            print(*filter(None, call(calls.pop(0))), file=log)
    stop = server.ask(packet)
    while stop.startswith("O"):
        if "file-io" in HABITS:
            call(f"write,1,{BUFFER:x},{len(stop) // 2:x}", stop[1:])
        else:
            client.send(stop)
        stop = server.receive()
    if "empty-O" in HABITS:
        client.send("O")
    return stop


def answer(packet):
    kind, rest = packet[0], packet[1:]
    if packet.startswith("qSupported"):
        return "PacketSize=400" + (";qXfer:features:read+" if FILES else "")
    if part := re.fullmatch(r"qXfer:features:read:(.*):(\w+),(\w+)", packet):
        return read_file(part[1], int(part[2], 16), int(part[3], 16))
    if kind == "g":
        return "".join(map(read_register, IN_G))
    if kind == "G":
        for name in IN_G:
            write_register(name, rest[: digits(name)])
            rest = rest[digits(name) :]
        return "OK"
    if kind == "p":
        return "" if "core-only" in HABITS else read_register(NAMES[int(rest, 16)])
    if kind == "P":
        number, value = rest.split("=")
        return "" if "no-P" in HABITS else write_register(NAMES[int(number, 16)], value)
    if kind == "m" and "terse" in HABITS:
        return server.ask(packet)[:2]
    return resume(packet) if kind in "cs" else server.ask(packet)


calls = values_of("call=")
command = [os.environ["FLIPSIM"], "run", os.environ["FLIPSIM_PROGRAM"], "--gdb=0", "--wait=600"]
with (
    subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process,
    socket.socket(socket.AF_UNIX) as listener,
):
    port = int(re.search(rb"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
    with (
        socket.create_connection(("127.0.0.1", port)) as inner,
        contextlib.suppress(ConnectionError, TimeoutError),
    ):
        listener.bind(sys.argv[1])
        listener.listen()
        listener.settimeout(600)
        server, client = Link(inner), Link(listener.accept()[0])
        while True:
            client.send(answer(client.receive()))
