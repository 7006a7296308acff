#!/usr/bin/env python3
"""Assembles a program for the architecture of tests/toy/arch.h, from address 0.

Usage: toy_elf.py OUTPUT.elf <SOURCE

A line has a label, an instruction or both, and may end in a comment. Besides the instructions, it
knows `.org ADDRESS`, `.half VALUE`, `.word VALUE...` and `.size LABEL, BYTES`.
"""

import struct
import sys
from collections import defaultdict

from nios2_elf import elf_file

# The opcode and the operands: registers, an immediate, or a branch target.
INSTRUCTIONS = {
    "add": (1, "dab"),
    "xor": (2, "dab"),
    "movs": (3, "di"),
    "bnz": (4, "dt"),
    "jr": (5, "a"),
    "addi": (6, "di"),
    "halt": (7, ""),
    "movw": (8, "di"),
    "ldw": (9, "dai"),
    "stw": (10, "dai"),
    "call": (11, "t"),
    "sth": (12, "dai"),
    "bne": (13, "dat"),
}
REGISTER_SHIFTS = {"d": 4, "a": 8, "b": 12}
EM_TOY = 0x7070


class Assembly:
    def __init__(self, source, labels):
        self.base, self.flags, self.sections, self.absolute = 0, 0, [], set()
        self.code, self.labels, self.sizes = bytearray(), labels, {}
        for line in source.splitlines():
            label, _, statement = line.split("#")[0].rpartition(":")
            if label:
                labels[label.strip()] = len(self.code)
            if statement.strip():
                self.add(*statement.replace(",", " ").split())

    def value(self, text):
        return int(text, 0) if text[0] in "-0123456789" else self.labels[text]

    def add(self, name, *operands):
        if name == ".org":
            self.code += bytes(self.value(operands[0]) - len(self.code))
        elif name == ".size":
            self.sizes[operands[0]] = self.value(operands[1])
        elif name in (".half", ".word"):
            for operand in operands:
                self.code += struct.pack("<H" if name == ".half" else "<I", self.value(operand))
        else:
            self.add_instruction(*INSTRUCTIONS[name], operands)

    def add_instruction(self, opcode, kinds, operands):
        word, length = opcode, 4 if opcode >= 8 else 2
        for kind, operand in zip(kinds, operands, strict=True):
            if kind in REGISTER_SHIFTS:
                word |= int(operand[1:]) << REGISTER_SHIFTS[kind]
            else:
                word |= (self.value(operand) - (len(self.code) if kind == "t" else 0)) << 4 * length
        self.code += (word % (1 << 8 * length)).to_bytes(length, "little")


def main():
    source, labels = sys.stdin.read(), defaultdict(int)
    Assembly(source, labels)  # The first pass finds the labels.
    with open(sys.argv[1], "wb") as output:
        output.write(elf_file(Assembly(source, labels), EM_TOY))


main()
