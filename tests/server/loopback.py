"""A server on loopback whose models are tables. They write in capitals what they do not list."""

import contextlib
import dataclasses
import threading
import time

import requests

from ssp_jax.server.access import Keys
from ssp_jax.server.directions import with_glossaries
from ssp_jax.server.limits import Limits
from ssp_jax.server.listening import Listener, bind
from ssp_jax.server.service import Service
from ssp_jax.server.store import GlossaryStore
from ssp_jax.server.worker import Worker
from tests.table_backend import table_translator

VALVE = "Open the valve."
# By their first word, since forcing shows the model the source with the term's target in it.
TABLE = {
    "Open": {"Öffnen Sie die Klappe.": -1.0, "Öffnen Sie das Ventil.": -2.0, "Öffnen Sie den Hahn.": -3.0},
    "Stop": "Halten Sie 2 Geräte an.",
}


class Table:
    """It stalls on a source that starts with "Wait" until `go` is set, and breaks on "Break"."""

    def __init__(self):
        self.seen = []
        self.stalled = threading.Event()
        self.go = threading.Event()

    def __call__(self, source):
        self.seen.append(source)
        if source.startswith("Wait"):
            self.stalled.set()
            assert self.go.wait(60)
        if source.startswith("Break"):
            raise RuntimeError(f"cannot take {source}")
        return TABLE.get(source.partition(" ")[0], source.upper())


@dataclasses.dataclass
class Local:
    url: str
    table: Table
    service: Service
    http: requests.Session

    def request(self, method, path, **options):
        return self.http.request(method, self.url + path, timeout=60, **options)

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, json=None, **options):
        return self.request("POST", path, json=json, **options)

    def translate(self, text, **fields):
        return self.post("/v2/translate", {"text": [text], "source_lang": "EN", "target_lang": "DE"} | fields)

    def text(self, text, **fields):
        answer = self.translate(text, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()["translations"][0]["text"]

    def glossary(self, entries, **fields):
        body = {"name": "terms", "source_lang": "en", "target_lang": "de", "entries": entries}
        return self.post("/v2/glossaries", body | fields)


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("It never happened.")


def direct_session():
    http = requests.Session()
    http.trust_env = False  # No proxy.
    return http


@contextlib.contextmanager
def local_server(pairs=("en-de",), *, glossary=(), keys=(), store=None, buffer_size=8, **limits):
    table = Table()
    translators = [table_translator(table, *pair.split("-")) for pair in pairs]
    limits = Limits(**{"parting_seconds": 0} | limits)
    worker = Worker(translators, buffer_size, 0)
    with bind("127.0.0.1", 0) as bound, contextlib.closing(GlossaryStore(store, limits)) as stored:
        service = Service(with_glossaries(translators, glossary, {}), worker, stored, limits, {})
        listener = Listener(service, Keys(keys) if keys else None)
        url = f"http://127.0.0.1:{bound.getsockname()[1]}"
        thread = threading.Thread(target=listener.listen, args=[bound], daemon=True)
        thread.start()
        try:
            worker.ready.result(60)
            with direct_session() as http:
                yield Local(url, table, service, http)
        finally:
            table.go.set()
            listener.should_exit = True
            thread.join(60)
