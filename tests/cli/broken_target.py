#!/usr/bin/env python3
"""Listens on a Unix socket, answers whatever comes first with the text given, and hangs up.

Usage: broken_target.py SOCKET TEXT
"""

import contextlib
import socket
import sys

with socket.socket(socket.AF_UNIX) as listener:
    listener.bind(sys.argv[1])
    listener.listen()
    link, _ = listener.accept()
    with link, contextlib.suppress(ConnectionError):
        link.recv(4096)
        link.sendall(sys.argv[2].encode())
        link.shutdown(socket.SHUT_WR)
        while link.recv(4096):
            pass
