"""Puts TLS and a SASL login in front of the stand-in broker, which has neither."""

import asyncio
import base64
import hashlib
import hmac
import ssl
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress

HOST = "127.0.0.1"
API_VERSIONS, SASL_HANDSHAKE, SASL_AUTHENTICATE = 18, 17, 36
AUTHENTICATION_FAILED = 58
MECHANISMS = [b"PLAIN", b"SCRAM-SHA-256", b"SCRAM-SHA-512"]


def make_certificate(folder):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    subject = ["-subj", "/CN=gateway", "-addext", f"subjectAltName=IP:{HOST}"]
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key


def login(mechanism, user, password):
    """Is sent each token of the client, and yields the answer and whether it is logged in. None refuses."""
    token = yield
    if mechanism == b"PLAIN":
        yield (b"", True) if token.split(b"\0")[1:] == [user, password] else None
        return
    digest, salt = f"sha{mechanism[-3:].decode()}", b"salt"
    first = token.split(b",", 2)[2]
    fields = dict(field.split(b"=", 1) for field in first.split(b","))
    challenge = b"r=%sserver,s=%s,i=4096" % (fields[b"r"], base64.b64encode(salt))
    final, _, proof = (yield challenge, False).rpartition(b",p=")
    salted, exchange = hashlib.pbkdf2_hmac(digest, password, salt, 4096), b",".join([first, challenge, final])
    client_key = hmac.digest(salted, b"Client Key", digest)
    signature = hmac.digest(hashlib.new(digest, client_key).digest(), exchange, digest)
    is_right = base64.b64decode(proof) == bytes(a ^ b for a, b in zip(client_key, signature, strict=True))
    verifier = hmac.digest(hmac.digest(salted, b"Server Key", digest), exchange, digest)
    yield (b"v=" + base64.b64encode(verifier), True) if is_right and fields[b"n"] == user else None


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128, number >> 7])


def sasl_token(version, body):
    if version < 2:
        return body[4:]
    return body[2 if body[1] < 128 else 3 : -1]  # after the header's tags and the length, before the tags


def sasl_answer(version, answer):
    code, token = (0, answer[0]) if answer else (AUTHENTICATION_FAILED, b"")
    lifetime = struct.pack(">q", 0) if version else b""
    if version < 2:
        return struct.pack(">hhi", code, -1, len(token)) + token + lifetime
    return b"\0" + struct.pack(">h", code) + b"\0" + varint(len(token) + 1) + token + lifetime + b"\0"


async def read_frame(reader):
    return await reader.readexactly(int.from_bytes(await reader.readexactly(4)))


def write_frame(writer, frame):
    writer.write(len(frame).to_bytes(4) + frame)


@contextmanager
def secure_gateway(broker, certificate, key, user, password):
    """Yields its own address. Before a login, it passes on only the request for API versions."""
    broker_port = int(broker.rpartition(":")[2])

    async def pass_answers(upstream, client):
        # The broker names its own address in metadata, and clients must come back here instead.
        theirs, ours = (HOST.encode() + each.to_bytes(4) for each in (broker_port, port))
        with suppress(OSError, EOFError):
            while True:
                write_frame(client, (await read_frame(upstream)).replace(theirs, ours))

    async def serve(reader, writer):
        upstream_reader, upstream = await asyncio.open_connection(HOST, broker_port)
        answering = asyncio.create_task(pass_answers(upstream_reader, writer))
        is_logged_in = False
        with suppress(OSError, EOFError):
            while request := await read_frame(reader):
                api, version, correlation, client_id_length = struct.unpack_from(">hh4sh", request)
                body = request[10 + max(0, client_id_length) :]
                if api == SASL_HANDSHAKE:
                    next(exchange := login(body[2:], user.encode(), password.encode()))
                    names = b"".join(len(name).to_bytes(2) + name for name in MECHANISMS)
                    write_frame(writer, correlation + struct.pack(">hi", 0, len(MECHANISMS)) + names)
                elif api == SASL_AUTHENTICATE:
                    answer = exchange.send(sasl_token(version, body))
                    is_logged_in = bool(answer and answer[1])
                    write_frame(writer, correlation + sasl_answer(version, answer))
                elif is_logged_in or api == API_VERSIONS:
                    write_frame(upstream, request)
                else:
                    break
        answering.cancel()
        upstream.close()
        writer.close()

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    stop = threading.Event()
    with asyncio.Runner() as runner:
        server = runner.run(asyncio.start_server(serve, HOST, 0, ssl=context))
        port = server.sockets[0].getsockname()[1]
        thread = threading.Thread(target=runner.run, args=[asyncio.to_thread(stop.wait)])
        thread.start()
        try:
            yield f"{HOST}:{port}"
        finally:
            stop.set()
            thread.join()
            server.close()
