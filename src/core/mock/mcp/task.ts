import { INVALID_PARAMS } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { metaIn } from '../../mcp/meta';
import { taskHandle } from '../../mcp/results';
import { isFinal, stateFromWire, type State } from '../../model/operations/states';
import {
  errorReply,
  finish,
  type Asked,
  type LiveCall,
  type LiveTask,
  type Outlet,
  type Reply,
} from '../protocol';

/** The status of a task, wherever a message has it. */
export function statusIn(type: Reply['type'], body: Json, asked: Asked | undefined): Json | undefined {
  const task = type === 'result' && asked?.role === 'open' ? taskHandle(body)?.task : body;
  const isStatus =
    task?.get('taskId').exists && task.get('status').exists && asked?.method !== 'tasks/result';
  return isStatus ? task : undefined;
}

const isExtension = ({ asked }: LiveCall): boolean => metaIn(asked.params, 'protocolVersion').exists;

/** What a reply to `tasks/result` shows of a task whose status was not polled. */
const IMPLIED_STATUS = {
  request: 'input_required',
  result: 'completed',
  error: 'failed',
  notification: undefined,
};

const CANCELED = errorReply(INVALID_PARAMS, 'The task was cancelled.');

/** Keeps the latest status of a task, in either of MCP's two designs. */
export class McpTask implements LiveTask {
  readonly followers = [];
  #status: Json | undefined;

  get state(): State | undefined {
    return this.#status && stateFromWire(this.#status.get('status').string);
  }

  see({ type, body }: Reply, source: Asked): void {
    if (body.includes('"taskId"')) this.#status = statusIn(type, Json.parse(body), source) ?? this.#status;
    const implied = source.method === 'tasks/result' && IMPLIED_STATUS[type];
    if (implied && this.state && !isFinal(this.state)) this.#enter(implied);
  }

  outletFor(call: LiveCall): Outlet {
    return call;
  }

  read(call: LiveCall): boolean {
    const isGet = call.asked.method === 'tasks/get';
    if (!this.#status || !(isGet || this.state === 'canceled')) return false;
    finish(call, isGet ? this.#statusFor(call) : CANCELED);
    return true;
  }

  cancel(call: LiveCall, open: LiveCall[]): void {
    const { state = 'unknown' } = this;
    const wasOver = isFinal(state);
    if (!wasOver) this.#enter('cancelled');
    if (isExtension(call)) finish(call, { type: 'result', body: '{"resultType":"complete"}' });
    else
      finish(
        call,
        wasOver ? errorReply(INVALID_PARAMS, `The task has ended: it is ${state}.`) : this.#statusFor(call),
      );
    for (const other of open) finish(other, CANCELED);
  }

  release(): void {}

  #enter(status: string): void {
    if (this.#status?.get('status').string === status) return;
    const changes = { status: JSON.stringify(status), statusMessage: undefined, inputRequests: undefined };
    this.#status = Json.parse(withMembers(this.#status?.text ?? '{}', changes));
  }

  #statusFor(call: LiveCall): Reply {
    const resultType = isExtension(call) ? '"complete"' : undefined;
    return {
      type: 'result',
      body: withMembers(this.#status!.text, { resultType, content: undefined, _meta: undefined }),
    };
  }
}
