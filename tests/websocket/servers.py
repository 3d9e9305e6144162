"""Redis and two replicas with a key, one more with TLS, and nginx before the first two."""

import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEYDAN = str(ROOT / "target/debug/meydan")
ORIGIN = "https://club.example"
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout key.pem -out cert.pem"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Servers(ExitStack):
    def start(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        (self.folder / "secret").write_text("s" * 32)
        self.output_of(*CERTIFICATE.split())
        redis = free_port()
        self.launch(redis, "redis-server", "--bind", "127.0.0.1", "--port", str(redis), "--appendonly", "yes")
        usual = [f"--redis-url=redis://127.0.0.1:{redis}", "--jwt-secret-file=secret"]
        self.plain = self.serve(*usual, f"--cors-origin={ORIGIN}")
        self.other = self.serve(*usual)
        self.tls = self.serve(*usual, "--tls-cert=cert.pem", "--tls-key=key.pem")
        self.nginx = self.start_nginx()

    def serve(self, *flags):
        port = free_port()
        self.launch(port, MEYDAN, "serve", f"--listen=127.0.0.1:{port}", "--log-level=trace", *flags)
        return port

    def start_nginx(self):
        """With the file in `deploy/` as it is, but for its addresses."""
        port = free_port()
        replicas = "".join(f"server 127.0.0.1:{each};" for each in (self.plain, self.other))
        site = (ROOT / "deploy/nginx.conf").read_text()
        site = site.replace("server meydan:50051;", replicas).replace(
            "listen 50051", f"listen 127.0.0.1:{port}"
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        # As root, it would look for a group that Debian lacks.
        alone = "daemon off; master_process off; user nobody nogroup; pid nginx.pid; events {}"
        (self.folder / "nginx.conf").write_text(f"{alone} http {{ access_log off; {folders}\n{site}}}")
        self.launch(port, "nginx", "-p", str(self.folder), "-c", "nginx.conf", "-e", "stderr")
        return port

    def launch(self, port, *command):
        log = self.enter_context((self.folder / f"{port}.log").open("w"))
        process = self.enter_context(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log))
        self.callback(process.kill)
        deadline = time.monotonic() + 60
        while process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.02)
        raise AssertionError(f"{command[0]} did not start: {self.log(port)}")

    def log(self, port):
        return (self.folder / f"{port}.log").read_text()

    def token(self, *flags):
        return self.output_of(MEYDAN, "token", "--jwt-secret-file=secret", *flags).strip()

    def output_of(self, *command):
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout
