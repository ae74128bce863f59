import socket

from socialrl.web.server import listen

from support import socialrl


def test_a_connection_sends_each_answer_without_waiting():
    with listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_in_use_is_explained(tmp_path):
    with listen("127.0.0.1", 0) as taken:
        done = socialrl("serve", "--port", taken.getsockname()[1], "--data", tmp_path, status=2)
    assert "--port" in done.stderr
