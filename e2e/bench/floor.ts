/** Runs in a bare page: the least that any client of the stream has to do. */
export async function floor([path, request, blankLine = '\n\n']) {
  const start = performance.now();
  const response = await fetch(path, {
    method: 'POST',
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...request }),
  });
  const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
  let rest = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (rest + decoder.decode(piece.value, { stream: true })).split(blankLine);
    rest = events.pop();
    for (const event of events) JSON.parse(event.slice(event.indexOf('data: ') + 6));
  }
  return performance.now() - start;
}
