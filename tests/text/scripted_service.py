"""A stand-in for a model's service, on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(*calls, content=None, finish="stop", prompt_tokens=100):
    """`calls` are (name, arguments), where a string goes out as it is."""
    tool_calls = [
        {
            "id": f"id{place}",
            "type": "function",
            "function": {"name": name, "arguments": it if isinstance(it, str) else json.dumps(it)},
        }
        for place, (name, it) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": content, "tool_calls": tool_calls or None}
    return {
        **{"id": "answer", "object": "chat.completion", "created": 0, "model": "scripted"},
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 10}
        | {"total_tokens": prompt_tokens + 10},
    }


def refusal(message, status=400):
    return status, {"error": {"message": message}}


@contextmanager
def service(respond, port=0):
    """Yields the base URL and the requests so far. `respond` gives a body, a status or both."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            answer = respond(requests[-1])
            if isinstance(answer, int):
                answer = refusal(f"bad luck, {self.headers['Authorization']}", answer)
            status, content = answer if isinstance(answer, tuple) else (200, answer)
            body = json.dumps(content).encode()
            with suppress(OSError):  # the client may have given up
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
