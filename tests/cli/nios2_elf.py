#!/usr/bin/env python3
"""Turns a few lines of Nios II assembly into an ELF file, so that tests need no cross compiler.

Usage: nios2_elf.py OUTPUT.elf ADDRESS <SOURCE

Besides labels and the instructions below, with the manual's operand order, it knows:
    .word VALUE...        .ascii TEXT           .space BYTES
    .equ SYMBOL, VALUE    .size LABEL, BYTES    .flags E_FLAGS
    .section NAME, TEXT   .section NAME, @FILE  .mark SECTION, ADDRESS
The last three add sections that are not loaded. The entry point is _start, or else ADDRESS.
"""

import re
import struct
import sys
from pathlib import Path

IMMEDIATE = {"addi": 0x04, "andi": 0x0C, "ori": 0x14, "orhi": 0x34, "cmplti": 0x10, "muli": 0x24}
MEMORY = {
    "ldbu": 0x03,
    "stw": 0x15,
    "ldw": 0x17,
    "stwio": 0x35,
    "ldwio": 0x37,
    "stb": 0x05,
    "ldb": 0x07,
    "sth": 0x0D,
    "ldh": 0x0F,
    "ldhu": 0x0B,
}
BRANCH = {"bne": 0x1E, "beq": 0x26, "bge": 0x0E, "blt": 0x16, "bgeu": 0x2E, "bltu": 0x36}
DATA_CACHE = {"flushd": 0x3B, "flushda": 0x1B, "initd": 0x33, "initda": 0x13}
INSTRUCTION_CACHE = {"flushi": 0x0C, "initi": 0x29}
REGISTER = {
    "div": 0x25,
    "mul": 0x27,
    "add": 0x31,
    "sub": 0x39,
    "xor": 0x1E,
    "sll": 0x13,
    "sra": 0x3B,
    "cmpltu": 0x30,
}
NAMED_REGISTERS = {"zero": 0, "sp": 27, "ea": 29, "ra": 31}
FIXED = {"eret": 0xEF80083A, "ret": 0xF800283A, "nop": 0x0001883A}
CONTROL = {"status": 0, "estatus": 1, "ienable": 3}
EM_ALTERA_NIOS2 = 113
SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHN_ABS, GLOBAL, OBJECT = 1, 2, 3, 0xFFF1, 0x10, 1


def register(name):
    return NAMED_REGISTERS[name] if name in NAMED_REGISTERS else int(name[1:])


def i_type(op, a, b, immediate):
    return register(a) << 27 | register(b) << 22 | (immediate & 0xFFFF) << 6 | op


def r_type(opx, a="r0", b="r0", c="r0", immediate=0):
    return i_type(0x3A, a, b, register(c) << 11 | opx << 5 | immediate)


class Assembly:
    def __init__(self, base, source, labels):
        self.base, self.labels = base, labels
        self.code, self.flags, self.sizes, self.sections, self.absolute = b"", 0, {}, [], set()
        for line in re.split(r"[\n;]", source):
            label, name, rest = re.match(r"\s*(?:(\w+):)?\s*(\S*)\s*(.*)", line).groups()
            if label:
                labels[label] = self.here()
            if name.startswith("."):
                self.directive(name[1:], rest, re.split(r"\s*,\s*", rest.strip()))
            elif name:
                self.emit(*self.encode(name, *re.findall(r"[-\w]+", rest)))

    def here(self):
        return self.base + len(self.code)

    def value(self, text):
        return self.labels.get(text, 0) if re.match(r"[a-z_]", text) else int(text, 0)

    def emit(self, *words):
        self.code += b"".join(struct.pack("<I", word & 0xFFFFFFFF) for word in words)

    def encode(self, name, *operands):
        x, y, z = (*operands, None, None, None)[:3]
        if name in IMMEDIATE:
            return [i_type(IMMEDIATE[name], y, x, self.value(z))]
        if name in MEMORY:
            return [i_type(MEMORY[name], z, x, self.value(y))]
        if name in BRANCH:
            return [i_type(BRANCH[name], x, y, self.value(z) - self.here() - 4)]
        if name in REGISTER:
            return [r_type(REGISTER[name], y, z, x)]
        if name in DATA_CACHE:
            return [i_type(DATA_CACHE[name], y, "r0", self.value(x))]
        if name in INSTRUCTION_CACHE:
            return [r_type(INSTRUCTION_CACHE[name], x)]
        if name == "movia":
            value = self.value(y)
            return [i_type(0x34, "r0", x, value >> 16), i_type(0x14, x, x, value)]
        return [
            {
                "movi": lambda: i_type(0x04, "r0", x, self.value(y)),
                "br": lambda: i_type(0x06, "r0", "r0", self.value(x) - self.here() - 4),
                "call": lambda: self.value(x) >> 2 << 6,
                "callr": lambda: r_type(0x1D, x, c="ra"),
                "jmp": lambda: r_type(0x0D, x),
                "srli": lambda: r_type(0x1A, y, c=x, immediate=int(z)),
                "break": lambda: r_type(0x34, c="r30", immediate=int(x)),
                "rdctl": lambda: r_type(0x26, c=x, immediate=CONTROL[y]),
                "wrctl": lambda: r_type(0x2E, y, immediate=CONTROL[x]),
            }.get(name, lambda: FIXED[name])()
        ]

    def directive(self, name, rest, operands):
        if name == "word":
            self.emit(*map(self.value, operands))
        elif name == "ascii":
            text = rest.encode().decode("unicode_escape").encode("latin-1")
            self.code += text + bytes(-len(text) % 4)
        elif name == "space":
            self.code += bytes(int(rest, 0))
        elif name == "flags":
            self.flags = int(rest, 0)
        elif name == "equ":
            self.labels[operands[0]] = self.value(operands[1])
            self.absolute.add(operands[0])
        elif name == "size":
            self.sizes[operands[0]] = self.value(operands[1])
        elif name == "mark":
            self.sections.append((operands[0], self.value(operands[1]), bytes(4)))
        else:
            assert name == "section", name
            text = operands[1]
            data = Path(text[1:]).read_bytes() if text.startswith("@") else text.encode()
            self.sections.append((operands[0], 0, data))


def elf_file(assembly, machine=EM_ALTERA_NIOS2):
    names, body, headers = bytearray(1), bytearray(), [bytes(40)]
    start = 52 + 32

    def name_offset(name):
        names.extend(name.encode() + b"\0")
        return len(names) - len(name) - 1

    def add_section(name, kind, data, address=0, flags=0, link=0, entry_size=0):
        headers.append(
            struct.pack(
                "<10I",
                name,
                kind,
                flags,
                address,
                start + len(body),
                len(data),
                link,
                0,
                4,
                entry_size,
            )
        )
        body.extend(data + bytes(-len(data) % 4))

    add_section(name_offset(".text"), SHT_PROGBITS, assembly.code, assembly.base, flags=7)
    for name, address, data in assembly.sections:
        add_section(name_offset(name), SHT_PROGBITS, data, address)
    symbols = bytes(16) + b"".join(
        struct.pack(
            "<3I2BH",
            name_offset(name),
            address,
            assembly.sizes.get(name, 0),
            GLOBAL | (OBJECT if name in assembly.sizes else 0),
            0,
            SHN_ABS if name in assembly.absolute else 1,
        )
        for name, address in assembly.labels.items()
    )
    add_section(name_offset(".symtab"), SHT_SYMTAB, symbols, link=len(headers) + 1, entry_size=16)
    add_section(name_offset(".strtab"), SHT_STRTAB, bytes(names))
    base, size = assembly.base, len(assembly.code)
    header = (
        b"\x7fELF\1\1\1"
        + bytes(9)
        + struct.pack(
            "<2H5I6H",
            2,
            machine,
            1,
            assembly.labels.get("_start", base),
            52,
            start + len(body),
            assembly.flags,
            52,
            32,
            1,
            40,
            len(headers),
            len(headers) - 1,
        )
    )
    segment = struct.pack("<8I", 1, start, base, base, size, size, 7, 4)
    return header + segment + body + b"".join(headers)


def main():
    base, source, labels = int(sys.argv[2], 0), sys.stdin.read(), {}
    Assembly(base, source, labels)  # The first pass finds the labels.
    with open(sys.argv[1], "wb") as output:
        output.write(elf_file(Assembly(base, source, labels)))


if __name__ == "__main__":
    main()
