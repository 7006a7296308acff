"""What the workloads must print, worked out with Python's library and OpenSSL.

Usage: python3 workload_models.py MODEL ARGUMENTS...
"""

import hashlib
import struct
import subprocess
import sys
import zlib


def numbers_on_stdin():
    return [int(word, 0) for word in sys.stdin.read().replace(",", " ").split()]


def matmul(order):
    """Reads both matrices."""
    cells = numbers_on_stdin()
    rows = [cells[at : at + order] for at in range(0, 2 * order * order, order)]
    for row in rows[:order]:
        columns = zip(*rows[order:], strict=True)
        sums = (sum(a * b for a, b in zip(row, column, strict=True)) for column in columns)
        print("".join(f"{total % 2**32:08x}" for total in sums))


def distances(nodes):
    """Reads the weights. This is Bellman and Ford's algorithm, not the workload's."""
    weights = numbers_on_stdin()[: nodes * nodes]
    edges = [(*divmod(at, nodes), weight) for at, weight in enumerate(weights) if weight]
    best = [0] + [2**32 - 1] * (nodes - 1)
    for _ in range(nodes):
        for source, target, weight in edges:
            best[target] = min(best[target], best[source] + weight)
    print("\n".join(f"{distance:08x}" for distance in best))


def chain(repeats):
    record, digest = bytes(256), bytes(20)
    for _ in range(repeats):
        openssl = ["openssl", "enc", "-aes-128-ecb", "-nopad", "-K", digest[:16].hex()]
        record = subprocess.run(openssl, input=record, capture_output=True, check=True).stdout
        words = struct.unpack(">64i", record[:-4] + struct.pack(">I", zlib.crc32(record)))
        record = struct.pack(">64i", *sorted(words))
        digest = hashlib.sha1(record).digest()
    print(digest.hex())


def random_numbers(seed, count):
    """The example rand() of the C standard."""
    for _ in range(count):
        seed = (seed * 1103515245 + 12345) % 2**32
        print(seed // 65536 % 32768)


class Single:
    """Rounding a double's sum or product once more gives exactly what a float's would be."""

    @staticmethod
    def of(number):
        return struct.unpack("f", struct.pack("f", number))[0]

    rounded = of

    @classmethod
    def times(cls, a, b):
        return cls.of(a * b)

    @staticmethod
    def stored(number):
        return struct.pack(">f", number).hex()

    @classmethod
    def thousandths(cls, number):
        return int(cls.times(number, 1000))


class Fixed:
    @staticmethod
    def of(number):
        return round(number * 65536)

    @staticmethod
    def rounded(number):
        return number

    @staticmethod
    def times(a, b):
        return a * b >> 16

    @staticmethod
    def stored(number):
        return struct.pack("<i", number).hex()

    @classmethod
    def thousandths(cls, number):
        return cls.times(number, 1000)


def closed_loop(real, loops, load):
    """Yields each loop's speed and drive."""
    speed = integral = 0
    for loop in range(loops):
        error = real.rounded(real.of(2000) - speed)
        next_integral = real.rounded(integral + real.times(real.of(0.02), error))
        wanted = real.rounded(real.times(real.of(0.1), error) + next_integral)
        drive = min(max(wanted, 0), real.of(100))
        if (wanted - drive) * error <= 0:
            integral = next_integral
        yield speed, drive
        steady = real.rounded(real.times(real.of(30), drive) - real.of(load if loop >= 30 else 0))
        speed = real.rounded(speed + real.times(real.of(0.1), real.rounded(steady - speed)))


NUMBERS_OF_BOARD = {"mpc565": Single, "de0-nano": Fixed}


def controller_console(board, loops, load):
    real = NUMBERS_OF_BOARD[board]
    for pair in closed_loop(real, loops, load):
        print(*(f"{real.thousandths(number) / 1000:.3f}" for number in pair))


def controller_commands(board, loops, load):
    real = NUMBERS_OF_BOARD[board]
    print("".join(real.stored(drive) for _, drive in closed_loop(real, loops, load)))


def as_stored(board, number):
    """For --set: the word that holds this number."""
    real = NUMBERS_OF_BOARD[board]
    order = "big" if real is Single else "little"
    print(hex(int.from_bytes(bytes.fromhex(real.stored(real.of(number))), order)))


if __name__ == "__main__":
    arguments = [int(word) if word.lstrip("-").isdigit() else word for word in sys.argv[2:]]
    globals()[sys.argv[1]](*arguments)
