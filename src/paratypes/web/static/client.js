// The HTTP client.

const CONNECTION_ERROR = "Cannot connect to the server. Is “paratypes serve” still running?";

/** POST a Blob or a JSON value, and return the parsed response. Throws the server's error message. */
export async function postRequest(path, body, signal) {
  return (await sendRequest(path, body, signal)).json();
}

/**
 * Like `postRequest`, for a JSON Lines response: yield each row as it arrives. A row whose only
 * key is `error` throws. Aborting `signal` throws, and leaving the loop closes the connection.
 */
export async function* streamRequest(path, body, signal) {
  const response = await sendRequest(path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  try {
    while (true) {
      const { value, done } = await reader.read().catch(throwConnectionError);
      if (done) return;
      const lines = value.split("\n");
      lines[0] = partialLine + lines[0];
      partialLine = lines.pop();
      for (const line of lines) {
        signal?.throwIfAborted();
        const row = JSON.parse(line);
        if (row.error && Object.keys(row).length === 1) throw new Error(row.error);
        yield row;
      }
    }
  } finally {
    reader.cancel().catch(() => {}); // rejects if the stream has already failed
  }
}

async function sendRequest(path, body, signal) {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
    signal,
  }).catch(throwConnectionError);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

function throwConnectionError() {
  throw new Error(CONNECTION_ERROR);
}
