/** Records a session to a file, for the command to run again. */
import { writeFile } from 'node:fs/promises';
import { startMock } from '../../servers/http/mock';
import { answering, mcpMock, sendResult } from '../wire';
import { scratchFolder } from './command';
import { serve, startEngine } from './engine';

/** `session` gets the engine's helpers, and `run`, which calls a tool and waits for a state. */
export async function record(address, session, { pins = {}, ...options } = {}) {
  const app = startEngine(options);
  const connection = await app.connect(address, [], pins);
  async function reach(starting, state = 'completed') {
    const id = await starting;
    await app.until(id, { state });
    return id;
  }
  const run = (name, values, state) => reach(app.call(connection, name, values), state);
  await session({
    ...app,
    connection,
    reach,
    run,
    say: (text, state) => reach(app.message(connection, text), state),
  });
  await app.engine.disconnect(connection);
  return savedFrom(app.engine);
}

/** `har` saves it as a HAR too. */
export async function savedFrom(engine) {
  const { path, folder } = scratchFolder();
  const saveAs = async (format) => {
    const file = path(`session.${format}`);
    await writeFile(file, await engine.exported({ format }));
    return file;
  };
  return { file: await saveAs('wirelens'), har: () => saveAs('har'), folder };
}

/** An MCP server whose tools are functions from arguments to a text or a result. */
export function serveTools(tools, annotations = {}) {
  const listed = Object.keys(tools).map((name) => ({
    name,
    inputSchema: { type: 'object' },
    annotations: annotations[name],
  }));
  function call(received, res) {
    const result = tools[received.body.params.name](received.body.params.arguments);
    sendResult(
      res,
      received,
      typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result,
    );
  }
  return serve(startMock(mcpMock({ 'tools/list': answering({ tools: listed }), 'tools/call': call })));
}
