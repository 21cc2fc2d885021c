"""A nameserver on loopback that knows some TXT records."""

import socketserver
import threading
from contextlib import contextmanager

import dns.message
import dns.rrset


@contextmanager
def running_nameserver(records):
    """Yields its address and port."""

    class Nameserver(socketserver.BaseRequestHandler):
        def handle(self):
            query = dns.message.from_wire(self.request[0])
            response, name = dns.message.make_response(query), str(query.question[0].name)
            if name in records:
                text = f'"{records[name]}"'
                response.answer.append(dns.rrset.from_text(name, 60, "IN", "TXT", text))
            self.request[1].sendto(response.to_wire(), self.client_address)

    with socketserver.UDPServer(("127.0.0.1", 0), Nameserver) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
