"""The guard's rule is tested on its own, so that no socket is ever pointed at another host."""

import socket

import pytest

from tests.conftest import _refuse


def test_the_guard_is_in_place():
    assert (socket.getaddrinfo.__name__, socket.socket.connect.__name__) == ("guarded_look_up", "guarded_connect")


def test_it_lets_only_loopback_through():
    for host in ("127.0.0.1", "::1", "localhost"):
        _refuse(host)
    with pytest.raises(ConnectionRefusedError, match="only connect to loopback"):
        _refuse("nothing.invalid")
