"""A real server, and a relay in front of it that loses answers and connections."""

import os
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("TILEWRIGHT_BINARY", CHECKOUT / "target/debug/tilewright")


class Server:
    def __init__(self, folder: Path, *flags: str) -> None:
        self.flags = ["--database", f"sqlite://{folder}/games.db", *flags]
        self.address = "127.0.0.1:0"
        self.start()

    def start(self) -> None:
        command, settings = [BINARY, "--listen", self.address, *self.flags], {"RUST_LOG": "off"}
        self.process = subprocess.Popen(command, env=settings, stdout=subprocess.PIPE, text=True)
        with self.process.stdout as greeting:
            self.url = greeting.readline().split()[2]
        self.address = self.url.removeprefix("http://").rstrip("/")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Relay:
    """Passes bytes both ways, but hangs up in place of each of the next `losses` answers."""

    def __init__(self, server: Server) -> None:
        self.losses = 0
        self._port, self._sockets = int(server.address.split(":")[1]), []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [client, server]
                for ends in (client, server, False), (server, client, True):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source: socket.socket, sink: socket.socket, is_answer: bool) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if is_answer and self.losses:
                    self.losses -= 1
                    break
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self) -> None:
        for own in list(self._sockets):
            with suppress(OSError):
                own.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self.cut()
        for own in [self._listener, *self._sockets]:
            own.close()
